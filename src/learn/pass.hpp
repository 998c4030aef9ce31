#pragma once

#include <functional>
#include <span>

#include "learn/batch.hpp"
#include "learn/problem.hpp"
#include "learn/weights.hpp"

namespace rosenblatt {

/// Told of each stretch of work, in multiply-adds, and the share of the pass that is done.
using WorkCallback = std::function<void(std::size_t work, double fraction)>;

/// Takes the problems that are still running through the batch once, on as many threads as gain.
/// `on_work` runs on the calling thread, and may throw to end the pass.
template <class T>
void run_pass(Weights<T>& weights, std::span<Problem> problems, const Batch& batch,
              const Options& options, const WorkCallback& on_work);

}  // namespace rosenblatt
