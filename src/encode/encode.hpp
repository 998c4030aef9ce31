#pragma once

#include <functional>

#include "encode/dataset.hpp"
#include "io/source.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

/// Encodes the pieces of one file, in order. Each dataset's notes cover the file so far.
using Encoder = std::function<Dataset(Source& piece, const Workers& workers)>;

/// Encodes all the rows of a source, by a schema learnt from the chosen ones alone.
using FoldEncoder =
    std::function<Dataset(RowChoice chosen, Schema& schema, const Workers& workers)>;

struct Encoding {
    Schema schema;
    Classes classes;
    Encoder encode;
    /// For a source in one piece. Threads may call the result at once, while the source lives.
    std::function<FoldEncoder(const Source&)> fold_encoder = {};
};

/// Learns a file's schema and classes. They don't depend on how it is cut into pieces.
Encoding learn_encoding(const Pieces& pieces, const DataOptions& options, const Needs& needs,
                        const Workers& workers);

struct TrainingData {
    Schema schema;
    Classes classes;
    Dataset dataset;
    /// If asked for.
    FoldEncoder encode_fold = {};
};

/// Learns a source's schema and classes, and encodes it.
TrainingData encode_training_data(Source& source, const DataOptions& options, const Needs& needs,
                                  const Workers& workers);

/// What a model's schema tells the reader of a file.
CsvHints hints_from(const Schema& schema);

/// What is read of new data, beside its features.
enum class Beside : std::uint8_t { nothing, labels, labels_and_weights };

/// How a model's training rows were encoded.
struct ModelInputs {
    const Schema& schema;
    const Classes& classes;
    Precision precision;
};

/// For data that a model is to score or to go on learning from. The model must outlive it.
Encoder new_data_encoder(const ModelInputs& model, const DataOptions& options, Beside beside);

/// Some of a table's columns: each has its name, and then its text in each row.
std::vector<std::vector<std::string>> keep_columns(const Source& source,
                                                   const std::vector<std::string>& given);

}  // namespace rosenblatt
