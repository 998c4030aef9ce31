// Prediction: with one plane, class 1 if w·x + b > 0; with more, the first class whose score is
// highest.

#include "rosenblatt/linear_model.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "model/checked_rows.hpp"
#include "model/scorer.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

Label label_of(std::span<const double> scores) {
    if (scores.size() == 1) return scores[0] > 0 ? 1 : 0;
    return static_cast<Label>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

struct Outputs {
    std::span<Label> labels;
    std::span<double> scores;
};

template <class Matrix, class Weight>
void predict_plainly(std::span<const Weight> weights, std::span<const double> bias,
                     const Matrix& matrix, const Outputs& out) {
    std::vector<double> scratch(out.scores.empty() ? bias.size() : 0);
    for (std::size_t i = 0; i < matrix.rows; ++i) {
        const std::span<double> scores =
            out.scores.empty() ? scratch : out.scores.subspan(i * bias.size(), bias.size());
        for (std::size_t k = 0; k < bias.size(); ++k) {
            scores[k] = plain_dot(row_at(matrix, i), &weights[k * matrix.columns]) + bias[k];
            if (std::isnan(scores[k])) throw NotFinite();
        }
        out.labels[i] = label_of(scores);
    }
}

/// The row with values of type T, which are put in `scratch` if it has narrower ones.
template <class T, class Row>
auto widened(const Row& x, std::vector<T>& scratch) {
    if constexpr (std::is_same_v<T, typename Row::Value>) {
        return x;
    } else {
        scratch.assign(x.values, x.values + x.size);
        if constexpr (Row::is_sparse) {
            return SparseRow<T, std::remove_cvref_t<decltype(*x.indices)>>{scratch.data(),
                                                                           x.indices, x.size};
        } else {
            return DenseRow<T>{scratch.data(), x.size};
        }
    }
}

template <class T, class Matrix>
void predict_range(const Planes<T>& planes, const Matrix& matrix, std::size_t first,
                   std::size_t last, const Outputs& out) {
    std::vector<T> scratch;
    using Row = decltype(widened(row_at(matrix, 0), scratch));
    const std::size_t count = planes.layout.planes;
    std::vector<std::size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    Scorer<Row> scorer(planes, all);
    const std::size_t ahead = fetch_distance(matrix);

    for (std::size_t i = first; i < last; ++i) {
        const Row x = widened(row_at(matrix, i), scratch);
        if constexpr (std::is_same_v<Row, RowOf<Matrix>>) {
            scorer.load(x, row_at(matrix, std::min(i + ahead, last - 1)));
        } else {
            scorer.load(x, x);
        }
        const auto label = static_cast<Label>(scorer.label());
        out.labels[i] = label;
        if (out.scores.empty()) continue;

        const std::span<double> scores = out.scores.subspan(i * count, count);
        for (std::size_t k = 0; k < count; ++k) scores[k] = scorer.estimate(k);
        if (label_of(scores) == label) continue;
        // Near a tie the estimates can contradict the label, and the plain scores can't.
        for (std::size_t k = 0; k < count; ++k) scores[k] = scorer.exact(k);
    }
}

template <class Matrix, class Weight>
void predict_matrix(std::span<const Weight> weights, std::span<const double> bias,
                    const Matrix& matrix, const Outputs& out, unsigned requested_threads) {
    // Laying out the weights for the kernels costs as much as a few dense rows do.
    if (matrix.values.size() < 4 * matrix.columns) {
        predict_plainly(weights, bias, matrix, out);
        return;
    }
    using T = std::common_type_t<Weight, typename Matrix::Value>;
    const Planes<T> planes(
        WeightLayout::best_for<T>(bias.size(), matrix.columns, RowOf<Matrix>::is_sparse),
        {weights, bias});
    const std::size_t work = (matrix.values.size() + 32 * matrix.rows) * (3 + bias.size());
    const unsigned threads = threads_for(work, 1U << 22U, requested_threads);
    const std::size_t parts = threads == 1 ? 1 : 8 * threads;
    parallel_for(parts, threads, [&](std::size_t part, unsigned /*worker*/) {
        predict_range(planes, matrix, matrix.rows * part / parts, matrix.rows * (part + 1) / parts,
                      out);
    });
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
    const std::size_t planes = model.bias.size();
    const std::size_t weights =
        std::visit([](auto values) { return values.size(); }, model.weights);
    if (planes == 0 || weights % planes != 0) {
        throw InputError("a model needs one bias, and the same number of weights, for each plane");
    }
    if (labels.size() != row_count(rows) ||
        (!scores.empty() && scores.size() != labels.size() * planes)) {
        throw InputError(
            "predict needs room for a label, and a score for each plane, for each row");
    }
    const CheckedRows checked(rows, weights / planes, threads);
    try {
        std::visit(
            [&](auto values, const auto& matrix) {
                predict_matrix(values, model.bias, matrix, {labels, scores}, threads);
            },
            model.weights, checked.view());
    } catch (const NotFinite&) {
        explain_not_finite(checked.view());
    }
}

std::vector<Label> predict(const LinearModel& model, const Rows& rows, unsigned threads) {
    auto labels = large_vector<Label>(row_count(rows));
    predict(model.view(), rows, labels, {}, threads);
    return labels;
}

}  // namespace rosenblatt
