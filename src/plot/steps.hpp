#pragma once

#include "plot/history.hpp"
#include "plot/scatter.hpp"
#include "rosenblatt/model.hpp"

namespace rosenblatt::plot {

/// Gives the figure a frame for the start and for each update, as far as its size allows.
void add_steps(Figure& figure, const Scatter& scatter, const Model& model, const History& history);

}  // namespace rosenblatt::plot
