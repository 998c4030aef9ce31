#pragma once

#include <optional>

#include "rosenblatt/linear_model.hpp"
#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// The planes that the options say to start from, or nothing for zeros.
std::optional<LinearModel> starting_planes(const Options& options, std::size_t features,
                                           std::size_t planes);

/// Throws unless a model of this shape can be learnt.
void check_shape(std::size_t features, std::size_t classes);

}  // namespace rosenblatt
