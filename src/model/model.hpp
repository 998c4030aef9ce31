#pragma once

#include "rosenblatt/model.hpp"

namespace rosenblatt {

/// These throw an InputError unless the parts agree and every number is finite.
void check(const Model& model);
void check(const TrainingState& state);

/// Quicker than the copy constructor for many weights.
LinearModel copy_of(const LinearView& planes);

/// Whether two sets of planes have the same type and the same bits.
bool are_identical(const LinearView& a, const LinearView& b);

}  // namespace rosenblatt
