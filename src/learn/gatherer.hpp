#pragma once

// Shuffled rows come from all over memory, and one core can wait for only so many at once. So other
// threads copy stretches of the coming order to where the leader can read them one after another.
// The leader takes any stretch that isn't ready from the matrix itself. So it never waits for a
// thread, and the model never depends on them.

#include <atomic>
#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "learn/batch.hpp"
#include "learn/gathered_rows.hpp"

namespace rosenblatt {

template <class Matrix>
class Gatherer {
public:
    /// The rows of a list, which goes on past its end as Lookahead needs.
    struct Stretch {
        Lookahead<Matrix> source;
        std::span<const std::size_t> rows;
    };

    /// How many threads may gain on a shuffled pass over the batch. 1 means that none does.
    static unsigned size_for(const Matrix& matrix, const Batch& batch, unsigned requested);

    Gatherer(const Lookahead<Matrix>& source, const Batch& batch, RowOrder order, unsigned threads);

    /// Calls `lead` on this thread, while the others gather.
    void work(const std::function<void()>& lead);

    [[nodiscard]] std::size_t stretches() const { return ready_.size(); }
    /// For the leader, in turn. The stretch lasts until the next call.
    Stretch take(std::size_t stretch);

private:
    using Copy = GatheredRows<Matrix>;
    using Clock = std::chrono::steady_clock;

    void gather(std::vector<Copy>& copies);
    [[nodiscard]] std::size_t claim();
    std::span<const std::size_t> list(std::size_t stretch, std::vector<std::size_t>& rows) const;
    void judge(std::size_t stretch);

    Lookahead<Matrix> source_;
    const Batch& batch_;
    RowOrder order_;
    /// About how many rows a stretch has.
    std::size_t length_;
    std::vector<std::atomic<const Copy*>> ready_;
    /// The leader takes so many stretches alone, to have a pace to compare with.
    std::size_t trial_;
    /// For each thread. The leader has none.
    std::vector<std::vector<Copy>> copies_;

    /// The leader's stretch.
    alignas(2 * cache_line) std::atomic<std::size_t> position_ = 0;
    std::atomic<std::size_t> unclaimed_;

    /// Only the leader uses these.
    alignas(2 * cache_line) std::vector<std::size_t> rows_;
    Clock::time_point start_;
    Clock::duration trial_time_{};
};

}  // namespace rosenblatt
