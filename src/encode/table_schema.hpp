#pragma once

#include "encode/column_roles.hpp"
#include "encode/dataset.hpp"
#include "encode/profile.hpp"
#include "rosenblatt/schema.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

struct LearntSchema {
    TableSchema schema;
    Classes classes;
    /// Its features are the schema's columns.
    ColumnRoles roles;
    std::vector<std::string> notes;
};

/// Decides from the training rows what each column is, and how to scale it.
/// `top` is of the first of the tables.
LearntSchema learn_table_schema(const TableOutline& top, ColumnRoles roles, const Tables& tables,
                                const DataOptions& options, const Needs& needs,
                                const Workers& workers);

/// The same columns, with their scaling, categories and words learnt again from the chosen rows
/// alone.
LearntSchema relearn_table_schema(const Table& table, const LearntSchema& whole, RowChoice chosen,
                                  Scale scale, const Workers& workers);

}  // namespace rosenblatt
