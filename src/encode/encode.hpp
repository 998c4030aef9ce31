#pragma once

#include "encode/dataset.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/model.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

struct TrainingData {
    Schema schema;
    Classes classes;
    Dataset dataset;
};

/// Reads a file, learns its schema and classes, and encodes it.
TrainingData read_training_data(const DataFile& file, const DataOptions& options,
                                const Needs& needs, const Workers& workers);

/// Reads a file and encodes it by a model's schema. Labels are read only if `classes` isn't null.
Dataset read_new_data(const DataFile& file, const DataOptions& options, const Schema& schema,
                      const Classes* classes, Precision precision, const Workers& workers);

}  // namespace rosenblatt
