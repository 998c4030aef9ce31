// The kernel perceptron (Aizerman, Braverman and Rozonoer, 1964) is the dual form with K(x, z) in
// place of x·z:
//
//     if yᵢ·(Σⱼ αⱼ·yⱼ·K(xⱼ, xᵢ) + b) ≤ m·η·(K(xᵢ, xᵢ) + 1):     αᵢ += η,   b += η·yᵢ
//
// Each row keeps its scores, and each update is added to each row once, so no kernel value is
// stored. The rows go in tiles. A tile first gets the epoch's updates so far, in a matrix product;
// then its rows are visited; and before the next epoch it gets the updates that came after it.
// Threads work on successive tiles and take turns at the visits. Every score is summed in the order
// of the updates, so the model doesn't depend on the threads.

#include <atomic>
#include <numeric>
#include <utility>

#include "learn/budget.hpp"
#include "learn/expansion.hpp"
#include "learn/learners.hpp"
#include "learn/row_order.hpp"
#include "learn/rule.hpp"
#include "learn/run.hpp"
#include "learn/spread.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

/// One row's scores, in the form that the rule asks for. They are known exactly.
template <class T>
struct LaneScores {
    using Value = T;

    KernelTile<T>& tile;
    std::size_t lane;
    std::size_t planes;

    [[nodiscard]] double exact(std::size_t k) const {
        if (!std::isfinite(tile.sum(k, lane))) throw NotFinite();
        return tile.sum(k, lane);
    }
    [[nodiscard]] double estimate(std::size_t k) const { return exact(k); }
    [[nodiscard]] Interval bounds(std::size_t k, double y) const {
        return {y * exact(k), y * exact(k)};
    }
    [[nodiscard]] double exact_squared_norm() const { return tile.with_itself(lane); }
    [[nodiscard]] Interval squared_norm_bounds() const {
        return {exact_squared_norm(), exact_squared_norm()};
    }
    [[nodiscard]] Interval highest_bounds(std::size_t except, double /*floor*/) const {
        return bounds(highest({}, except), 1);
    }
    [[nodiscard]] std::size_t highest(Interval /*top*/, std::size_t except) const {
        std::size_t best = except == 0 ? 1 : 0;
        for (std::size_t k = best + 1; k < planes; ++k)
            best = k != except && exact(k) > exact(best) ? k : best;
        return best;
    }
};

template <class T>
class KernelLearner {
public:
    KernelLearner(const Task& task, const Kernel& kernel, std::vector<double> center)
        : batch_(task.batch),
          options_(task.options),
          kernel_(kernel),
          planes_(task.planes()),
          usual_epochs_(epoch_limit(options_, extent_of(batch_), planes_)),
          run_(batch_, options_, planes_, extended_epoch_limit(options_, usual_epochs_),
               task.progress),
          history_(batch_, planes_, options_.learn_bias.value(), std::move(center)),
          scores_(row_count(batch_.rows()) * planes_),
          terms_(batch_.size() * (options_.multiclass == Multiclass::joint ? 2 : planes_)),
          terms_added_(divide_up(batch_.size(), capacity)),
          visits_(planes_),
          bias_(planes_),
          row_work_(value_count(batch_.rows()) / row_count(batch_.rows()) + 32) {}

    Learnt learn() && {
        tabulate_if_wide();
        while (run_.begin_epoch() &&
               (run_.epochs() < usual_epochs_ || has_made_few(run_.updates(), batch_))) {
            if (term_count_ != 0)
                for_each_tile(term_count_, [&](std::size_t t, Tile& tile) { catch_up(t, tile); });
            run_epoch();
            run_.end_epoch();
        }
        std::vector<std::uint8_t> separated;
        for (const Problem& problem : run_.problems) {
            separated.insert(separated.end(), problem.planes,
                             problem.stopped == StopReason::separated ? 1 : 0);
        }
        return {std::move(history_).finish(kernel_, options_.vote,
                                           options_.multiclass == Multiclass::joint, visits_,
                                           separated),
                run_.finish()};
    }

private:
    using Tile = KernelTile<T>;
    static constexpr std::size_t capacity = Tile::capacity;
    static constexpr std::size_t abandoned = SIZE_MAX;

    /// A tile of very long rows doesn't fit in the cache, and each update would read it all again.
    /// If they are few, it is quicker to multiply each pair once.
    void tabulate_if_wide() {
        const auto* matrix = std::get_if<Dense<T>>(&batch_.rows());
        if (matrix == nullptr || matrix->rows > 512 || matrix->columns < 4096 ||
            !history_.view().center.empty())
            return;
        order_ = batch_.row_numbers();
        ProductTable<T> table(matrix->rows);
        for_each_tile(batch_.size(), [&](std::size_t t, Tile& tile) {
            tile.tabulate(*matrix, rows_of(t), std::span(order_).subspan(t * capacity), table);
        });
        table_ = std::move(table);
        tiles_.clear();
        row_work_ = 32;
    }

    void run_epoch() {
        order_ = batch_.row_numbers(
            {batch_.size(), options_.order.value(), options_.seed, run_.epochs()});
        std::fill(terms_added_.begin(), terms_added_.end(), 0);
        const std::size_t expected_terms =
            run_.epochs() == 0 ? batch_.size() / 4 : term_count_.load();
        term_count_ = 0;
        turn_ = 0;
        Rule<LaneScores<T>> rule(run_.running(), planes_, batch_, options_);
        for_each_tile(searches(options_) ? 0 : expected_terms / 2,
                      [&](std::size_t t, Tile& tile) { visit_tile(t, tile, rule); });
        for (const Problem* problem : rule.problems()) count_visits(*problem, batch_.size());
    }

    template <class Work>
    void for_each_tile(std::size_t terms, Work work) {
        const unsigned threads =
            threads_for(batch_.size() * terms * row_work_, 1U << 24U, options_.threads);
        tiles_.resize(std::max<std::size_t>(tiles_.size(), threads));
        parallel_for(terms_added_.size(), threads, [&](std::size_t t, unsigned worker) {
            try {
                if (!tiles_[worker]) tiles_[worker].emplace(kernel_, history_.view(), planes_);
                if (table_) tiles_[worker]->look_up_in(*table_);
                work(t, *tiles_[worker]);
                if (worker == 0)
                    run_.tell_progress(
                        capacity * (term_count_ + 1) * row_work_,
                        static_cast<double>(std::min(turn_.load(), terms_added_.size())) /
                            static_cast<double>(terms_added_.size()));
            } catch (...) {
                pass_turn(abandoned);
                throw;
            }
        });
    }

    [[nodiscard]] std::span<const std::size_t> rows_of(std::size_t t) const {
        return std::span(order_).subspan(t * capacity,
                                         std::min(capacity, order_.size() - t * capacity));
    }

    /// Calls exchange(the tile's sum, the row's score) for each of the tile's rows and planes.
    template <class Exchange>
    void pair_scores(std::size_t t, Tile& tile, Exchange exchange) {
        const auto rows = rows_of(t);
        for (std::size_t lane = 0; lane < rows.size(); ++lane) {
            for (std::size_t k = 0; k < planes_; ++k)
                exchange(tile.sum(k, lane), scores_[rows[lane] * planes_ + k]);
        }
    }

    void load(std::size_t t, Tile& tile) {
        tile.load(batch_.rows(), rows_of(t));
        pair_scores(t, tile, [](double& sum, double score) { sum = score; });
    }

    void store(std::size_t t, Tile& tile) {
        pair_scores(t, tile, [](double sum, double& score) { score = sum; });
    }

    void add_new_terms(std::size_t t, Tile& tile) {
        const std::size_t count = term_count_;
        tile.add(terms_.view().first(count).subspan(std::exchange(terms_added_[t], count)));
    }

    void catch_up(std::size_t t, Tile& tile) {
        if (terms_added_[t] == term_count_) return;
        load(t, tile);
        add_new_terms(t, tile);
        store(t, tile);
    }

    void visit_tile(std::size_t t, Tile& tile, Rule<LaneScores<T>>& rule) {
        if (turn_ == abandoned) return;
        load(t, tile);
        for (std::size_t turn = turn_;; turn = turn_) {
            add_new_terms(t, tile);
            if (turn >= t) break;
            turn_.wait(turn);
        }
        const auto rows = rows_of(t);
        for (std::size_t lane = 0; lane < rows.size() && turn_ == t; ++lane) {
            const LaneScores<T> scores = {tile, lane, planes_};
            const auto steps = rule.test(scores, rows[lane]);
            if (steps.empty()) continue;
            const std::size_t visit = t * capacity + lane;
            for (const Step& step : steps) take(step, rows[lane], visit, scores);
            add_new_terms(t, tile);
            rule.drop_finished([&](const Problem& problem) { count_visits(problem, visit + 1); });
            if (rule.problems().empty()) pass_turn(abandoned);
        }
        pass_turn(t + 1);
        store(t, tile);
    }

    void take(Step step, std::size_t row, std::size_t visit, const LaneScores<T>& scores) {
        Update update = {.row = row,
                         .plane = step.plane,
                         .visit = visits_[step.plane] + visit,
                         .score = scores.exact(step.plane),
                         .step = step.size};
        const Term term = terms_[term_count_] =
            history_.add(update, scores.tile.squared_norm(scores.lane));
        ++term_count_;
        update.bias = bias_[step.plane] += term.bias;
        if (run_.is_watched()) run_.tell(std::move(update));
    }

    /// The turn only ever moves on, so an epoch that is abandoned stays so.
    void pass_turn(std::size_t next) {
        for (std::size_t turn = turn_; turn < next && !turn_.compare_exchange_weak(turn, next);) {
        }
        turn_.notify_all();
    }

    void count_visits(const Problem& problem, std::size_t visits) {
        for (std::size_t k = 0; k < problem.planes; ++k) visits_[problem.first_plane + k] += visits;
    }

    const Batch& batch_;
    const Options& options_;
    Kernel kernel_;
    std::size_t planes_;
    std::uint64_t usual_epochs_;
    Run run_;
    Expansion<T> history_;
    Buffer<double> scores_;
    std::optional<ProductTable<T>> table_;
    std::vector<std::optional<Tile>> tiles_;

    /// The epoch's rows and updates, how many of those each tile has had, and which tile may visit.
    std::vector<std::size_t> order_;
    Buffer<Term> terms_;
    std::atomic<std::size_t> term_count_ = 0;
    std::vector<std::size_t> terms_added_;
    std::atomic<std::size_t> turn_ = 0;

    std::vector<std::uint64_t> visits_;
    std::vector<double> bias_;
    std::size_t row_work_;
};

}  // namespace

Learnt learn_as(Learner<named("kernel")>, const Task& task) {
    task.batch.require_finite();
    Kernel kernel = task.options.kernel;
    Spread spread = spread_of(task.batch);
    const double variance = static_cast<double>(task.features()) * spread.overall;
    if (!kernel.gamma) kernel.gamma = std::isnormal(variance) && variance > 0 ? 1 / variance : 1;

    const auto learn_on = [&]<class Matrix>(const Matrix& /*matrix*/) {
        const double offset =
            std::inner_product(spread.means.begin(), spread.means.end(), spread.means.begin(), 0.0);
        if (kernel.kind != KernelKind::rbf || RowOf<Matrix>::is_sparse ||
            offset <= 100 * spread.within_columns)
            spread.means.clear();
        return KernelLearner<typename Matrix::Value>(task, kernel, std::move(spread.means)).learn();
    };
    try {
        return std::visit(learn_on, task.batch.rows());
    } catch (const NotFinite&) {
        explain_not_finite(task.batch.rows(), task.batch.weights());
    }
}

}  // namespace rosenblatt
