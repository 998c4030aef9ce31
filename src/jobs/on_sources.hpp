#pragma once

// The jobs on a source that is already open, which may be a data frame.

#include "encode/encode.hpp"
#include "learn/spread.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

Needs needs_of(const DataOptions& data, const Options& options);

/// The user's starting weights are in the file's units, and the learner's are in the encoded ones.
Options with_encoded_start(Options options, const Schema& schema, std::size_t classes);

/// Gives the model the means and variances of these rows, which explanations rest on.
void keep_spread(Model& model, const Examples& examples);
void keep_spread(Model& model, Spread spread);

/// New rows are rounded as the training rows were.
inline Encoder new_data_encoder(const Model& model, const DataOptions& data, Beside beside) {
    const Precision precision =
        is_single(model.predictor) ? Precision::float32 : Precision::float64;
    return new_data_encoder(ModelInputs{model.schema, model.classes, precision}, data, beside);
}

/// The model's own encoding, for rows whose labels it must all know.
Encoding encoding_to_resume(const Model& model, const DataOptions& data);

/// What the model to resume, if there is one, tells the reader of a file.
CsvHints hints_from(const Course& course);

/// Whether a resumed model, now in this state after training on so many rows, must keep its old
/// temperature for want of a way to fit a new one.
bool keeps_temperature(const TrainingState& state, const Report& report, std::size_t rows,
                       std::size_t features);

Training train(TrainingData read, const Options& options, const ProgressCallback& progress,
               const Course& course);

Training train(Source& source, const DataOptions& data, const Options& options,
               const ProgressCallback& progress, const Course& course = {});

Predictions predict(const Model& model, Source& source, const DataOptions& data,
                    const Wanted& wanted, const Workers& workers);

}  // namespace rosenblatt
