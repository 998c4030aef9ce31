#pragma once

// Whole jobs on files: what the command line does.

#include <optional>
#include <string>
#include <vector>

#include "rosenblatt/data_options.hpp"
#include "rosenblatt/explanation.hpp"
#include "rosenblatt/model.hpp"
#include "rosenblatt/pictures.hpp"
#include "rosenblatt/progress.hpp"
#include "rosenblatt/results.hpp"
#include "rosenblatt/separability.hpp"

namespace rosenblatt {

/// What to give beside the labels.
struct Wanted {
    bool scores = false;
    bool probabilities = false;
    bool explanations = false;
    /// For two classes: predict the second only if its probability is above this.
    std::optional<double> threshold = {};
    /// Columns to carry through.
    std::vector<std::string> keep = {};
};

/// Each part is in the order of the data rows, and empty if it wasn't wanted.
struct Predictions {
    Reading reading;
    /// They index the model's class names.
    std::vector<Label> labels;
    /// For each row, one for each plane.
    std::vector<double> scores = {};
    /// For each row, one for each class.
    std::vector<double> probabilities = {};
    std::vector<Explanation> explanations = {};
    /// Each has its name, and then its text in each row.
    std::vector<std::vector<std::string>> kept = {};
    /// The one of the reading's notes that tells of values that training didn't meet, if any.
    std::string unseen_note = {};
};

/// How `train` goes about it.
struct Course {
    Draw draw = Draw::nothing;
    /// Keeps the rows in a temporary file and not in memory. For `averaged` and `primal`.
    bool stream = false;
    /// Goes on from this model, with its schema and classes. The options must have its algorithm.
    const Model* resume = nullptr;
};

/// Reads a file, learns its schema and trains a model.
Training train(const DataFile& file, const DataOptions& data = {}, const Options& options = {},
               const ProgressCallback& progress = {}, const Course& course = {});

/// Columns are matched by name or, without a header, by position.
Predictions predict(const Model& model, const DataFile& file, const DataOptions& data = {},
                    const Wanted& wanted = {}, unsigned threads = 0,
                    const ProgressCallback& progress = {});

/// The same in bounded memory: `take` gets the answers for each run of rows as soon as it is read.
Reading predict_in_pieces(const Model& model, const DataFile& file,
                          const std::function<void(Predictions)>& take,
                          const DataOptions& data = {}, const Wanted& wanted = {},
                          unsigned threads = 0, const ProgressCallback& progress = {});

/// It takes bounded memory, unless it draws.
Evaluation evaluate(const Model& model, const DataFile& file, const DataOptions& data = {},
                    std::optional<double> threshold = {}, unsigned threads = 0,
                    const ProgressCallback& progress = {}, Draw draw = Draw::nothing);

/// Stratified, and decided by the options' seed.
CrossValidation cross_validate(const DataFile& file, std::size_t folds = 5,
                               const DataOptions& data = {}, const Options& options = {},
                               const ProgressCallback& progress = {}, Draw draw = Draw::nothing);

/// Reads a file without scaling it, and answers all_questions.
Separation separate(const DataFile& file, const DataOptions& data = {},
                    const SeparabilityOptions& options = {}, const ProgressCallback& progress = {},
                    Draw draw = Draw::nothing);

/// The question for rows that all have this label, as Label 0. They go on the negative side if the
/// label is false or a number up to 0, and otherwise on the positive.
Question only_class(std::string_view label);

/// Throws unless each output can be written, and is neither an input nor another output. Call it
/// before long work.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

/// An existing file is replaced only once the new one is complete. "-" is standard output.
void write_file(const std::string& path, std::string_view content);

/// Predicts in pieces, and writes CSV with the column `prediction`, to a file or, for "-", to
/// standard output.
Reading write_predictions(const Model& model, const DataFile& file, const std::string& path,
                          const DataOptions& data = {}, const Wanted& wanted = {},
                          unsigned threads = 0, const ProgressCallback& progress = {});

}  // namespace rosenblatt
