#pragma once

#include <optional>
#include <vector>

#include "io/csv_header.hpp"
#include "io/table.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

/// What the columns of a table are used for.
struct ColumnRoles {
    std::vector<std::size_t> features;
    std::optional<std::size_t> label = {};
    std::optional<std::size_t> weight = {};
};

/// The columns that the user has given, by name or by number from 1.
std::vector<std::size_t> find_columns(const TableOutline& table,
                                      const std::vector<std::string>& given);

/// For training.
ColumnRoles choose_roles(const TableOutline& table, const DataOptions& options);

/// For new data: finds each of the schema's columns, and the label if it is needed.
ColumnRoles match_roles(const TableOutline& table, const TableSchema& schema,
                        const DataOptions& options, bool needs_label);

/// Lets the reader tell a header by the schema's names.
CsvHints hints_from(const TableSchema& schema);

}  // namespace rosenblatt
