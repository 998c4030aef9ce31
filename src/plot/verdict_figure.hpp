#pragma once

#include "plot/view.hpp"
#include "rosenblatt/pictures.hpp"
#include "rosenblatt/separability.hpp"

namespace rosenblatt::plot {

/// The two sides' hulls, with the margin between them or the witness that they overlap. Of several
/// questions, the hardest pairs of classes get a panel each. The rows must be unscaled.
Picture draw_verdicts(const Subject& subject, const std::vector<Verdict>& verdicts);

}  // namespace rosenblatt::plot
