#pragma once

#include <optional>
#include <vector>

#include "plot/regions.hpp"
#include "rosenblatt/options.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt::plot {

/// One update. Its planes are in the learner's units, and a kernel has none.
struct Moment {
    /// From 1.
    std::uint64_t number;
    /// One step, or for a joint update the true class's and its rival's.
    std::vector<Update> steps;
    std::vector<Slope> before;
    std::vector<Slope> after;
};

struct History {
    std::vector<Slope> start;
    /// All the updates, or the first ones and then some at even intervals up to the last.
    /// For a kernel, only the first ones.
    std::vector<Moment> moments;
    std::uint64_t updates;
};

/// Runs the rule again as `report` says it ran, to see its updates. Training itself isn't watched,
/// so it can't be changed by a picture. Nothing for more than two features or with a penalty.
std::optional<History> replay(const Examples& examples, std::size_t classes, const Options& options,
                              const Report& report, const ProgressCallback& progress);

}  // namespace rosenblatt::plot
