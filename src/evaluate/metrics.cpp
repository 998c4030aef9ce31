#include "evaluate/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

namespace {

void score_classes(const Dataset& dataset, std::span<const Label> predictions, std::size_t known,
                   Evaluation& result) {
    std::vector<double> predicted(result.classes.size());
    std::vector<double> right(result.classes.size());
    if (known <= 1000)
        result.confusion.assign(known + (result.classes.size() > known ? 1 : 0),
                                std::vector<std::size_t>(known));
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (!dataset.weights.empty() && dataset.weights[row] == 0) continue;
        const auto truth = static_cast<std::size_t>(dataset.labels[row]);
        const auto guess = static_cast<std::size_t>(predictions[row]);
        ++predicted[guess];
        right[guess] += truth == guess ? 1 : 0;
        if (!result.confusion.empty()) ++result.confusion[truth][guess];
    }
    const auto share = [](double part, double whole) { return whole == 0 ? 0 : part / whole; };
    for (std::size_t k = 0; k < known; ++k) {
        const auto rows = static_cast<double>(result.rows_per_class[k]);
        result.scores.push_back({share(right[k], predicted[k]), share(right[k], rows),
                                 share(2 * right[k], rows + predicted[k])});
    }
}

}  // namespace

std::optional<double> area_under_curve(std::span<const double> scores,
                                       std::span<const Label> labels,
                                       std::span<const double> weights) {
    std::array<std::vector<double>, 2> sides;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        if (labels[row] < 2 && (weights.empty() || weights[row] != 0))
            sides[static_cast<std::size_t>(labels[row])].push_back(scores[row]);
    }
    if (sides[0].empty() || sides[1].empty()) return std::nullopt;
    for (auto& side : sides) std::sort(side.begin(), side.end());
    double halves = 0;
    std::size_t below = 0;
    std::size_t up_to = 0;
    for (const double score : sides[1]) {
        while (below < sides[0].size() && sides[0][below] < score) ++below;
        while (up_to < sides[0].size() && sides[0][up_to] <= score) ++up_to;
        halves += static_cast<double>(below + up_to);
    }
    return halves / 2 / static_cast<double>(sides[0].size()) / static_cast<double>(sides[1].size());
}

Evaluation measure(const Dataset& dataset, std::span<const Label> predictions,
                   const Classes& classes) {
    Evaluation result = {.reading = {dataset.format, 0, dataset.notes}, .classes = classes.names};
    std::vector<std::size_t>& counts = result.rows_per_class;
    counts.resize(classes.names.size() + 1);
    std::size_t correct = 0;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (!dataset.weights.empty() && dataset.weights[row] == 0) continue;
        ++result.reading.rows;
        ++counts[static_cast<std::size_t>(dataset.labels[row])];
        correct += dataset.labels[row] == predictions[row] ? 1U : 0U;
    }
    const std::size_t unknown = counts.back();
    counts.pop_back();
    for (const auto& [name, count] :
         std::map(dataset.unknown_labels.begin(), dataset.unknown_labels.end())) {
        result.classes.push_back(name);
        counts.push_back(count);
    }
    const auto strangers = std::span(result.classes).subspan(classes.names.size());
    if (unknown == result.reading.rows) {
        throw InputError(fmt::format("no row has a label that the model knows, which are {}{}",
                                     some_of(classes.names),
                                     unknown == 0 ? "" : "; found " + some_of(strangers)));
    }
    if (unknown > 0) {
        result.reading.notes.push_back(
            fmt::format("counted {} as wrong, since the model never saw the label {}",
                        counted(unknown, "row"), some_of(strangers, 4)));
    }
    const auto commonest = std::max_element(counts.begin(), counts.end());
    const auto rows = static_cast<double>(result.reading.rows);
    result.commonest_class = static_cast<std::size_t>(commonest - counts.begin());
    result.accuracy = static_cast<double>(correct) / rows;
    result.baseline_accuracy = static_cast<double>(*commonest) / rows;
    score_classes(dataset, predictions, classes.names.size(), result);
    return result;
}

}  // namespace rosenblatt
