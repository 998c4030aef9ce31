#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace rosenblatt {

enum class ColumnKind : std::uint8_t {
    number,    ///< one feature, (value − center) / scale
    category,  ///< a 0/1 feature for each category; a missing or unseen value sets none
    date,      ///< like a number, in days since 1970
    text,      ///< a feature for each word: 1/√(the cell's distinct known words) if it is there
};

/// How one column of a table becomes features.
struct Column {
    std::string name;
    /// Where it stood in the training file, from 0.
    std::size_t position = 0;
    ColumnKind kind = ColumnKind::number;
    double center = 0;
    double scale = 1;
    /// What stands in for a missing number. Without it, a missing number is an error.
    std::optional<double> fill = {};
    /// Or the words, for text.
    std::vector<std::string> categories = {};
    /// For dates such as 03/04/2025, if the training data showed their order.
    std::optional<bool> day_first = {};
    /// What follows the numbers, if they are written like 12 kg.
    std::string unit = {};

    [[nodiscard]] bool is_numeric() const {
        return kind == ColumnKind::number || kind == ColumnKind::date;
    }
    [[nodiscard]] std::size_t features() const { return is_numeric() ? 1 : categories.size(); }
};

/// The features of a CSV file or a data frame.
struct TableSchema {
    std::vector<Column> columns;
    /// Whether the names came from a header. If not, new data is matched by position.
    bool named = false;
    /// The training file's number of columns, used or not.
    std::size_t width = 0;
    std::optional<std::size_t> label_position = {};
    std::string label_name = {};
    /// The column of row weights, if there was one.
    std::string weight_name = {};
};

/// The features of a LIBSVM file, an IDX file or a plain matrix, which have numbers and no names.
struct IndexedSchema {
    /// In rising order. The columns of a matrix or an IDX file count from 1.
    std::vector<std::uint32_t> indices;
    /// What each is divided by, or 0 for one that training never saw.
    std::vector<double> divisors;
    /// The length of an IDX file's or a matrix's rows, or 0 for LIBSVM.
    std::size_t width = 0;

    /// Where a feature lies in a matrix, from 0, and how wide that matrix is.
    [[nodiscard]] std::size_t column_of(std::size_t feature) const {
        return indices[feature] - (indices.front() == 0 ? 0 : 1);
    }
    [[nodiscard]] std::size_t columns() const {
        return width != 0 ? width : column_of(indices.size() - 1) + 1;
    }
};

/// How a file's values become the features that the predictor sees.
using Schema = std::variant<TableSchema, IndexedSchema>;

struct Classes {
    /// The name of each Label, as the training data spelt it.
    std::vector<std::string> names;
    /// The labels that class 0 stands for, when class 1 was set against all the others.
    std::vector<std::string> rest = {};
    /// The labels whose rows were left out of training, and are left out of evaluation.
    std::vector<std::string> left_out = {};
};

/// The schema that takes the columns of a matrix as they are. `names` may be empty.
Schema plain_schema(std::size_t features, const std::vector<std::string>& names = {});

std::size_t feature_count(const Schema& schema);

/// A category's or a word's feature is named `column=value`.
std::vector<std::string> feature_names(const Schema& schema);

}  // namespace rosenblatt
