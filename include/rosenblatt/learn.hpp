#pragma once

#include <optional>

#include "rosenblatt/options.hpp"
#include "rosenblatt/predictor.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt {

struct Learnt {
    /// A KernelModel from `kernel`, and from `voted` unless the classes were separated.
    Predictor predictor;
    Report report;
    /// From `primal` and `averaged`, which a Trainer can resume.
    std::optional<TrainingState> state = {};
    /// From `dual`.
    std::optional<DualForm> dual = {};
};

/// Trains with any of the algorithms, from start to end.
Learnt learn(const Examples& examples, std::size_t classes, const Options& options = {},
             const ProgressCallback& progress = {});

}  // namespace rosenblatt
