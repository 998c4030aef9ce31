#pragma once

#include <span>

#include "encode/dataset.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

/// Compares predictions with the dataset's labels. Each row that isn't left out counts once.
Evaluation measure(const Dataset& dataset, std::span<const Label> predictions,
                   const Classes& classes);

}  // namespace rosenblatt
