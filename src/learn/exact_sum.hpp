#pragma once

#include <span>

#include "rosenblatt/linear_model.hpp"

namespace rosenblatt {

/// Throws unless they have as many planes and features.
void require_alike(const LinearModel& one, const LinearModel& other);

/// The exact sum, rounded once, and so the same for any order of the terms.
double rounded_sum(std::span<const double> terms);

}  // namespace rosenblatt
