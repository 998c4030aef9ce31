#pragma once

#include "encode/column_roles.hpp"
#include "encode/labels.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

/// How to encode a file, once its schema is settled.
struct RowEncoding {
    Precision precision = Precision::float64;
    /// Null if the labels aren't needed.
    const LabelEncoder* labels = nullptr;
    /// Whether the schema came from these very rows, so that advice may be to change it.
    bool training = false;
    /// Takes the place of what the dates, and then the schema, say of their order.
    std::optional<bool> day_first = {};
};

/// The rows are stored dense or sparse, whichever suits the schema.
Dataset encode_table(const Table& table, const TableSchema& schema, const ColumnRoles& roles,
                     const RowEncoding& encoding, const Workers& workers);

}  // namespace rosenblatt
