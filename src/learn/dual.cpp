// The dual form (Li Hang, Statistical Learning Methods, section 2.3.3):
//
//     if yᵢ·(Σⱼ αⱼ·yⱼ·(xⱼ·xᵢ) + b) ≤ 0:     αᵢ += η,   b += η·yᵢ
//
// The sum is (Σⱼ αⱼ·yⱼ·xⱼ)·xᵢ, and the bracket is kept up to date as α changes. A visit then costs
// one product and not a row of the Gram matrix, and the updates are exactly those of the primal
// form.

#include <cmath>

#include "learn/learners.hpp"
#include "learn/linear_learner.hpp"
#include "model/plain_score.hpp"

namespace rosenblatt {
namespace {

template <class Matrix>
std::vector<double> gram_matrix(const Matrix& matrix, const std::vector<std::uint64_t>& rows) {
    std::vector<double> gram;
    std::vector<double> spread(matrix.columns);
    for (const std::size_t i : rows) {
        in_column_order(row_at(matrix, i),
                        [&](std::size_t column, double value) { spread[column] = value; });
        for (const std::size_t j : rows)
            gram.push_back(plain_dot(row_at(matrix, j), spread.data()));
        in_column_order(row_at(matrix, i),
                        [&](std::size_t column, double /*value*/) { spread[column] = 0; });
    }
    return gram;
}

}  // namespace

Learnt learn_as(Learner<named("dual")>, const Task& task) {
    const Batch& batch = task.batch;
    DualForm dual = {large_vector<std::uint64_t>(batch.size()),
                     large_vector<double>(task.planes() * batch.size())};
    for (std::size_t nth = 0; nth < batch.size(); ++nth) dual.rows[nth] = batch.row_number(nth);

    LinearLearner learner(task.features(), task.classes, task.options);
    const auto raise_alpha = [&](std::size_t row, std::size_t plane, double step) {
        const std::size_t place = plane * batch.size() + batch.place_of(row);
        dual.alpha[place] += std::abs(step);
        // The rows have pushed α out of the cache since the last epoch.
        __builtin_prefetch(&dual.alpha[std::min(place + 32, dual.alpha.size() - 1)]);
    };
    Report report = learner.fit(batch, task.progress, {.see_step = raise_alpha});
    try {
        if (batch.size() <= few_rows) {
            dual.gram = std::visit(
                [&](const auto& matrix) { return gram_matrix(matrix, dual.rows); }, batch.rows());
        }
    } catch (const NotFinite&) {
        explain_not_finite(batch.rows(), batch.weights());
    }
    return {learner.model(), std::move(report), std::nullopt, std::move(dual)};
}

}  // namespace rosenblatt
