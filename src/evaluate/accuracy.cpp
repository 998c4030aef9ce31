#include "evaluate/accuracy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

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
    return result;
}

}  // namespace rosenblatt
