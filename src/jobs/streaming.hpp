#pragma once

#include "io/text_pieces.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

/// In bytes. The memory that streaming takes follows from these.
struct StreamSizes {
    std::size_t piece = Portion::usual_size;
    std::size_t chunk = std::size_t{1} << 14U;
    std::size_t batch = std::size_t{1} << 25U;
};

/// `train`, in bounded memory.
Training train_streaming(const DataFile& file, const DataOptions& data, const Options& options,
                         const ProgressCallback& progress, const Course& course,
                         StreamSizes sizes = {});

}  // namespace rosenblatt
