#pragma once

// Gets at some rows of a matrix of any type, for code that isn't compiled once for each.

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "simd/row.hpp"

namespace rosenblatt {

/// Calls visit(column, value) for each entry of a row.
template <class Visit>
void for_each_entry_of(const Rows& rows, std::size_t row, Visit visit) {
    std::visit(
        [&](const auto& matrix) {
            const auto x = row_at(matrix, row);
            for (std::size_t i = 0; i < x.size; ++i) visit(x.column(i), double{x.values[i]});
        },
        rows);
}

/// A copy of some rows, dense or sparse as they were, and in the same precision.
class ChosenRows {
public:
    ChosenRows(const Rows& rows, std::span<const std::size_t> chosen) {
        std::visit([&](const auto& matrix) { copy(matrix, chosen); }, rows);
    }
    ChosenRows(const ChosenRows&) = delete;
    ChosenRows& operator=(const ChosenRows&) = delete;

    [[nodiscard]] const Rows& view() const { return view_; }

private:
    template <class Matrix>
    void copy(const Matrix& matrix, std::span<const std::size_t> chosen) {
        using T = typename Matrix::Value;
        auto& values = values_.emplace<std::vector<T>>();
        if (!chosen.empty()) values.reserve(chosen.size() * (matrix.values.size() / matrix.rows));
        for (const std::size_t row : chosen) {
            const auto x = row_at(matrix, row);
            values.insert(values.end(), x.values, x.values + x.size);
            if constexpr (RowOf<Matrix>::is_sparse) {
                indices_.insert(indices_.end(), x.indices, x.indices + x.size);
                offsets_.push_back(std::ssize(values));
            }
        }
        if constexpr (RowOf<Matrix>::is_sparse) {
            view_ = Csr<T, std::int64_t>{values, indices_, offsets_, chosen.size(), matrix.columns};
        } else {
            view_ = Dense<T>{values, chosen.size(), matrix.columns};
        }
    }

    std::variant<std::vector<float>, std::vector<double>> values_;
    std::vector<std::int64_t> indices_;
    std::vector<std::int64_t> offsets_ = {0};
    Rows view_;
};

}  // namespace rosenblatt
