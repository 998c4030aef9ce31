#include "learn/start.hpp"

#include <fmt/core.h>

#include "learn/random.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

std::optional<LinearModel> starting_planes(const Options& options, std::size_t features,
                                           std::size_t planes) {
    if (options.init == Init::zeros) return std::nullopt;
    const std::vector<double>& given = options.given_weights;
    if (options.init == Init::given && given.size() != features + 1 &&
        given.size() != planes * (features + 1)) {
        throw OptionError(fmt::format(
            "the starting weights must be {} and the bias{}; got {}", counted(features, "weight"),
            planes == 1 ? "" : ", once or for each class", counted(given.size(), "number")));
    }
    // The epochs have the streams from 0 up.
    Random random(options.seed, UINT64_MAX);
    std::size_t taken = 0;
    const auto next = [&](double for_ones) {
        if (options.init == Init::given) return given[taken++ % given.size()];
        return options.init == Init::ones ? for_ones : 0.01 * random.normal();
    };
    std::vector<double> weights;
    std::vector<double> bias;
    for (std::size_t k = 0; k < planes; ++k) {
        for (std::size_t j = 0; j < features; ++j) weights.push_back(next(1));
        bias.push_back(next(0));
        if (options.init == Init::random && !options.learn_bias.value()) bias.back() = 0;
    }
    return LinearModel{std::move(weights), std::move(bias)};
}

void check_shape(std::size_t features, std::size_t classes) {
    if (classes < 2)
        throw InputError(fmt::format("training needs at least two classes; got {} class", classes));
    if (features == 0) throw InputError("training needs at least one feature");
    if (features >= most_weights / plane_count(classes)) {
        throw InputError(fmt::format("{} and {} need {} weights or more, which is the limit",
                                     counted(features, "feature"),
                                     counted(classes, "class", "classes"), grouped(most_weights)));
    }
}

}  // namespace rosenblatt
