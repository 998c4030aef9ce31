#pragma once

#include "learn/run.hpp"
#include "learn/shortlist.hpp"
#include "learn/weights.hpp"

namespace rosenblatt {

/// Takes the problems that are still running through the rows once, on as many threads as gain.
/// The weights' sums may need the rows until they are settled.
template <class T>
void run_pass(Weights<T>& weights, Run& run, Shortlist<T>* shortlist = nullptr);

}  // namespace rosenblatt
