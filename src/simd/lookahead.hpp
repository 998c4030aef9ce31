#pragma once

// Rows in a shuffled order come from all over memory, so each is asked for well before its turn.

#include <algorithm>
#include <cstddef>

#include "simd/row.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

// GCC drops a call to a function that only prefetches, so these are always inlined.

/// Fetches the first cache lines of an array, with no branch on its size unless it is long.
template <class T>
[[gnu::always_inline]] inline void prefetch_start(const T* start, std::size_t count) {
    constexpr std::size_t step = cache_line / sizeof(T);
    constexpr std::size_t usual = 64;
    for (std::size_t i = 0; i <= usual; i += step) __builtin_prefetch(start + std::min(i, count));
    for (std::size_t i = usual + step; i < std::min(count, 8 * usual); i += step)
        __builtin_prefetch(start + i);
}

template <class T>
[[gnu::always_inline]] inline void prefetch_all(const T* start, std::size_t count) {
    for (std::size_t i = 0; i < count; i += cache_line / sizeof(T)) __builtin_prefetch(start + i);
    __builtin_prefetch(start + std::max<std::size_t>(count, 1) - 1);
}

/// A sparse row with null values stands for none.
template <class Row>
[[gnu::always_inline]] inline void prefetch_row(const Row& x) {
    if (Row::is_sparse && x.values == nullptr) return;
    prefetch_start(x.values, x.size);
    if constexpr (Row::is_sparse) prefetch_start(x.indices, x.size);
}

constexpr std::size_t longest_fetch_distance = 24;

/// How many places ahead to fetch a row, for it to arrive in time yet still be in the cache.
template <class Matrix>
std::size_t fetch_distance(const Matrix& matrix) {
    const std::size_t bytes = matrix.values.size_bytes() * (RowOf<Matrix>::is_sparse ? 2 : 1);
    constexpr std::size_t bytes_ahead = std::size_t{13} << 10U;
    return std::clamp<std::size_t>(bytes_ahead * matrix.rows / (bytes + 1), 1,
                                   longest_fetch_distance);
}

/// Asking for a short sparse row costs a tenth of its product, and the CPU sees the next coming.
template <class Matrix>
bool needs_fetching_in_order(const Matrix& matrix) {
    return !RowOf<Matrix>::is_sparse || matrix.values.size() > 48 * matrix.rows;
}

/// A list of row numbers must go on this far past its end, with any valid ones.
constexpr std::size_t lookahead_padding = 2 * longest_fetch_distance + 4;

/// Labelled rows, to be taken in the order of a list of row numbers.
template <class Matrix>
struct Lookahead {
    Matrix matrix;
    const Label* labels;
    /// May be null.
    const double* weights;
    /// Then the kernel fetches the weights for the next row, and rows are fetched here.
    bool kernel_fetches_weights = false;
    bool fetches_sparse_rows = true;
    std::size_t ahead = fetch_distance(matrix);

    [[nodiscard]] std::size_t far() const { return 2 * ahead + 4; }

    /// The row that a kernel should fetch while it works on this place of the list. This also
    /// starts to fetch, for a row further on, what must be at hand before that can be done.
    [[gnu::always_inline]] RowOf<Matrix> upcoming(const std::size_t* place) const {
        if (RowOf<Matrix>::is_sparse && !fetches_sparse_rows) return {};
        const std::size_t row = place[far()];
        __builtin_prefetch(labels + row);
        if (weights != nullptr) __builtin_prefetch(weights + row);
        if constexpr (RowOf<Matrix>::is_sparse) {
            __builtin_prefetch(&matrix.offsets[row]);
            if (!kernel_fetches_weights) return row_at(matrix, place[ahead]);
            prefetch_row(row_at(matrix, place[ahead + 1]));
            return row_at(matrix, place[1]);
        } else {
            // Too few long rows are on their way at once to hide the look-up of their pages.
            // Most such rows end on another page than they start on.
            if (ahead <= 4) {
                const auto x = row_at(matrix, row);
                __builtin_prefetch(x.values);
                __builtin_prefetch(x.values + x.size - 1);
            }
            return row_at(matrix, place[ahead]);
        }
    }
};

}  // namespace rosenblatt
