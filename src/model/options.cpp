#include "rosenblatt/options.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

struct Defaults {
    Order order;
    double margin;
    Multiclass multiclass;
};

/// In the order of Algorithm.
constexpr std::array defaults = {
    Defaults{Order::shuffle, 1, Multiclass::joint},
    Defaults{Order::cyclic, 0, Multiclass::ovr},
};

void require_not_negative(std::string_view what, double value) {
    if (!std::isfinite(value) || value < 0) {
        throw OptionError(
            fmt::format("{} must be a finite number, 0 or more; got {}", what, value));
    }
}

}  // namespace

Options resolve(Options options) {
    const Defaults& usual = defaults.at(static_cast<std::size_t>(options.algorithm));
    options.order = options.order.value_or(usual.order);
    options.margin = options.margin.value_or(usual.margin);
    options.multiclass = options.multiclass.value_or(usual.multiclass);

    if (!std::isfinite(options.rate) || options.rate <= 0) {
        throw OptionError(
            fmt::format("the rate must be a finite number above 0; got {}", options.rate));
    }
    require_not_negative("the margin", *options.margin);
    require_not_negative("the L1 penalty", options.penalty.l1);
    require_not_negative("the L2 penalty", options.penalty.l2);
    for (const double weight : options.class_weights)
        require_not_negative("a class weight", weight);
    if (options.balance_classes && !options.class_weights.empty()) {
        throw OptionError("give class weights or balance the classes, not both");
    }
    if (options.penalty.applies() &&
        (options.algorithm != Algorithm::primal || options.multiclass != Multiclass::ovr)) {
        throw OptionError("a penalty needs the primal algorithm and one-vs-rest classes");
    }
    if (options.plateau) {
        require_not_negative("the tolerance", options.plateau->tolerance);
        if (options.plateau->patience == 0) throw OptionError("the patience must be 1 or more");
    }
    return options;
}

}  // namespace rosenblatt
