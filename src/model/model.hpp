#pragma once

#include <vector>

#include "rosenblatt/model.hpp"

namespace rosenblatt {

/// These throw an InputError unless the parts agree and every number is finite.
void check(const Model& model);
void check(const TrainingState& state);

/// A feature is (value − center) / scale.
struct FeatureScale {
    double center;
    double scale;
};

std::vector<FeatureScale> feature_scales(const Schema& schema);

}  // namespace rosenblatt
