#include "learn/pass.hpp"

#include <array>
#include <atomic>
#include <type_traits>

#include "learn/linear_visitor.hpp"
#include "learn/row_order.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

/// Starting a thread takes about as long as a quarter of this many multiply-adds.
constexpr std::size_t work_per_thread = std::size_t{1} << 22U;
constexpr std::size_t largest_block = 1024;

template <class Matrix>
std::size_t work_per_row(const Matrix& matrix, std::size_t planes) {
    const std::size_t values = matrix.values.size() / std::max<std::size_t>(matrix.rows, 1);
    return ((RowOf<Matrix>::is_sparse ? 4 : 1) * values + 32) * planes;
}

/// Starts to fetch what must be at hand before the row itself can be fetched and judged.
template <class Matrix>
void prefetch_row_facts(const Matrix& matrix, const Batch& batch, std::size_t row) {
    __builtin_prefetch(&batch.labels()[row]);
    if (!batch.weights().empty()) __builtin_prefetch(&batch.weights()[row]);
    if constexpr (RowOf<Matrix>::is_sparse) __builtin_prefetch(&matrix.offsets[row]);
}

/// Visits the rows in order, calling after_block(rows, share done) as long as that returns true.
template <class Matrix, class AfterBlock>
void visit_rows(LinearVisitor<RowOf<Matrix>>& visitor, const Matrix matrix, const Batch& batch,
                RowOrder order, std::size_t block, AfterBlock after_block) {
    const std::size_t ahead = fetch_distance(matrix);
    // The queue holds a block, and as much of the next as the prefetching looks into.
    std::array<std::size_t, largest_block + 2 * longest_fetch_distance> queue;
    std::size_t queued = 0;
    for (bool last = false; !last;) {
        const std::size_t carried = queued;
        queued += order.next(std::span(queue).subspan(queued, block + 2 * ahead - queued));
        if (batch.size() != matrix.rows) {
            for (std::size_t i = carried; i < queued; ++i) queue[i] = batch.row_number(queue[i]);
        }
        last = order.remaining() == 0;
        const std::size_t ready = last ? queued : block;
        if (last) std::fill_n(&queue[queued], 2 * ahead, 0);

        for (std::size_t i = 0; i < ready; ++i) {
            prefetch_row_facts(matrix, batch, queue[i + 2 * ahead]);
            if (!visitor.visit(row_at(matrix, queue[i]), row_at(matrix, queue[i + ahead]),
                               queue[i])) {
                return;
            }
        }
        std::copy(queue.data() + ready, queue.data() + queued, queue.data());
        queued -= ready;
        const double left = static_cast<double>(order.remaining() + queued);
        if (!after_block(ready, 1 - left / static_cast<double>(batch.size()))) return;
    }
}

/// Deals the running problems out in runs of whole panels, so that no two threads write to one.
std::vector<std::vector<Problem*>> share_out(Run& run, const WeightLayout& layout,
                                             std::size_t work) {
    if (run.problems.size() == 1 || run.is_watched() || searches(run.options))
        return {run.running()};
    std::vector<std::vector<Problem*>> panels;
    std::size_t planes = 0;
    for (Problem* problem : run.running()) {
        const std::size_t panel = problem->first_plane / layout.width;
        if (panels.empty() || panels.back().back()->first_plane / layout.width != panel)
            panels.emplace_back();
        panels.back().push_back(problem);
        ++planes;
    }
    const std::size_t threads = std::min<std::size_t>(
        panels.size(), threads_for(work * planes, work_per_thread, run.options.threads));
    std::vector<std::vector<Problem*>> shares(threads);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        auto& share = shares[i * threads / panels.size()];
        share.insert(share.end(), panels[i].begin(), panels[i].end());
    }
    return shares;
}

template <class T, class Matrix>
void run_pass_over(const Matrix& matrix, Weights<T>& weights, Run& run) {
    const Batch& batch = run.batch;
    const auto shares = share_out(run, weights.layout(), batch.size() * work_per_row(matrix, 1));
    const std::size_t row_work = work_per_row(matrix, weights.layout().planes);
    // A search mostly ends within a few rows.
    const std::size_t block = std::clamp<std::size_t>(4 * work_per_thread / row_work, 1,
                                                      searches(run.options) ? 16 : largest_block);
    std::atomic<bool> failed = false;

    const auto run_share = [&](std::size_t share, unsigned worker) {
        LinearVisitor<RowOf<Matrix>> visitor(weights, shares[share], run);
        try {
            visit_rows(
                visitor, matrix, batch,
                RowOrder(batch.size(), run.options.order.value(), run.options.seed, weights.passes),
                block, [&](std::size_t rows, double fraction) {
                    if (worker == 0) run.tell_progress(rows * row_work, fraction);
                    return !failed;
                });
        } catch (...) {
            failed = true;
            visitor.finish();
            throw;
        }
        visitor.finish();
    };
    parallel_for(shares.size(), static_cast<unsigned>(shares.size()), std::ref(run_share));
}

}  // namespace

template <class T>
void run_pass(Weights<T>& weights, Run& run) {
    std::visit(
        [&]<class Matrix>(const Matrix& matrix) {
            if constexpr (std::is_same_v<T, typename Matrix::Value>)
                run_pass_over(matrix, weights, run);
        },
        run.batch.rows());
    ++weights.passes;
}

template void run_pass(Weights<float>&, Run&);
template void run_pass(Weights<double>&, Run&);

}  // namespace rosenblatt
