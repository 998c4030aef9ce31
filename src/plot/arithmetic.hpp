#pragma once

#include <string>
#include <vector>

#include "plot/history.hpp"
#include "plot/view.hpp"

namespace rosenblatt::plot {

/// An update worked out line by line, as on a blackboard, in the learner's units.
std::vector<std::string> arithmetic_of(const Moment& moment, const Subject& subject,
                                       const Options& options, int digits);

std::vector<std::string> starting_weights(const History& history, const Subject& subject);

}  // namespace rosenblatt::plot
