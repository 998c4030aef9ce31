#pragma once

// LIBSVM and IDX files, whose features have numbers and no names. The functions that learn a schema
// take the dataset with its labels already encoded, and pass over its rows of weight 0.

#include "encode/dataset.hpp"
#include "io/idx.hpp"
#include "io/libsvm.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

IndexedSchema learn_indexed_schema(const LibsvmData& data, const Dataset& dataset,
                                   const DataOptions& options, Scale scale, const Workers& workers);
IndexedSchema learn_indexed_schema(const IdxArray& data, const Dataset& dataset,
                                   const DataOptions& options, Scale scale, const Workers& workers);

/// These set the dataset's rows. The first frees the data as it goes.
void encode_indexed(LibsvmData& data, const IndexedSchema& schema, Precision precision,
                    const Workers& workers, Dataset& dataset);
void encode_indexed(const IdxArray& data, const IndexedSchema& schema, Precision precision,
                    const Workers& workers, Dataset& dataset);

}  // namespace rosenblatt
