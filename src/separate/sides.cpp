#include "separate/sides.hpp"

#include <algorithm>
#include <array>

#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

template <class Row>
double product(const Row& x, const double* w, const simd::VectorKernels& kernels,
               std::vector<double>& scratch) {
    if constexpr (Row::is_sparse) {
        double sum = 0;
        for (std::size_t i = 0; i < x.size; ++i)
            sum += x.values[i] * (w != nullptr ? w[x.column(i)] : x.values[i]);
        return sum;
    } else if constexpr (std::is_same_v<typename Row::Value, float>) {
        scratch.assign(x.values, x.values + x.size);
        return product(DenseRow<double>{scratch.data(), x.size}, w, kernels, scratch);
    } else {
        return kernels.dot(x.values, w != nullptr ? w : x.values, x.size);
    }
}

}  // namespace

Sides::Sides(const Examples& examples, const Question& question, unsigned threads)
    : examples_(examples), positive_(question.positive) {
    for (std::size_t row = 0; row < examples.labels.size(); ++row) {
        const Label label = examples.labels[row];
        if (!examples.weights.empty() && examples.weights[row] == 0) continue;
        if (label == positive_ || label == question.negative.value_or(label)) rows_.push_back(row);
    }
    const std::size_t values = std::visit(
        [](const auto& matrix) { return matrix.values.size() / (matrix.rows + 1); }, examples.rows);
    pass_work_ = rows_.size() * (32 + values * (is_sparse() ? 4 : 2));
    threads_ = threads_for(pass_work_, 1U << 20U, threads);
}

Sides Sides::without_rarities(std::size_t fewest) const {
    // Counting in doubles lets the compiler use vectors.
    std::array<std::vector<double>, 2> filled;
    filled.fill(std::vector<double>(columns()));
    for (const std::size_t row : rows_) {
        for_each_entry(
            row, [counts = filled[sign(row) > 0 ? 1 : 0].data()](std::size_t column, double value) {
                counts[column] += value != 0 ? 1.0 : 0.0;
            });
    }
    std::vector<std::uint8_t> is_rare(columns());
    std::vector<std::size_t> rare_columns;
    for (std::size_t j = 0; j < columns(); ++j) {
        is_rare[j] = std::min(filled[0][j], filled[1][j]) < static_cast<double>(fewest) ? 1 : 0;
        if (is_rare[j] != 0) rare_columns.push_back(j);
    }
    Sides common = *this;
    common.squared_norms_.clear();
    const auto erase_from = [&]<class Matrix>(const Matrix& matrix) {
        std::erase_if(common.rows_, [&](std::size_t row) {
            const auto x = row_at(matrix, row);
            if (!RowOf<Matrix>::is_sparse)
                return std::ranges::any_of(rare_columns,
                                           [&](std::size_t j) { return x.values[j] != 0; });
            bool rare = false;
            for (std::size_t i = 0; i < x.size; ++i)
                rare |= x.values[i] != 0 && is_rare[x.column(i)] != 0;
            return rare;
        });
    };
    std::visit(erase_from, examples_.rows);
    return common;
}

bool Sides::is_sparse() const {
    return std::visit(
        []<class Matrix>(const Matrix& /*matrix*/) { return RowOf<Matrix>::is_sparse; },
        examples_.rows);
}

std::vector<double> Sides::products(const Plane* plane) const {
    std::vector<double> found(rows_.size());
    const simd::VectorKernels kernels = simd::vector_kernels();
    parallel_runs(rows_.size(), threads_, [&](std::size_t first, std::size_t last) {
        std::vector<double> scratch;
        const auto multiply = [&](const auto& matrix) {
            for (std::size_t i = first; i < last; ++i) {
                found[i] =
                    product(row_at(matrix, rows_[i]),
                            plane != nullptr ? plane->weights.data() : nullptr, kernels, scratch);
                if (plane != nullptr) found[i] = sign(rows_[i]) * (found[i] + plane->bias);
            }
        };
        std::visit(multiply, examples_.rows);
    });
    return found;
}

std::vector<double> Sides::signed_scores(const Plane& plane) const { return products(&plane); }

const std::vector<double>& Sides::squared_norms() const {
    if (squared_norms_.empty()) squared_norms_ = products(nullptr);
    return squared_norms_;
}

}  // namespace rosenblatt
