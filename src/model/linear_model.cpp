#include "rosenblatt/linear_model.hpp"

#include "model/checked_rows.hpp"
#include "model/prediction.hpp"
#include "rosenblatt/error.hpp"
#include "simd/kernels.hpp"
#include "support/team.hpp"

namespace rosenblatt {
namespace {

/// Returns the number of features.
std::size_t check(const Prediction& job, std::size_t rows) {
    const std::size_t weights =
        std::visit([](auto values) { return values.size(); }, job.model.weights);
    if (job.planes() == 0 || weights % job.planes() != 0) {
        throw InputError("a model needs one bias, and the same number of weights, for each plane");
    }
    require_room(rows, job.planes(), job.labels, job.scores);
    return weights / job.planes();
}

/// Turning rows on their side costs about a cycle a value, unless they lie that way already, and
/// saves a sum across the lanes for each row and plane. Returns false where that doesn't pay.
bool predict_sideways(const Prediction& job, const Strided& matrix, bool needs_converting) {
    const std::size_t longest = job.planes() > 1   ? 8 + 16 * job.planes()
                                : needs_converting ? 24
                                                   : simd::tiny_row;
    const bool on_their_side = std::abs(matrix.row_step) < std::abs(matrix.column_step);
    if (matrix.rows < 16 || (!on_their_side && matrix.columns > longest)) return false;
    job.planes() == 1 ? predict_by_column(job, matrix) : predict_by_tile(job, matrix);
    return true;
}

template <class Matrix>
void predict_checked(const Prediction& job, const Matrix& matrix) {
    // Laying out the weights for the kernels costs as much as a few dense rows do. A sparse row's
    // weights lie far apart, so each of its values costs more.
    if (matrix.values.size() * (RowOf<Matrix>::is_sparse ? 8 : 1) < 4 * matrix.columns) {
        return job.in_parallel(matrix.values.size(), [&](std::size_t first, std::size_t last) {
            std::vector<double> scratch(job.planes());
            for (std::size_t i = first; i < last; ++i)
                job.decide_plainly(row_at(matrix, i), i, scratch);
        });
    }
    if constexpr (!RowOf<Matrix>::is_sparse) {
        if (predict_sideways(job, Strided::of(matrix), false)) return;
    }
    predict_by_row(job, matrix);
}

}  // namespace

std::size_t LinearModel::features() const {
    if (planes() == 0) return 0;
    return std::visit([](const auto& values) { return values.size(); }, weights) / planes();
}

double LinearModel::weight(std::size_t plane, std::size_t feature) const {
    const std::size_t place = plane * features() + feature;
    return std::visit([&](const auto& values) -> double { return values.at(place); }, weights);
}

LinearView LinearModel::view() const {
    return std::visit(
        [&](const auto& values) {
            return LinearView{std::span(values), bias};
        },
        weights);
}

void predict(const LinearView& model, const Rows& rows, std::span<Label> labels,
             std::span<double> scores, unsigned threads) {
    predict({model, labels, scores, threads}, rows);
}

void predict(const Prediction& job, const Rows& rows) {
    Team team;
    const CheckedRows checked(rows, check(job, row_count(rows)), job.requested_threads);
    try {
        std::visit([&](const auto& matrix) { predict_checked(job, matrix); }, checked.view());
    } catch (const NotFinite&) {
        explain_not_finite(checked.view());
    }
}

void predict(const Prediction& job, const Strided& matrix) {
    Team team;
    const unsigned threads = job.requested_threads;
    if (check(job, matrix.rows) != matrix.columns || matrix.rows < 16 || matrix.columns == 0)
        return predict(job, DenseCopy(matrix, threads).view());
    try {
        if (!predict_sideways(job, matrix, true)) predict_by_row(job, matrix);
    } catch (const NotFinite&) {
        explain_not_finite(DenseCopy(matrix, threads).view());
    }
}

std::vector<Label> predict(const LinearModel& model, const Rows& rows, unsigned threads) {
    auto labels = large_vector<Label>(row_count(rows));
    predict(model.view(), rows, labels, {}, threads);
    return labels;
}

}  // namespace rosenblatt
