// A model from a file, given a matrix in the file's units.

#include <algorithm>

#include "model/checked_rows.hpp"
#include "model/units.hpp"
#include "simd/row.hpp"

namespace rosenblatt {
namespace {

/// The feature that a matrix's column holds, if any.
std::optional<std::size_t> feature_in(const Schema& schema, std::size_t column) {
    const auto* indexed = std::get_if<IndexedSchema>(&schema);
    if (indexed == nullptr) return column;
    const auto& indices = indexed->indices;
    const std::size_t index = column + indices.front() - indexed->column_of(0);
    const auto found = std::lower_bound(indices.begin(), indices.end(), index);
    const auto feature = static_cast<std::size_t>(found - indices.begin());
    if (found == indices.end() || *found != index || indexed->divisors[feature] == 0)
        return std::nullopt;
    return feature;
}

template <class Matrix>
void encode_and_predict(const Model& model, const Units& units, const Matrix& matrix,
                        std::span<Label> labels, std::span<double> scores, unsigned threads) {
    const auto& predictor = std::get<KernelModel>(model.predictor);
    const std::size_t features = predictor.support.features;
    // Centring turns a sparse row's zeros into other numbers.
    const bool fills_zeros = RowOf<Matrix>::is_sparse && units.centres();
    std::vector<double> values;
    std::vector<std::int64_t> indices;
    std::vector<std::int64_t> offsets = {0};
    for (std::size_t i = 0; i < matrix.rows; ++i) {
        const auto x = row_at(matrix, i);
        const std::size_t start = values.size();
        for (std::size_t j = 0; fills_zeros && j < features; ++j) {
            values.push_back(units.encode(j, 0));
            indices.push_back(static_cast<std::int64_t>(j));
        }
        for (std::size_t entry = 0; entry < x.size; ++entry) {
            const auto feature = feature_in(model.schema, x.column(entry));
            if (!feature) continue;
            (fills_zeros ? values[start + *feature] : values.emplace_back()) =
                units.encode(*feature, x.values[entry]);
            if (!fills_zeros) indices.push_back(static_cast<std::int64_t>(*feature));
        }
        offsets.push_back(static_cast<std::int64_t>(values.size()));
    }
    predict(predictor, Csr<double, std::int64_t>{values, indices, offsets, matrix.rows, features},
            labels, scores, threads);
}

}  // namespace

std::size_t matrix_columns(const Schema& schema) {
    const auto* indexed = std::get_if<IndexedSchema>(&schema);
    return indexed != nullptr ? indexed->columns() : feature_count(schema);
}

void predict(const Model& model, const Rows& rows, std::span<Label> labels,
             std::span<double> scores, unsigned threads) {
    const auto* expansion = std::get_if<KernelModel>(&model.predictor);
    if (expansion == nullptr)
        return predict(in_matrix_columns(model).view(), rows, labels, scores, threads);
    if (keeps_matrix(model.schema)) return predict(*expansion, rows, labels, scores, threads);
    const Units units(model.schema);
    const CheckedRows checked(rows, matrix_columns(model.schema), threads);
    require_finite(checked.view());
    std::visit(
        [&](const auto& matrix) {
            encode_and_predict(model, units, matrix, labels, scores, threads);
        },
        checked.view());
}

}  // namespace rosenblatt
