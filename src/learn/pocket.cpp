// The pocket algorithm with ratchet (Gallant, 1990): run the rule, count the training errors of the
// weights after each update, and keep in the pocket the first that have the fewest.
//
// The rule never looks in the pocket, so the counting can wait. Many candidates are counted in one
// pass over the rows, which is given up once none of them can still win.

#include <algorithm>
#include <array>
#include <numeric>

#include "learn/learners.hpp"
#include "learn/linear_learner.hpp"
#include "model/scorer.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

template <class Matrix>
class Pocket {
    using T = typename Matrix::Value;

public:
    Pocket(const Matrix& matrix, const Task& task, const LinearModel& start)
        : matrix_(matrix),
          task_(task),
          planes_each_(task.options.multiclass == Multiclass::joint ? task.planes() : 1),
          capacity_(
              planes_each_ > 1 ? 1 : std::clamp<std::size_t>((1U << 23U) / matrix.columns, 1, 80)),
          fewest_errors_(task.planes() / planes_each_, std::numeric_limits<double>::infinity()) {
        std::visit([&](const auto& weights) { current_.assign(weights.begin(), weights.end()); },
                   start.weights);
        best_ = current_;
        best_bias_ = current_bias_ = start.bias;
        for (std::size_t problem = 0; problem < fewest_errors_.size(); ++problem) offer(problem);
    }

    void see(const Update& update) {
        std::transform(update.weights.begin(), update.weights.end(),
                       &current_[update.plane * matrix_.columns],
                       [](double weight) { return static_cast<T>(weight); });
        current_bias_[update.plane] = update.bias;
        // A joint update has two steps, and the rival's comes second.
        if (planes_each_ == 1 || update.step < 0) offer(update.plane / planes_each_);
    }

    LinearModel finish(const std::vector<std::uint8_t>& separated) && {
        judge_candidates();
        for (std::size_t k = 0; k < separated.size(); ++k) {
            if (separated[k] != 0) keep(k, &current_[k * matrix_.columns], current_bias_[k]);
        }
        return {std::move(best_), std::move(best_bias_)};
    }

private:
    void offer(std::size_t problem) {
        const auto planes = std::span(current_).subspan(problem * planes_each_ * matrix_.columns,
                                                        planes_each_ * matrix_.columns);
        const auto bias = std::span(current_bias_).subspan(problem * planes_each_, planes_each_);
        candidates_.insert(candidates_.end(), planes.begin(), planes.end());
        candidate_bias_.insert(candidate_bias_.end(), bias.begin(), bias.end());
        problems_.push_back(problem);
        if (problems_.size() == capacity_) judge_candidates();
    }

    void keep(std::size_t plane, const T* weights, double bias) {
        std::copy_n(weights, matrix_.columns, &best_[plane * matrix_.columns]);
        best_bias_[plane] = bias;
    }

    void judge_candidates() {
        if (problems_.empty()) return;
        const std::vector<double> errors = count_errors();
        for (std::size_t i = 0; i < problems_.size(); ++i) {
            if (errors[i] >= fewest_errors_[problems_[i]]) continue;
            fewest_errors_[problems_[i]] = errors[i];
            for (std::size_t k = 0, from = i * planes_each_; k < planes_each_; ++k, ++from) {
                keep(problems_[i] * planes_each_ + k, &candidates_[from * matrix_.columns],
                     candidate_bias_[from]);
            }
        }
        candidates_.clear();
        candidate_bias_.clear();
        problems_.clear();
    }

    /// Each candidate's errors, or enough of them to show that it has lost. The rows go in fixed
    /// blocks, so that the sums don't depend on the threads.
    [[nodiscard]] std::vector<double> count_errors() const {
        constexpr std::size_t block = 256;
        const Planes<T> planes(WeightLayout::best_for<T>(candidate_bias_.size(), matrix_.columns,
                                                         RowOf<Matrix>::is_sparse),
                               {std::span(candidates_), candidate_bias_});
        const std::size_t rows = task_.batch.size();
        const std::size_t blocks = divide_up(rows, block);
        const std::size_t round = std::max<std::size_t>(16, blocks / 16);
        const std::size_t work = (matrix_.values.size() + 32 * rows) * candidate_bias_.size() *
                                 std::min(round, blocks) / blocks;
        const unsigned threads = threads_for(work, 1U << 21U, task_.options.threads);

        std::vector<double> errors(problems_.size());
        std::vector<std::size_t> contenders(problems_.size());
        std::iota(contenders.begin(), contenders.end(), 0);
        for (std::size_t first = 0; first < blocks && !contenders.empty(); first += round) {
            std::vector<std::vector<double>> found(std::min(round, blocks - first));
            parallel_for(found.size(), threads, [&](std::size_t i, unsigned /*worker*/) {
                found[i] = errors_in(planes, contenders, (first + i) * block,
                                     std::min(rows, (first + i + 1) * block));
            });
            for (const auto& part : found)
                std::transform(part.begin(), part.end(), errors.begin(), errors.begin(),
                               std::plus());
            std::erase_if(contenders,
                          [&](std::size_t i) { return errors[i] >= fewest_errors_[problems_[i]]; });
        }
        return errors;
    }

    [[nodiscard]] std::vector<double> errors_in(const Planes<T>& planes,
                                                const std::vector<std::size_t>& contenders,
                                                std::size_t first, std::size_t last) const {
        const Batch& batch = task_.batch;
        std::vector<std::size_t> chosen = contenders;
        for (std::size_t k = 1; k < planes_each_; ++k) chosen.push_back(k);
        Scorer<RowOf<Matrix>> scorer(planes, chosen);
        std::vector<double> errors(problems_.size());
        for (std::size_t nth = first; nth < last; ++nth) {
            const std::size_t row = batch.row_number(nth);
            const auto label = static_cast<std::size_t>(batch.labels()[row]);
            const auto x = row_at(matrix_, row);
            scorer.load(x, row_at(matrix_, batch.row_number(std::min(nth + 2, last - 1))));
            const std::array<double, 2> weight = {
                batch.sample_weight(row), batch.sample_weight(row) * batch.class_weight(label)};
            if (planes_each_ > 1 || task_.planes() == 1) {
                for (const std::size_t i : contenders) {
                    errors[i] +=
                        weight[1] *
                        static_cast<int>(
                            label != (planes_each_ > 1 ? scorer.label() : scorer.is_positive(i)));
                }
                continue;
            }
            for (const std::size_t i : contenders) {
                const bool own = problems_[i] == label;
                errors[i] += weight[own ? 1 : 0] * static_cast<int>(own != scorer.is_positive(i));
            }
        }
        return errors;
    }

    const Matrix& matrix_;
    const Task& task_;
    std::size_t planes_each_;
    std::size_t capacity_;
    std::vector<T> current_;
    std::vector<double> current_bias_;
    std::vector<T> best_;
    std::vector<double> best_bias_;
    std::vector<double> fewest_errors_;
    /// The candidates that wait to be counted, and the problem of each.
    std::vector<T> candidates_;
    std::vector<double> candidate_bias_;
    std::vector<std::size_t> problems_;
};

}  // namespace

Learnt learn_as(Learner<named("pocket")>, const Task& task) {
    const auto learn_on = [&]<class Matrix>(const Matrix& matrix) -> Learnt {
        LinearLearner learner(task.features(), task.classes, task.options);
        Pocket<Matrix> pocket(matrix, task, learner.model());
        Report report = learner.fit(
            task.batch, task.progress,
            {[&](const Update& update) { pocket.see(update); }, true, matrix.values.size()});
        return {std::move(pocket).finish(learner.state().separated), std::move(report)};
    };
    try {
        return std::visit(learn_on, task.batch.rows());
    } catch (const NotFinite&) {
        explain_not_finite(task.batch.rows(), task.batch.weights());
    }
}

}  // namespace rosenblatt
