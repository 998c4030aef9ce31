#pragma once

#include "learn/batch.hpp"
#include "learn/weights.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt {

/// Runs epochs until each problem has stopped.
template <class T>
Report run_epochs(Weights<T>& weights, const Batch& batch, const Options& options,
                  const ProgressCallback& progress);

/// Makes one pass over rows that are only a part of the data, so a clean pass proves nothing.
template <class T>
Report run_batch(Weights<T>& weights, const Batch& batch, const Options& options,
                 const ProgressCallback& progress);

}  // namespace rosenblatt
