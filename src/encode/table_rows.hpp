#pragma once

#include "encode/column_roles.hpp"
#include "encode/labels.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

/// How to encode a file, once its schema is settled.
struct RowEncoding {
    Precision precision = Precision::float64;
    /// Empty if the labels aren't needed.
    std::optional<LabelEncoder> labels = {};
    /// Whether the schema came from these very rows, so that advice may be to change it.
    bool training = false;
    /// Takes the place of what the dates, and then the schema, say of their order.
    std::optional<bool> day_first = {};
};

/// Encodes the pieces of a table, in order. The rows are stored dense or sparse, whichever suits
/// the schema. Each dataset's notes cover the table so far.
using TableEncoder = std::function<Dataset(const Table& piece, const Workers& workers)>;
TableEncoder table_encoder(TableSchema schema, ColumnRoles roles, RowEncoding encoding,
                           const Workers& workers);

}  // namespace rosenblatt
