#pragma once

#include <cstddef>
#include <type_traits>

#include "rosenblatt/rows.hpp"

namespace rosenblatt {

// One row of either storage. Entry i has the value values[i] and lies in column(i).

template <class T>
struct DenseRow {
    using Value = T;
    using Matrix = Dense<T>;
    static constexpr bool is_sparse = false;

    const T* values = nullptr;
    std::size_t size = 0;

    [[nodiscard]] std::size_t column(std::size_t entry) const { return entry; }
};

template <class T, class Index>
struct SparseRow {
    using Value = T;
    using Matrix = Csr<T, Index>;
    static constexpr bool is_sparse = true;

    const T* values = nullptr;
    const Index* indices = nullptr;
    std::size_t size = 0;

    [[nodiscard]] std::size_t column(std::size_t entry) const {
        return static_cast<std::size_t>(indices[entry]);
    }
};

template <class T>
DenseRow<T> row_at(const Dense<T>& matrix, std::size_t index) {
    return {matrix.values.data() + index * matrix.columns, matrix.columns};
}

template <class T, class Index>
SparseRow<T, Index> row_at(const Csr<T, Index>& matrix, std::size_t index) {
    const Index start = matrix.offsets[index];
    return {matrix.values.data() + start, matrix.indices.data() + start,
            static_cast<std::size_t>(matrix.offsets[index + 1] - start)};
}

template <class Matrix>
using RowOf = decltype(row_at(Matrix{}, 0));

/// Calls visit(matrix), for rows that are known to hold values of type T.
template <class T, class Visit>
void visit_rows_of(const Rows& rows, Visit visit) {
    std::visit(
        [&]<class Matrix>(const Matrix& matrix) {
            if constexpr (std::is_same_v<T, typename Matrix::Value>) visit(matrix);
        },
        rows);
}

/// The values that are stored, which for sparse rows leaves out the zeros.
inline std::size_t value_count(const Rows& rows) {
    return std::visit([](const auto& matrix) { return matrix.values.size(); }, rows);
}

}  // namespace rosenblatt
