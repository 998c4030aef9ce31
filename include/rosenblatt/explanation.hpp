#pragma once

#include <string>
#include <vector>

#include "rosenblatt/model.hpp"

namespace rosenblatt {

/// A table's columns, or the features of a LIBSVM or IDX file.
std::vector<std::string> column_names(const Schema& schema);

struct Effect {
    /// A place among the column_names.
    std::size_t column;
    double size;
};

/// A score as a base and what each column adds to it. For a table, the base is the score of the
/// average training row, and an effect is how far a column moves the score from there.
struct Explanation {
    double base = 0;
    /// Those that push hardest towards the prediction come first.
    std::vector<Effect> effects = {};
};

/// For each of some encoded rows, of the score of its predicted class. The model must be linear.
std::vector<Explanation> explain(const Model& model, const Rows& rows,
                                 std::span<const Label> predictions);

/// The columns of a linear model, by how widely their effects vary over the training rows.
std::vector<Effect> influences(const Model& model);

}  // namespace rosenblatt
