#include "model/checked_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "rosenblatt/error.hpp"
#include "simd/kernels.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

template <class T>
void check_sizes(const Dense<T>& matrix) {
    if (matrix.values.size() / matrix.columns != matrix.rows ||
        matrix.values.size() % matrix.columns != 0) {
        throw InputError(fmt::format("expected {} × {} values, found {}", matrix.rows,
                                     matrix.columns, matrix.values.size()));
    }
}

template <class T, class Index>
void check_sizes(const Csr<T, Index>& matrix) {
    const auto& offsets = matrix.offsets;
    if (offsets.empty() || offsets.size() - 1 != matrix.rows || offsets.front() < 0 ||
        !std::is_sorted(offsets.begin(), offsets.end()) ||
        static_cast<std::size_t>(offsets.back()) >
            std::min(matrix.values.size(), matrix.indices.size())) {
        throw InputError(
            "a sparse matrix needs one more offset than rows, rising, and within its entries");
    }
}

/// Whether each of a run of rows has rising columns within range: then a column is no higher than
/// the one before it only where a row starts. One long loop is much quicker than one for each row.
template <class T, class Index>
bool are_in_order(const Csr<T, Index>& matrix, std::size_t first, std::size_t last) {
    const Index* columns = matrix.indices.data();
    const auto begin = static_cast<std::size_t>(matrix.offsets[first]);
    const auto end = static_cast<std::size_t>(matrix.offsets[last]);
    Index descents = 0;
    for (std::size_t i = begin + 1; i < end; ++i) descents += columns[i] <= columns[i - 1] ? 1 : 0;
    for (std::size_t row = first; row < last; ++row) {
        const auto x = row_at(matrix, row);
        if (x.size == 0) continue;
        if (x.indices[0] < 0 || x.column(x.size - 1) >= matrix.columns) return false;
        descents -= x.indices != columns + begin && x.indices[0] <= x.indices[-1] ? 1 : 0;
    }
    return descents == 0;
}

/// Checks the columns of a run of rows, and returns whether any of the rows names one twice.
template <class T, class Index>
bool check_columns(const Csr<T, Index>& matrix, std::size_t first, std::size_t last) {
    std::vector<std::uint8_t> seen;
    bool repeats = false;
    constexpr std::size_t run = 32;
    for (std::size_t i = first; i < last; ++i) {
        while (i < last && (i - first) % run == 0 &&
               are_in_order(matrix, i, std::min(last, i + run)))
            i += run;
        if (i >= last) break;
        const auto x = row_at(matrix, i);
        seen.resize(matrix.columns);
        for (std::size_t entry = 0; entry < x.size; ++entry) {
            if (x.column(entry) >= matrix.columns) {
                throw InputError(fmt::format("row {} has an entry in column {}, but there are {}",
                                             i, x.indices[entry], matrix.columns));
            }
            repeats |= std::exchange(seen[x.column(entry)], 1) != 0;
        }
        for (std::size_t entry = 0; entry < x.size; ++entry) seen[x.column(entry)] = 0;
    }
    return repeats;
}

template <class Matrix>
bool has_repeats(const Matrix& matrix, unsigned requested_threads) {
    const unsigned threads = threads_for(matrix.indices.size(), 1U << 18U, requested_threads);
    std::atomic<bool> repeats = false;
    parallel_runs(matrix.rows, threads, [&](std::size_t first, std::size_t last) {
        if (check_columns(matrix, first, last)) repeats = true;
    });
    return repeats;
}

}  // namespace

CheckedRows::CheckedRows(const Rows& rows, std::size_t features, unsigned threads) : view_(rows) {
    if (column_count(rows) != features || features == 0) {
        throw InputError(
            fmt::format("expected rows of {} features, found {}", features, column_count(rows)));
    }
    std::visit(
        [&]<class Matrix>(const Matrix& matrix) {
            check_sizes(matrix);
            if constexpr (RowOf<Matrix>::is_sparse) {
                if (has_repeats(matrix, threads)) merge_repeats(matrix);
            }
        },
        rows);
}

template <class T, class Index>
void CheckedRows::merge_repeats(const Csr<T, Index>& matrix) {
    auto& values = values_.emplace<std::vector<T>>();
    offsets_ = {0};
    for (std::size_t i = 0; i < matrix.rows; ++i) {
        const auto x = row_at(matrix, i);
        std::map<Index, T> sums;
        for (std::size_t entry = 0; entry < x.size; ++entry) {
            sums[x.indices[entry]] += x.values[entry];
        }
        for (const auto& [column, sum] : sums) {
            indices_.push_back(column);
            values.push_back(sum);
        }
        offsets_.push_back(static_cast<std::int64_t>(values.size()));
    }
    view_ = Csr<T, std::int64_t>{values, indices_, offsets_, matrix.rows, matrix.columns};
}

void check_lengths(const Examples& examples) {
    const std::size_t rows = row_count(examples.rows);
    if (examples.labels.size() != rows) {
        throw InputError(fmt::format("found {} labels for {} rows", examples.labels.size(), rows));
    }
    if (!examples.weights.empty() && examples.weights.size() != rows) {
        throw InputError(
            fmt::format("found {} weights for {} rows", examples.weights.size(), rows));
    }
}

std::size_t weighed_rows(const Examples& examples) {
    return examples.labels.size() -
           static_cast<std::size_t>(std::ranges::count(examples.weights, 0));
}

double peak_of(const Rows& rows, unsigned threads) {
    double peak = 0;
    std::mutex merging;
    const auto take_peak = [&]<class T>(std::span<const T> values) {
        parallel_runs(values.size(), threads_for(values.size_bytes(), 1U << 22U, threads),
                      [&](std::size_t first, std::size_t last) {
                          const double found =
                              simd::element_kernels<T>().peak(values.subspan(first, last - first));
                          const std::scoped_lock lock(merging);
                          if (std::isnan(found) || found > peak) peak = found;
                      });
    };
    std::visit([&](const auto& matrix) { take_peak(matrix.values); }, rows);
    return peak;
}

void require_finite(const Rows& rows, std::span<const double> weights) {
    if (!std::isnan(peak_of(rows, 1))) return;
    std::visit(
        [&](const auto& matrix) {
            for (std::size_t i = 0; i < matrix.rows; ++i) {
                if (!weights.empty() && weights[i] == 0) continue;
                const auto x = row_at(matrix, i);
                for (std::size_t entry = 0; entry < x.size; ++entry) {
                    if (std::isfinite(x.values[entry])) continue;
                    throw InputError(fmt::format(
                        "the input contains {} at row {}, column {} (counting from 0)",
                        std::isnan(x.values[entry]) ? "NaN" : "infinity", i, x.column(entry)));
                }
            }
        },
        rows);
}

void explain_not_finite(const Rows& rows, std::span<const double> weights) {
    require_finite(rows, weights);
    throw InputError(
        "the numbers are so large that a score or a weight overflowed; scale the features down");
}

}  // namespace rosenblatt
