#pragma once

#include "rosenblatt/error.hpp"
#include "rosenblatt/model.hpp"

namespace rosenblatt {

/// Throws InputError unless the model is linear.
inline const LinearModel& planes_of(const Model& model) {
    if (const auto* linear = std::get_if<LinearModel>(&model.predictor)) return *linear;
    throw InputError(
        "only a linear model has a weight for each column, and this is a kernel or voted model");
}

}  // namespace rosenblatt
