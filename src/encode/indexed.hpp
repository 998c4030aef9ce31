#pragma once

// LIBSVM and IDX files, whose features have numbers and no names. The encoder takes a dataset that
// has its labels already, and passes over its rows of weight 0.

#include <functional>

#include "encode/dataset.hpp"
#include "io/source.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

/// Sets the rows and the format of each piece's dataset, and frees LIBSVM data as it goes.
using IndexedEncoder = std::function<void(Source& piece, const Workers& workers, Dataset& dataset)>;
IndexedEncoder indexed_encoder(IndexedSchema schema, Precision precision);

}  // namespace rosenblatt
