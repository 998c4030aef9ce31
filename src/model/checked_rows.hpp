#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "rosenblatt/rows.hpp"

namespace rosenblatt {

/// The caller's rows, once they are known to be safe to index and to name no column twice in a row.
/// Only a matrix that does name one twice is copied. The values are not looked at.
class CheckedRows {
public:
    CheckedRows(const Rows& rows, std::size_t features, unsigned threads);
    CheckedRows(const CheckedRows&) = delete;
    CheckedRows& operator=(const CheckedRows&) = delete;
    CheckedRows(CheckedRows&&) = default;
    CheckedRows& operator=(CheckedRows&&) = default;

    [[nodiscard]] const Rows& view() const { return view_; }

private:
    template <class T, class Index>
    void merge_repeats(const Csr<T, Index>& matrix);

    Rows view_;
    std::variant<std::vector<float>, std::vector<double>> values_;
    std::vector<std::int64_t> indices_;
    std::vector<std::int64_t> offsets_;
};

/// Throws unless there is a label for each row, and a weight for each or for none.
void check_lengths(const Examples& examples);

/// The largest magnitude, or NaN if a value isn't finite.
double peak_of(const Rows& rows, unsigned threads);

/// Throws an InputError that names the first NaN or infinity in a row whose weight isn't 0.
void require_finite(const Rows& rows, std::span<const double> weights = {});

/// Turns NotFinite into an InputError: either a value is to blame, or the arithmetic overflowed.
[[noreturn]] void explain_not_finite(const Rows& rows, std::span<const double> weights = {});

/// How many rows have a weight other than 0.
std::size_t weighed_rows(const Examples& examples);

}  // namespace rosenblatt
