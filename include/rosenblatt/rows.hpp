#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

namespace rosenblatt {

/// A view of the caller's matrix, stored row after row.
template <class T>
struct Dense {
    using Value = T;

    std::span<const T> values;
    std::size_t rows = 0;
    std::size_t columns = 0;
};

/// A view of the caller's compressed sparse rows. Row i is the entries from offsets[i] up to
/// offsets[i + 1], in any order. Entries that share a column add up.
template <class T, class Index>
struct Csr {
    using Value = T;

    std::span<const T> values;
    std::span<const Index> indices;
    std::span<const Index> offsets;
    std::size_t rows = 0;
    std::size_t columns = 0;
};

using Rows =
    std::variant<Dense<float>, Dense<double>, Csr<float, std::int32_t>, Csr<double, std::int32_t>,
                 Csr<float, std::int64_t>, Csr<double, std::int64_t>>;

inline std::size_t row_count(const Rows& rows) {
    return std::visit([](const auto& matrix) { return matrix.rows; }, rows);
}

inline std::size_t column_count(const Rows& rows) {
    return std::visit([](const auto& matrix) { return matrix.columns; }, rows);
}

/// A class, numbered from 0. Of two classes, 0 is the rule's −1 and 1 is its +1.
using Label = std::int32_t;

/// Rows to learn from.
struct Examples {
    Rows rows;
    std::span<const Label> labels;
    /// One for each row, or empty for all ones. A row of weight 0 is as if absent.
    std::span<const double> weights = {};
    /// Rows not to learn from. Their accuracy replaces the loss in the test for a plateau.
    std::span<const std::size_t> held_out = {};
};

}  // namespace rosenblatt
