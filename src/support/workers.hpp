#pragma once

#include <algorithm>
#include <atomic>
#include <string_view>

#include "rosenblatt/error.hpp"
#include "rosenblatt/progress.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {

/// The threads and the progress callback that a job may use.
struct Workers {
    unsigned requested_threads = 0;
    ProgressCallback progress = {};

    /// How many threads gain on so many bytes of text.
    [[nodiscard]] unsigned threads_for_bytes(std::size_t bytes) const {
        return threads_for(bytes, std::size_t{1} << 17U, requested_threads);
    }

    /// Throws Cancelled if the callback says so. A total of 0 is an unknown one.
    void tell(std::string_view stage, std::uint64_t done, std::uint64_t total) const {
        const double fraction =
            total == 0 ? 0
                       : static_cast<double>(std::min(done, total)) / static_cast<double>(total);
        if (progress && !progress({stage, fraction})) throw Cancelled();
    }

    /// A parallel_for that reports progress, and can be cancelled.
    template <class Task>
    void run(std::string_view stage, std::size_t count, unsigned threads, Task task) const {
        std::atomic<std::size_t> done = 0;
        parallel_for(count, threads, [&](std::size_t index, unsigned worker) {
            task(index, worker);
            const std::size_t so_far = ++done;
            if (worker == 0) tell(stage, so_far, count);
        });
    }
};

}  // namespace rosenblatt
