#pragma once

// What a column is, told from its profile.

#include <optional>
#include <string>

#include "encode/profile.hpp"

namespace rosenblatt {

struct ColumnType {
    ColumnKind kind;
    /// Of numbers that are written with one.
    std::string unit = {};
};

/// For a column that was read as Collect::cells or Collect::candidate.
ColumnType type_of(const ColumnProfile& found);

/// Whether the column's name, or its lack of one, suggests an identifier.
bool is_named_like_identifier(const TableOutline& table, std::size_t column);

/// Why the column is of no use, if it isn't. Identifiers count only if `may_be_identifier`.
std::optional<std::string> why_useless(ColumnKind kind, ColumnProfile& found,
                                       bool may_be_identifier);

/// Fills in the scaling, the categories or the words of a column whose kind is set.
void describe(Column& column, const ColumnProfile& found, std::size_t rows, Scale scale);

}  // namespace rosenblatt
