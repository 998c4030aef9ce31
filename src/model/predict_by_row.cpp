#include <array>
#include <numeric>

#include "model/prediction.hpp"
#include "model/scorer.hpp"

namespace rosenblatt {
namespace {

/// With one plane, a block of rows shares a bound on the error.
template <class Matrix>
void predict_signs(const Prediction& job, Scorer<RowOf<Matrix>>& scorer, const Matrix& matrix,
                   std::size_t first) {
    constexpr std::size_t block = 64;
    const auto find_signs = simd::vector_kernels().find_signs;
    std::array<double, block> scratch{};
    for (std::size_t top = 0; top < matrix.rows; top += block) {
        const std::span dots(job.scores.empty() ? scratch.data() : &job.scores[first + top],
                             std::min(block, matrix.rows - top));
        Label* labels = &job.labels[first + top];
        const double error = scorer.estimate_each(matrix, top, dots);
        if (find_signs(dots.data(), dots.size(), job.model.bias[0], error, labels)) continue;
        for (std::size_t i = 0; i < dots.size(); ++i) {
            if (labels[i] < 0)
                job.decide_plainly(row_at(matrix, top + i), first + top + i, dots.subspan(i, 1));
        }
    }
}

/// Answers for the rows of a matrix, the first of which is row `first` of the job.
template <class Matrix, class T>
void predict_rows(const Prediction& job, const Planes<T>& planes, const Matrix& matrix,
                  std::size_t first) {
    std::vector<std::size_t> all(job.planes());
    std::iota(all.begin(), all.end(), 0);
    Scorer<RowOf<Matrix>> scorer(planes, all);
    if (job.planes() == 1) return predict_signs(job, scorer, matrix, first);
    const std::size_t ahead = fetch_distance(matrix);
    const auto near = [&](std::size_t i) { return row_at(matrix, std::min(i, matrix.rows - 1)); };
    const bool fetches_weights = scorer.fetch_weights_ahead();
    for (std::size_t i = 0; i < matrix.rows; ++i) {
        const auto x = row_at(matrix, i);
        if (fetches_weights) prefetch_row(near(i + ahead + 1));
        scorer.load(x, near(i + (fetches_weights ? 1 : ahead)));
        const Label label = job.labels[first + i] = static_cast<Label>(scorer.label());
        if (job.scores.empty()) continue;
        const std::span<double> scores = job.scores_of(first + i);
        for (const std::size_t k : all) scores[k] = scorer.estimate(k);
        // Near a tie the estimates can contradict the label, and the plain scores can't.
        if (label_of(scores) != label) job.decide_plainly(x, first + i, {});
    }
}

template <class T>
Planes<T> planes_for(const Prediction& job, std::size_t features, bool sparse) {
    return {WeightLayout::best_for<T>(job.planes(), features, sparse), job.model,
            job.requested_threads};
}

template <class T>
void predict_matrix(const Prediction& job, const Dense<T>& matrix) {
    const auto planes = planes_for<T>(job, matrix.columns, false);
    job.in_parallel(matrix.values.size(), [&](std::size_t first, std::size_t last) {
        const auto values =
            matrix.values.subspan(first * matrix.columns, (last - first) * matrix.columns);
        predict_rows(job, planes, Dense<T>{values, last - first, matrix.columns}, first);
    });
}

/// Runs of rows are widened to doubles if the weights are doubles and the rows aren't.
template <class Value, class Index>
void predict_matrix(const Prediction& job, const Csr<Value, Index>& matrix) {
    with_common_type(job.model, std::is_same_v<Value, float>, [&]<class T>(T /*type*/) {
        const auto planes = planes_for<T>(job, matrix.columns, true);
        job.in_parallel(4 * matrix.values.size(), [&](std::size_t first, std::size_t last) {
            const std::size_t run = std::is_same_v<T, Value> ? last - first : 256;
            for (; first < last; first += run) {
                const auto offsets = matrix.offsets.subspan(first, std::min(run, last - first) + 1);
                const auto start = static_cast<std::size_t>(offsets.front());
                const auto end = static_cast<std::size_t>(offsets.back());
                Csr<T, Index> part = {
                    {}, matrix.indices.first(end), offsets, offsets.size() - 1, matrix.columns};
                std::vector<T> values;
                std::vector<Index> own_offsets;
                if constexpr (std::is_same_v<T, Value>) {
                    part.values = matrix.values.first(end);
                } else {
                    values.assign(matrix.values.data() + start, matrix.values.data() + end);
                    for (const Index offset : offsets)
                        own_offsets.push_back(offset - offsets.front());
                    part = {values, part.indices.subspan(start), own_offsets, part.rows,
                            part.columns};
                }
                predict_rows(job, planes, part, first);
            }
        });
    });
}

}  // namespace

void predict_by_row(const Prediction& job, const Rows& rows) {
    if (const auto* singles = std::get_if<Dense<float>>(&rows);
        singles != nullptr && std::holds_alternative<std::span<const double>>(job.model.weights)) {
        predict_by_row(job, Strided::of(*singles));
        return;
    }
    std::visit([&](const auto& matrix) { predict_matrix(job, matrix); }, rows);
}

void predict_by_row(const Prediction& job, const Strided& matrix) {
    with_common_type(job.model, matrix.is_single(), [&]<class T>(T /*type*/) {
        const auto planes = planes_for<T>(job, matrix.columns, false);
        const std::size_t run = 1 + 4096 / matrix.columns;
        job.in_parallel(2 * matrix.rows * matrix.columns, [&](std::size_t first, std::size_t last) {
            Buffer<T> values(std::min(run, last - first) * matrix.columns);
            for (; first < last; first += run) {
                const std::size_t count = std::min(run, last - first);
                matrix.slice(first, count).copy_to(values.data(), matrix.columns);
                predict_rows(
                    job, planes,
                    Dense<T>{values.view().first(count * matrix.columns), count, matrix.columns},
                    first);
            }
        });
    });
}

}  // namespace rosenblatt
