#pragma once

#include "rosenblatt/model.hpp"

namespace rosenblatt {

/// These throw an InputError unless the parts agree and every number is finite.
void check(const Model& model);
void check(const TrainingState& state);

}  // namespace rosenblatt
