#pragma once

#include <functional>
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
    /// The cells that aren't numbers, missing ones included; or for free text, its words.
    TextMap words;
    /// The cells whose texts were so rare that they were dropped from those, to save memory.
    std::size_t forgotten = 0;
    /// The numbers of the first rows, in no order, for a column that may be an identifier.
    std::vector<double> values;
    bool is_candidate = false;
    DecimalMark mark = DecimalMark::point;
};

/// What a pass over the rows that take part in training has found.
struct Profile {
    std::size_t rows = 0;
    /// One for each of the roles' features.
    std::vector<ColumnProfile> columns;
    /// Of all the rows whose weight isn't 0.
    TextMap labels;
    /// About how much memory the columns' words take.
    std::size_t bytes = 0;
    /// False if rows may have been left unread.
    bool is_whole = true;
};

/// What to gather from a column.
enum class Collect : std::uint8_t {
    cells,      ///< the moments of its numbers, and the counts of its other cells
    candidate,  ///< those, and every number
    spellings,  ///< the counts of all its cells
    words,      ///< the counts of the words in its cells
};

/// Rows without a label are passed over and, if there is an encoder, so are those that it doesn't
/// want.
struct ProfilePlan {
    const ColumnRoles& roles;
    const std::vector<Collect>& collect;
    const LabelEncoder* encoder = nullptr;
    RowChoice chosen = {};
    /// Fewer for a sample.
    std::size_t most_blocks = SIZE_MAX;
};

/// Goes through a table's pieces in order, as long as `visit` returns true.
using Tables = std::function<void(const std::function<bool(const Table&)>& visit)>;

/// It takes bounded memory, and doesn't depend on the threads or on the pieces.
Profile profile_table(const Tables& tables, const ProfilePlan& plan, const Workers& workers);

/// A row's weight, or 1 if there is no such column.
double weight_in(const Table& table, const ColumnRoles& roles, std::size_t row,
                 std::span<const Cell> cells);

}  // namespace rosenblatt
