#include "learn/pass.hpp"

#include <atomic>
#include <optional>

#include "learn/walk.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

/// Starting a thread takes about as long as a quarter of this many multiply-adds.
constexpr std::size_t work_per_thread = std::size_t{1} << 22U;

template <class Matrix>
std::size_t work_per_row(const Matrix& matrix, std::size_t planes) {
    const std::size_t values = matrix.values.size() / std::max<std::size_t>(matrix.rows, 1);
    return ((RowOf<Matrix>::is_sparse ? 4 : 1) * values + 32) * planes;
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

/// The threads that gain from sharing each score.
template <class Matrix>
unsigned crew_size(const Matrix& matrix, const WeightLayout& layout, const Run& run) {
    if constexpr (!RowOf<Matrix>::is_sparse) {
        if (run.problems.size() == 1 && layout.width == 1 && !run.options.penalty.applies() &&
            !searches(run.options))
            return Crew<typename Matrix::Value>::size_for(matrix, run.batch.size(), layout.planes,
                                                          run.options.threads);
    }
    return 1;
}

/// The threads that gain from copying the rows together.
template <class T, class Matrix>
unsigned gatherer_size(const Matrix& matrix, const Weights<T>& weights, const Run& run) {
    const bool needs_row_numbers =
        run.is_watched() || run.wants_steps() || (weights.sums && weights.sums->defers());
    if (run.options.order != Order::shuffle || needs_row_numbers) return 1;
    return Gatherer<Matrix>::size_for(matrix, run.batch, run.options.threads);
}

template <class T, class Matrix>
void run_pass_over(const Matrix& matrix, Weights<T>& weights, Run& run, Shortlist<T>* shortlist) {
    const Batch& batch = run.batch;
    const auto shares = share_out(run, weights.layout(), batch.size() * work_per_row(matrix, 1));
    const std::size_t row_work = work_per_row(matrix, weights.layout().planes);
    // A search mostly ends within a few rows.
    const std::size_t block = std::clamp<std::size_t>(4 * work_per_thread / row_work, 1,
                                                      searches(run.options) ? 16 : largest_block);
    const bool is_listed = shortlist != nullptr && shortlist->prepare();
    const auto order = [&] {
        return RowOrder(batch.size(), run.options.order.value(), run.options.seed, weights.passes);
    };
    const auto reach =
        RowOf<Matrix>::is_sparse ? std::nullopt : lockstep_reach(run, weights.layout());
    std::atomic<bool> failed = false;

    // `go(walk, after_block)` takes a walk through the rows.
    const auto run_share = [&](std::size_t share, unsigned worker, auto go) {
        Walk<Matrix> walk(matrix, weights, shares[share], run, reach);
        try {
            go(walk, [&](std::size_t rows, double fraction) {
                if (worker == 0) run.tell_progress(rows * row_work, fraction);
                return !failed;
            });
        } catch (...) {
            failed = true;
            walk.visitor.finish();
            throw;
        }
        walk.visitor.finish();
    };
    const auto run_task = [&](std::size_t share, unsigned worker) {
        run_share(share, worker, [&](auto& walk, auto after_block) {
            is_listed ? walk.through(*shortlist, block, after_block)
                      : walk.through(order(), block, after_block);
        });
    };
    const auto run_tasks = [&](std::size_t tasks) {
        parallel_for(tasks, static_cast<unsigned>(tasks), std::ref(run_task));
    };
    if (shares.size() > 1 || is_listed) return run_tasks(shares.size());

    const unsigned crew_threads = crew_size(matrix, weights.layout(), run);
    const unsigned gatherer_threads = crew_threads == 1 ? gatherer_size(matrix, weights, run) : 1;
    if (crew_threads == 1 && gatherer_threads == 1) return run_tasks(1);
    if (run.passes_alone != 0) {
        --run.passes_alone;
        return run_tasks(1);
    }
    const CoreWatch watch;
    if (crew_threads == 1) {
        run_share(0, 0, [&](auto& walk, auto after_block) {
            Gatherer<Matrix> gatherer(walk.source(), batch, order(), gatherer_threads);
            gatherer.work([&] { walk.through(gatherer, block, after_block); });
        });
    } else if constexpr (!RowOf<Matrix>::is_sparse) {
        Crew<T> crew(matrix, weights.planes, batch.row_numbers(order()), crew_threads);
        crew.work([&] {
            run_share(0, 0, [&](auto& walk, auto after_block) { walk.through(crew, after_block); });
        });
    }
    if (!watch.kept_its_core()) run.passes_alone = 4;
}

}  // namespace

template <class T>
void run_pass(Weights<T>& weights, Run& run, Shortlist<T>* shortlist) {
    if (weights.sums) weights.sums->begin_pass(run.batch.rows());
    visit_rows_of<T>(run.batch.rows(),
                     [&](const auto& matrix) { run_pass_over(matrix, weights, run, shortlist); });
    ++weights.passes;
}

template void run_pass(Weights<float>&, Run&, Shortlist<float>*);
template void run_pass(Weights<double>&, Run&, Shortlist<double>*);

}  // namespace rosenblatt
