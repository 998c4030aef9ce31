#pragma once

// The schema of a LIBSVM or IDX file. Rows of weight 0 have no part in it.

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

}  // namespace rosenblatt
