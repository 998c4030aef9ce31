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
#include "rosenblatt/separability.hpp"

namespace rosenblatt {

/// What was read from a file.
struct Reading {
    /// Such as "CSV, separated by commas, with a header".
    std::string format;
    /// The rows that were used.
    std::size_t rows = 0;
    /// What the user should know: rows and columns left out, missing and unseen values.
    std::vector<std::string> notes = {};
};

/// Each is 0 where it would be 0 / 0.
struct ClassScores {
    double precision;
    double recall;
    double f1;
};

struct Evaluation {
    Reading reading;
    double accuracy = 0;
    /// The accuracy of always answering the commonest class of these rows.
    double baseline_accuracy = 0;
    /// The model's classes, then any others in the file.
    std::vector<std::string> classes = {};
    std::vector<std::size_t> rows_per_class = {};
    std::size_t commonest_class = 0;
    std::vector<ClassScores> scores = {};
    /// For each true class, how often each of the model's classes was predicted. Labels that the
    /// model doesn't know share a last row. Empty past 1,000 classes.
    std::vector<std::vector<std::size_t>> confusion = {};
    /// The area under the ROC curve, for two classes.
    std::optional<double> auc = {};
    /// Of the model and these rows, if one was asked for.
    Picture picture = {};
};

/// What a check of separability says of a run of `primal` or `dual`.
struct Diagnosis {
    /// Empty if a check with a budget like the run's couldn't tell.
    std::optional<bool> separable;
    /// The most updates that can be needed, where Novikoff's theorem applies.
    std::optional<double> mistake_bound = {};
    /// Of more than two classes, those that can't be separated from the rest.
    std::vector<Label> inseparable_classes = {};
};

struct Training {
    Model model;
    Report report;
    /// Of the model on the rows that it learnt from.
    Evaluation evaluation;
    std::optional<Diagnosis> diagnosis = {};
};

struct CrossValidation {
    /// Of the whole file. Each fold learns its own scaling, categories and words.
    Schema schema;
    /// Of each row's prediction by the model that didn't see it.
    Evaluation evaluation;
    std::vector<double> fold_accuracies;
    /// If a picture was asked for: a training on all the rows, which is what it shows.
    std::optional<Training> whole = {};
};

struct Separation {
    Reading reading;
    Schema schema;
    /// There may be only one.
    Classes classes;
    std::vector<Verdict> verdicts;
    /// Their planes, if every class can be separated from the rest.
    std::optional<Model> model = {};
    Picture picture = {};
};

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

/// One HTML page that needs no other file. The job must have drawn its picture. `path` names the
/// data, and the confusion matrix is that of the test if there is one.
std::string report_page(const std::string& path, const Training& training,
                        const std::optional<Evaluation>& test = {});
std::string report_page(const std::string& path, const CrossValidation& result);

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
