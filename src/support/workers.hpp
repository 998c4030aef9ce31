#pragma once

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

    /// A parallel_for that reports progress, and can be cancelled.
    template <class Task>
    void run(std::string_view stage, std::size_t count, unsigned threads, Task task) const {
        std::atomic<std::size_t> done = 0;
        parallel_for(count, threads, [&](std::size_t index, unsigned worker) {
            task(index, worker);
            const double fraction = static_cast<double>(++done) / static_cast<double>(count);
            if (worker == 0 && progress && !progress({stage, fraction})) throw Cancelled();
        });
    }
};

}  // namespace rosenblatt
