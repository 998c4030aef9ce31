#include "rosenblatt/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/learners.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/names.hpp"

namespace rosenblatt {
namespace {

static_assert(named("averaged") == Algorithm::averaged && named("primal") == Algorithm::primal &&
              named("dual") == Algorithm::dual && named("pocket") == Algorithm::pocket &&
              named("voted") == Algorithm::voted && named("kernel") == Algorithm::kernel);

constexpr auto learner_names = [] {
    std::array<const char*, learner_table.size()> names = {};
    std::ranges::transform(learner_table, names.begin(), &LearnerDefaults::name);
    return names;
}();

void require_not_negative(std::string_view what, double value) {
    if (!std::isfinite(value) || value < 0) {
        throw OptionError(
            fmt::format("{} must be a finite number, 0 or more; got {}", what, value));
    }
}

void check_start(const Options& options) {
    if ((options.init == Init::given) == options.given_weights.empty()) {
        throw OptionError(
            "a start from given weights needs the weights, and no other start takes any");
    }
    for (const double weight : options.given_weights) {
        if (!std::isfinite(weight)) throw OptionError("the starting weights must be finite");
    }
    if (options.algorithm == Algorithm::kernel && options.init != Init::zeros) {
        throw OptionError("the kernel learner has no weights to set, and always starts from zeros");
    }
}

void check(const Kernel& kernel) {
    if (kernel.gamma && !(std::isfinite(*kernel.gamma) && *kernel.gamma > 0)) {
        throw OptionError(
            fmt::format("gamma must be a finite number above 0; got {}", *kernel.gamma));
    }
    if (kernel.degree == 0) throw OptionError("the degree must be 1 or more");
    if (!std::isfinite(kernel.coef0)) throw OptionError("coef0 must be finite");
}

}  // namespace

std::span<const char* const> choices(Algorithm /*of*/) { return learner_names; }

Options resolve(Options options) {
    const LearnerDefaults& usual = defaults_of(options.algorithm);
    if (usual.updates != 0 && !options.epochs && !options.max_updates)
        options.max_updates = usual.updates;
    options.learn_bias = options.learn_bias.value_or(options.algorithm != Algorithm::kernel ||
                                                     options.kernel.kind != KernelKind::rbf);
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
    if (options.penalty.applies() && options.trace)
        throw OptionError("a trace can't follow a penalty, which changes the weights at every row");
    check_start(options);
    check(options.kernel);
    if (options.plateau) {
        if (options.algorithm == Algorithm::kernel)
            throw OptionError("the kernel learner has no test for a plateau");
        require_not_negative("the tolerance", options.plateau->tolerance);
        if (options.plateau->patience == 0) throw OptionError("the patience must be 1 or more");
    }
    return options;
}

}  // namespace rosenblatt
