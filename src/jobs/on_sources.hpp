#pragma once

// The jobs on a source that is already open, which may be a data frame.

#include "encode/encode.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

Needs needs_of(const DataOptions& data, const Options& options);

/// The user's starting weights are in the file's units, and the learner's are in the encoded ones.
Options with_encoded_start(Options options, const Schema& schema, std::size_t classes);

/// New rows are rounded as the training rows were.
Precision precision_of(const Model& model);

/// Gives the model the means and variances of these rows, which explanations rest on.
void keep_spread(Model& model, const Examples& examples);

Training train(TrainingData read, const Options& options, const ProgressCallback& progress,
               Draw draw);

Training train(Source& source, const DataOptions& data, const Options& options,
               const ProgressCallback& progress, Draw draw = Draw::nothing);

Predictions predict(const Model& model, Source& source, const DataOptions& data,
                    const Wanted& wanted, const Workers& workers);

}  // namespace rosenblatt
