#pragma once

#include <span>

#include "encode/dataset.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

/// Compares predictions with the dataset's labels. Each row that isn't left out counts once.
Evaluation measure(const Dataset& dataset, std::span<const Label> predictions,
                   const Classes& classes);

/// The chance that a row of class 1 scores above a row of class 0, with a tie counting half.
/// Nothing if either has no rows of a weight above 0.
std::optional<double> area_under_curve(std::span<const double> scores,
                                       std::span<const Label> labels,
                                       std::span<const double> weights);

}  // namespace rosenblatt
