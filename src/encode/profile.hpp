#pragma once

#include <limits>
#include <vector>

#include "encode/column_roles.hpp"
#include "encode/labels.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

/// The count, mean, spread and range of some numbers.
struct Moments {
    double count = 0;
    double mean = 0;
    /// Σ(value − mean)².
    double squares = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();

    void merge(const Moments& other);
};

struct ColumnProfile {
    Moments numbers;
    /// The cells that aren't numbers, missing ones included.
    TextMap words;
};

/// What a pass over the rows that take part in training has found.
struct Profile {
    std::size_t rows = 0;
    /// One for each of the roles' features.
    std::vector<ColumnProfile> columns;
    /// Of all the rows whose weight isn't 0.
    TextMap labels;
};

/// `as_words` marks the features whose numbers are to be counted as words. Rows without a label
/// are passed over and, if there is an encoder, so are those that it doesn't want.
Profile profile_table(const Table& table, const ColumnRoles& roles,
                      const std::vector<std::uint8_t>& as_words, const LabelEncoder* encoder,
                      const Workers& workers);

/// A row's weight, or 1 if there is no such column.
double weight_in(const Table& table, const ColumnRoles& roles, std::size_t row,
                 std::span<const Cell> cells);

}  // namespace rosenblatt
