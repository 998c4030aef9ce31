#pragma once

#include <functional>

#include "encode/dataset.hpp"
#include "io/source.hpp"
#include "rosenblatt/model.hpp"

namespace rosenblatt {

struct TrainingData {
    Schema schema;
    Classes classes;
    Dataset dataset;
    /// If asked for: encodes all the rows again, by a schema learnt from the chosen ones alone.
    /// Threads may call it at once, for as long as the source lives.
    std::function<Dataset(RowChoice chosen, Schema& schema, const Workers& workers)> encode_fold =
        {};
};

/// Learns a source's schema and classes, and encodes it.
TrainingData encode_training_data(Source& source, const DataOptions& options, const Needs& needs,
                                  const Workers& workers);

/// Opens a file that a model is to score.
Source open_new_data(const DataFile& file, const Schema& schema, const Workers& workers);

/// Encodes a source by a model's schema. Labels are read only if `classes` isn't null.
Dataset encode_new_data(Source& source, const DataOptions& options, const Schema& schema,
                        const Classes* classes, Precision precision, const Workers& workers);

/// Some of a table's columns: each has its name, and then its text in each row.
std::vector<std::vector<std::string>> keep_columns(const Source& source,
                                                   const std::vector<std::string>& given);

}  // namespace rosenblatt
