#pragma once

// LIBSVM and IDX files, whose features have numbers and no names. These take a dataset that has its
// labels already, and pass over its rows of weight 0.

#include <functional>

#include "encode/dataset.hpp"
#include "io/source.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

/// The largest magnitude of each feature in the pieces seen so far.
class Magnitudes {
public:
    void add(const Source& piece, const Dataset& dataset, const Workers& workers);
    [[nodiscard]] IndexedSchema schema(const DataOptions& options, Scale scale) const;

private:
    void add(const LibsvmData& data, const Dataset& dataset, const Workers& workers);
    void add(const IdxArray& data, const Dataset& dataset, const Workers& workers);
    void merge(const std::vector<std::uint32_t>& indices,
               const std::vector<std::vector<double>>& largest);

    std::string name_;
    /// Of an IDX file's rows.
    std::size_t width_ = 0;
    std::size_t highest_index_ = 0;
    /// The features met, in rising order.
    std::vector<std::pair<std::uint32_t, double>> found_;
};

/// Sets the rows and the format of each piece's dataset, and frees LIBSVM data as it goes.
using IndexedEncoder = std::function<void(Source& piece, const Workers& workers, Dataset& dataset)>;
IndexedEncoder indexed_encoder(IndexedSchema schema, Precision precision);

}  // namespace rosenblatt
