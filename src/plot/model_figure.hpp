#pragma once

#include "plot/history.hpp"
#include "plot/view.hpp"
#include "rosenblatt/model.hpp"
#include "rosenblatt/pictures.hpp"

namespace rosenblatt::plot {

/// A model, and what it says of each of a subject's rows.
struct Judge {
    const Model& model;
    std::span<const Label> predictions;
    /// The score above which the second of two classes is predicted.
    double cut_off = 0;
    /// Set if the rows are as a file has them, and the model, which isn't linear, must encode them.
    bool encodes = false;
};

/// The rows, the model's regions and its mistakes and, given a history, how it came to be.
Picture draw_model(const Subject& subject, const Judge& judge,
                   const std::optional<History>& history = {});

}  // namespace rosenblatt::plot
