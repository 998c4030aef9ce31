#include "learn/pass.hpp"

#include <array>
#include <atomic>
#include <type_traits>

#include "learn/row_order.hpp"
#include "learn/rule.hpp"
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
void visit_rows(Rule<RowOf<Matrix>>& rule, const Matrix matrix, const Batch& batch, RowOrder order,
                std::size_t block, AfterBlock after_block) {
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
            if (!rule.visit(row_at(matrix, queue[i]), row_at(matrix, queue[i + ahead]), queue[i])) {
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
std::vector<std::vector<Problem*>> share_out(std::span<Problem> problems,
                                             const WeightLayout& layout, std::size_t work,
                                             unsigned requested_threads) {
    std::vector<std::vector<Problem*>> panels;
    std::size_t planes = 0;
    for (Problem& problem : problems) {
        if (problem.stopped) continue;
        const std::size_t panel = problem.first_plane / layout.width;
        if (panels.empty() || panels.back().back()->first_plane / layout.width != panel) {
            panels.emplace_back();
        }
        panels.back().push_back(&problem);
        planes += problem.planes;
    }
    if (panels.size() <= 1) return panels;
    const std::size_t threads = std::min<std::size_t>(
        panels.size(), threads_for(work * planes, work_per_thread, requested_threads));
    std::vector<std::vector<Problem*>> shares(threads);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        auto& share = shares[i * threads / panels.size()];
        share.insert(share.end(), panels[i].begin(), panels[i].end());
    }
    return shares;
}

template <class T, class Matrix>
void run_pass_over(const Matrix& matrix, Weights<T>& weights, std::span<Problem> problems,
                   const Batch& batch, const Options& options, const WorkCallback& on_work) {
    const auto shares = share_out(problems, weights.layout(),
                                  batch.size() * work_per_row(matrix, 1), options.threads);
    const std::size_t row_work = work_per_row(matrix, weights.layout().planes);
    const std::size_t block =
        std::clamp<std::size_t>(4 * work_per_thread / row_work, 1, largest_block);
    std::atomic<bool> failed = false;

    const auto run_share = [&](std::size_t share, unsigned worker) {
        Rule<RowOf<Matrix>> rule(weights, shares[share], batch, options);
        try {
            visit_rows(rule, matrix, batch,
                       RowOrder(batch.size(), options.order.value(), options.seed, weights.passes),
                       block, [&](std::size_t rows, double fraction) {
                           if (worker == 0) on_work(rows * row_work, fraction);
                           return !failed;
                       });
        } catch (...) {
            failed = true;
            rule.finish();
            throw;
        }
        rule.finish();
    };
    parallel_for(shares.size(), static_cast<unsigned>(shares.size()), std::ref(run_share));
}

}  // namespace

template <class T>
void run_pass(Weights<T>& weights, std::span<Problem> problems, const Batch& batch,
              const Options& options, const WorkCallback& on_work) {
    std::visit(
        [&]<class Matrix>(const Matrix& matrix) {
            if constexpr (std::is_same_v<T, typename Matrix::Value>) {
                run_pass_over(matrix, weights, problems, batch, options, on_work);
            }
        },
        batch.rows());
    ++weights.passes;
}

template void run_pass(Weights<float>&, std::span<Problem>, const Batch&, const Options&,
                       const WorkCallback&);
template void run_pass(Weights<double>&, std::span<Problem>, const Batch&, const Options&,
                       const WorkCallback&);

}  // namespace rosenblatt
