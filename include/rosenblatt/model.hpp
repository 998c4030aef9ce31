#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rosenblatt/options.hpp"
#include "rosenblatt/predictor.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

/// All that a model file holds.
struct Model {
    Schema schema;
    Classes classes;
    /// Works on encoded features.
    Predictor predictor;
    Options options;
    std::optional<TrainingState> state = {};
    std::optional<DualForm> dual = {};
    /// Text that a front end keeps with the model, such as an estimator's parameters.
    std::string annotation = {};
    /// Turns scores into probabilities.
    std::optional<double> temperature = {};
    /// Of a table's encoded features over the training rows, for explanations.
    std::vector<double> feature_means = {};
    std::vector<double> feature_variances = {};
};

/// A linear predictor with the schema's centring and scaling folded in, for values as the file has
/// them. Throws InputError for any other.
LinearModel in_file_units(const Model& model);

/// The same, for a matrix that holds the file's features: a LIBSVM or IDX file's nth is column n.
/// Where the schema changes nothing, this is the predictor itself.
LinearModel in_matrix_columns(const Model& model);

/// The width of such a matrix.
std::size_t matrix_columns(const Schema& schema);

/// Predicts for such a matrix, with a model of any kind. `scores` may be empty.
void predict(const Model& model, const Rows& rows, std::span<Label> labels,
             std::span<double> scores = {}, unsigned threads = 0);

/// Writes a temporary file and renames it, so a failure leaves an existing file as it was.
/// The same model always gives the same bytes.
void save(const Model& model, const std::filesystem::path& path);

/// Refuses a file that is damaged or of a newer format. Loading runs no code.
Model load(const std::filesystem::path& path);

/// The same, for the bytes of a model file in memory.
std::string to_bytes(const Model& model);
Model from_bytes(std::string_view bytes);

}  // namespace rosenblatt
