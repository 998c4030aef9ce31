#include "learn/gatherer.hpp"

#include <array>
#include <memory>
#include <numeric>
#include <thread>

#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

/// A stretch fits in the second-level cache, and has enough rows to hide its start.
constexpr std::size_t stretch_bytes = 1U << 18U;
constexpr std::size_t longest_row = stretch_bytes / 16;
/// A thread starts on a stretch at least this far ahead of the leader, to be done in time.
constexpr std::size_t shortest_lead = 5;
constexpr std::size_t copies_each = 8;

template <class Matrix>
std::size_t bytes_in_a_row(const Matrix& matrix) {
    std::size_t bytes = matrix.values.size_bytes();
    if constexpr (RowOf<Matrix>::is_sparse) bytes += matrix.indices.size_bytes();
    return sizeof(Label) + bytes / matrix.rows;
}

}  // namespace

template <class Matrix>
unsigned Gatherer<Matrix>::size_for(const Matrix& matrix, const Batch& batch, unsigned requested) {
    // Gathering a row takes two or three times as long as reading its copy.
    constexpr std::size_t most_threads = 4;
    if (batch.size() == 0 || bytes_in_a_row(matrix) > longest_row) return 1;
    const std::size_t bytes = batch.size() * (bytes_in_a_row(matrix) + cache_line / 2);
    return spare_threads(std::min(most_threads, bytes >> 23U), requested);
}

template <class Matrix>
Gatherer<Matrix>::Gatherer(const Lookahead<Matrix>& source, const Batch& batch, RowOrder order,
                           unsigned threads)
    : source_(source),
      batch_(batch),
      order_(std::move(order)),
      length_(stretch_bytes / (bytes_in_a_row(source.matrix) + 2 * sizeof(double))),
      ready_(order_.stretches(length_)),
      trial_(4 + ready_.size() / 32),
      copies_(threads),
      unclaimed_(trial_) {}

template <class Matrix>
void Gatherer<Matrix>::work(const std::function<void()>& lead) {
    parallel_for(copies_.size(), static_cast<unsigned>(copies_.size()),
                 [&](std::size_t member, unsigned /*worker*/) {
                     if (member != 0) return gather(copies_[member]);
                     const auto dismiss = [&](void* /*gatherer*/) { unclaimed_ = stretches(); };
                     const std::unique_ptr<void, decltype(dismiss)> at_exit(this, dismiss);
                     lead();
                 });
}

template <class Matrix>
auto Gatherer<Matrix>::take(std::size_t stretch) -> Stretch {
    position_ = stretch;
    judge(stretch);
    const Copy* copy = ready_[stretch];
    if (copy == nullptr) return {source_, list(stretch, rows_)};
    const Lookahead<Matrix> source = copy->in_place_of(source_);
    rows_.resize(length_ + lookahead_padding);
    const auto rows = std::span(rows_).first(source.matrix.rows);
    std::iota(rows.begin(), rows.end(), 0);
    std::fill_n(&rows_[rows.size()], lookahead_padding, 0);
    return {source, rows};
}

/// Where memory is the limit for all the cores together, copying only adds to its load.
template <class Matrix>
void Gatherer<Matrix>::judge(std::size_t stretch) {
    if (stretch == 0) start_ = Clock::now();
    if (stretch == trial_) trial_time_ = Clock::now() - start_;
    if (stretch == 5 * trial_ && Clock::now() - start_ > 5 * trial_time_) unclaimed_ = stretches();
}

template <class Matrix>
void Gatherer<Matrix>::gather(std::vector<Copy>& copies) {
    if (unclaimed_ >= stretches()) return;
    while (copies.size() < copies_each) copies.emplace_back(source_, length_);
    std::vector<std::size_t> rows;
    // The stretch at which the leader has done with each copy.
    std::array<std::size_t, copies_each> free_at{};
    for (std::size_t turn = 0;; turn = (turn + 1) % copies_each) {
        while (position_ < free_at[turn] && unclaimed_ < stretches()) std::this_thread::yield();
        const std::size_t stretch = claim();
        if (stretch >= stretches()) return;
        if (!copies[turn].fill(source_, list(stretch, rows))) continue;
        free_at[turn] = stretch + 1;
        ready_[stretch] = &copies[turn];
    }
}

template <class Matrix>
std::size_t Gatherer<Matrix>::claim() {
    for (std::size_t first = unclaimed_;;) {
        const std::size_t stretch = std::max(first, position_ + shortest_lead);
        if (unclaimed_.compare_exchange_weak(first, stretch + 1)) return stretch;
    }
}

template <class Matrix>
std::span<const std::size_t> Gatherer<Matrix>::list(std::size_t stretch,
                                                    std::vector<std::size_t>& rows) const {
    rows.resize(length_ + lookahead_padding);
    const auto drawn = order_.stretch(stretch, std::span(rows).first(length_));
    if (batch_.size() != source_.matrix.rows) {
        for (std::size_t& row : drawn) row = batch_.row_number(row);
    }
    std::fill_n(&rows[drawn.size()], lookahead_padding, 0);
    return drawn;
}

template class Gatherer<Dense<float>>;
template class Gatherer<Dense<double>>;
template class Gatherer<Csr<float, std::int32_t>>;
template class Gatherer<Csr<double, std::int32_t>>;
template class Gatherer<Csr<float, std::int64_t>>;
template class Gatherer<Csr<double, std::int64_t>>;

}  // namespace rosenblatt
