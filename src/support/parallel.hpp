#pragma once

#include <cstddef>
#include <functional>

namespace rosenblatt {

/// How many threads a job gains from: one for each `work_per_thread` of its work, but no more than
/// `requested` or, if that is 0, than CPU affinity and OMP_NUM_THREADS allow.
unsigned threads_for(std::size_t work, std::size_t work_per_thread, unsigned requested);

/// Runs task(index, worker) for each index below `count`. Worker 0 is the calling thread, and
/// always gets index 0, so that from call to call that task finds its data in the same cache.
/// If tasks throw, the one with the lowest index wins, so that errors don't depend on timing.
/// No thread outlives the call, which keeps a forked child safe.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t index, unsigned worker)>& task);

}  // namespace rosenblatt
