#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace rosenblatt {

/// How many threads a job gains from: one for each `work_per_thread` of its work, but no more than
/// `requested` or, if that is 0, than CPU affinity and OMP_NUM_THREADS allow, and fewer under a
/// tight cap on memory.
unsigned threads_for(std::size_t work, std::size_t work_per_thread, unsigned requested);

/// Up to `wanted` threads, for work that they would only ease. Within a parallel_for, no more than
/// the calling worker's share of the cores.
unsigned spare_threads(std::size_t wanted, unsigned requested);

/// Tells whether the calling thread has been running for nearly all the time since it was made. If
/// not, the cores are wanted for other work, and waiting for a helper costs more than it gives.
class CoreWatch {
public:
    CoreWatch();
    [[nodiscard]] bool kept_its_core() const;

private:
    double wall_seconds_;
    double own_seconds_;
};

/// Runs task(index, worker) for each index below `count`. Worker 0 is the calling thread, and
/// always gets index 0, so that from call to call that task finds its data in the same cache.
/// If tasks throw, the one with the lowest index wins, so that errors don't depend on timing.
/// The other workers are those of the calling thread's Team, or else end with the call.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t index, unsigned worker)>& task);

/// Runs task(first, last) on runs that together cover 0 to `count`. With several threads each gets
/// several runs, so that one that is held up holds up little, but none is shorter than `shortest`.
template <class Task>
void parallel_runs(std::size_t count, unsigned threads, Task task, std::size_t shortest = 1) {
    if (threads == 1) return task(std::size_t{0}, count);
    const std::size_t runs = std::clamp<std::size_t>(count / shortest, 1, std::size_t{8} * threads);
    parallel_for(runs, threads, [&](std::size_t run, unsigned /*worker*/) {
        task(count * run / runs, count * (run + 1) / runs);
    });
}

}  // namespace rosenblatt
