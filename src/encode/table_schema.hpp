#pragma once

#include "encode/column_roles.hpp"
#include "encode/dataset.hpp"
#include "rosenblatt/model.hpp"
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
LearntSchema learn_table_schema(const Table& table, const DataOptions& options, const Needs& needs,
                                const Workers& workers);

}  // namespace rosenblatt
