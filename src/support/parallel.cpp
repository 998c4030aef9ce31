#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "support/memory_limit.hpp"
#include "support/team.hpp"

namespace rosenblatt {
namespace {

/// How many workers the calls of parallel_for around this thread's task have, all told.
thread_local unsigned workers_at_once = 1;

unsigned allowed_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

unsigned available_cores() {
    unsigned cores = allowed_cores();
    // joblib and Dask set this to give each of their workers its share of the machine.
    if (const char* share = std::getenv("OMP_NUM_THREADS")) {
        const long limit = std::strtol(share, nullptr, 10);
        if (limit > 0) cores = static_cast<unsigned>(std::min<long>(cores, limit));
    }
    return cores;
}

/// A thread's stack and heap reserve about 72 MB of addresses. Where those are capped, as by
/// `ulimit -v`, threads may take a quarter, or a job that fits would fail for their sake.
std::size_t affordable_threads() {
    constexpr std::size_t reserved_each = std::size_t{72} << 20U;
    return 1 + address_limit() / 4 / reserved_each;
}

double seconds_on(clockid_t clock) {
    timespec time = {};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

CoreWatch::CoreWatch()
    : wall_seconds_(seconds_on(CLOCK_MONOTONIC)),
      own_seconds_(seconds_on(CLOCK_THREAD_CPUTIME_ID)) {}

bool CoreWatch::kept_its_core() const {
    const CoreWatch now;
    return now.own_seconds_ - own_seconds_ > 0.85 * (now.wall_seconds_ - wall_seconds_);
}

unsigned threads_for(std::size_t work, std::size_t work_per_thread, unsigned requested) {
    const std::size_t useful = work / work_per_thread;
    if (useful < 2) return 1;
    return static_cast<unsigned>(std::min<std::size_t>(
        {useful, requested != 0 ? requested : available_cores(), affordable_threads()}));
}

unsigned spare_threads(std::size_t wanted, unsigned requested) {
    return std::max(1U, threads_for(wanted * workers_at_once, 1, requested) / workers_at_once);
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t, unsigned)>& task) {
    std::atomic<std::size_t> next = 1;
    std::mutex failure_lock;
    std::exception_ptr failure;
    std::size_t failed_index = count;

    const auto wanted = static_cast<unsigned>(std::min<std::size_t>(threads, count));
    const auto work = [&, all_told = workers_at_once * std::max(1U, wanted)](unsigned worker) {
        const unsigned before = std::exchange(workers_at_once, all_told);
        for (std::size_t index = worker == 0 ? 0 : next++; index < count; index = next++) {
            try {
                task(index, worker);
            } catch (...) {
                next = count;
                const std::scoped_lock guard(failure_lock);
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
            }
        }
        workers_at_once = before;
    };
    wanted <= 1 ? work(0) : Team::run(wanted, std::ref(work));
    if (failure) std::rethrow_exception(failure);
}

}  // namespace rosenblatt
