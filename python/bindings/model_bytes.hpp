#pragma once

#include <nanobind/nanobind.h>

#include "rosenblatt/learn.hpp"
#include "rosenblatt/model.hpp"

namespace rosenblatt::python {

/// A model of a plain matrix. Python knows the names, and gives them when it saves.
inline Model unnamed_model(Learnt learnt, const Options& options) {
    Classes classes = {std::vector<std::string>(class_count(plane_count(learnt.predictor)))};
    return {plain_schema(feature_count(learnt.predictor)),
            std::move(classes),
            std::move(learnt.predictor),
            options,
            std::move(learnt.state),
            std::move(learnt.dual)};
}

/// A pickle holds the bytes of a model file, which later releases can open.
inline nanobind::bytes pickled(const Model& model) {
    const std::string bytes = to_bytes(model);
    return nanobind::bytes(bytes.data(), bytes.size());
}

inline Model unpickled(const nanobind::bytes& bytes) {
    return from_bytes({bytes.c_str(), bytes.size()});
}

}  // namespace rosenblatt::python
