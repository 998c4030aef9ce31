#pragma once

// What the jobs find out, for a front end to print or a report to show.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rosenblatt/model.hpp"
#include "rosenblatt/progress.hpp"
#include "rosenblatt/separability.hpp"

namespace rosenblatt {

/// A result only carries it, for the functions of pictures.hpp.
struct Figure;

/// Null if none was asked for. It doesn't refer to the rows.
using Picture = std::shared_ptr<const Figure>;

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

}  // namespace rosenblatt
