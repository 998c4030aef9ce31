#pragma once

// Pictures of a model that is trained already, on rows that are in memory.

#include "io/source.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

struct Review {
    Model model;
    /// What is known of its training.
    Report report;
    std::span<const Label> labels;
    std::span<const double> weights;
    Draw draw;
    ProgressCallback progress;
};

/// What `train` would have returned for these rows, which are counted from 0. The updates are
/// drawn only if training on them gives this very model.
Training review(Review given, const Rows& matrix);
Training review(Review given, Source& table, const DataOptions& data);

}  // namespace rosenblatt
