#pragma once

// The arithmetic that defines a model: products and sums in double, in column order, with no fused
// multiply-add (the build passes -ffp-contract=off). Every faster score only stands in for these.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "simd/row.hpp"

namespace rosenblatt {

/// Thrown when a sum or a weight isn't finite. Whoever holds the rows finds out why.
struct NotFinite {};

/// Calls visit(column, value) for each entry of the row, in column order.
template <class Row, class Visit>
void in_column_order(const Row& x, Visit visit) {
    if constexpr (Row::is_sparse) {
        if (!std::is_sorted(x.indices, x.indices + x.size)) {
            std::vector<std::size_t> entries(x.size);
            std::iota(entries.begin(), entries.end(), 0);
            std::sort(entries.begin(), entries.end(),
                      [&](std::size_t a, std::size_t b) { return x.indices[a] < x.indices[b]; });
            for (const std::size_t i : entries) visit(x.column(i), double{x.values[i]});
            return;
        }
    }
    for (std::size_t i = 0; i < x.size; ++i) visit(x.column(i), double{x.values[i]});
}

/// w·x, where weight j is w[j * spacing].
template <class Row, class Weight>
double plain_dot(const Row& x, const Weight* w, std::size_t spacing = 1) {
    double sum = 0;
    in_column_order(x,
                    [&](std::size_t column, double value) { sum += w[column * spacing] * value; });
    if (!std::isfinite(sum)) throw NotFinite();
    return sum;
}

template <class Row>
double plain_squared_norm(const Row& x) {
    double sum = 0;
    in_column_order(x, [&](std::size_t /*column*/, double value) { sum += value * value; });
    return sum;
}

}  // namespace rosenblatt
