#include "evaluate/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

void AreaUnderCurve::add(std::span<const double> scores, std::span<const Label> labels,
                         std::span<const double> weights) {
    for (std::size_t row = 0; row < labels.size(); ++row) {
        if (labels[row] >= 2 || (!weights.empty() && weights[row] == 0)) continue;
        auto& side = sides_[static_cast<std::size_t>(labels[row])];
        side.emplace_back(scores[row], 1);
        if (side.size() < room_) continue;
        is_coarse_ = true;
        condense();
        room_ = std::max(room_, 2 * side.size());
    }
}

/// Sorts each side, and merges its equal scores.
void AreaUnderCurve::condense() {
    const std::uint64_t bits_kept = is_coarse_ ? UINT64_MAX << 39U : UINT64_MAX;
    for (auto& side : sides_) {
        for (auto& [score, count] : side)
            score = std::bit_cast<double>(std::bit_cast<std::uint64_t>(score) & bits_kept);
        std::ranges::sort(side, {}, &std::pair<double, double>::first);
        std::size_t size = 0;
        for (const auto& entry : side) {
            if (size != 0 && side[size - 1].first == entry.first) {
                side[size - 1].second += entry.second;
            } else {
                side[size++] = entry;
            }
        }
        side.resize(size);
    }
}

std::optional<double> AreaUnderCurve::result() && {
    if (sides_[0].empty() || sides_[1].empty()) return std::nullopt;
    condense();
    double wins = 0;
    double positives = 0;
    double below = 0;
    auto rival = sides_[0].begin();
    for (const auto& [score, count] : sides_[1]) {
        for (; rival != sides_[0].end() && rival->first < score; ++rival) below += rival->second;
        wins +=
            count *
            (below + (rival != sides_[0].end() && rival->first == score ? rival->second / 2 : 0));
        positives += count;
    }
    for (; rival != sides_[0].end(); ++rival) below += rival->second;
    return wins / below / positives;
}

Scoreboard::Scoreboard(const Classes& classes)
    : names_(classes.names),
      rows_(names_.size() + 1),
      predicted_(names_.size()),
      right_(names_.size()) {
    if (names_.size() <= 1000)
        confusion_.assign(rows_.size(), std::vector<std::size_t>(names_.size()));
}

void Scoreboard::add(const Dataset& dataset, std::span<const Label> predictions) {
    reading_ = {dataset.format, reading_.rows, dataset.notes};
    for (const auto& [name, count] : dataset.unknown_labels) unknown_labels_[name] += count;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (!dataset.weights.empty() && dataset.weights[row] == 0) continue;
        const auto truth = static_cast<std::size_t>(dataset.labels[row]);
        const auto guess = static_cast<std::size_t>(predictions[row]);
        ++reading_.rows;
        ++rows_[truth];
        ++predicted_[guess];
        right_[guess] += truth == guess ? 1 : 0;
        if (!confusion_.empty()) ++confusion_[truth][guess];
    }
}

Evaluation Scoreboard::result() const {
    Evaluation result = {
        .reading = reading_, .classes = names_, .rows_per_class = rows_, .confusion = confusion_};
    std::vector<std::size_t>& counts = result.rows_per_class;
    const std::size_t unknown = counts.back();
    counts.pop_back();
    for (const auto& [name, count] : unknown_labels_) {
        result.classes.push_back(name);
        counts.push_back(count);
    }
    if (unknown_labels_.empty() && !confusion_.empty()) result.confusion.pop_back();
    const auto strangers = std::span(result.classes).subspan(names_.size());
    if (unknown == result.reading.rows) {
        throw InputError(fmt::format("no row has a label that the model knows, which are {}{}",
                                     some_of(names_),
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
    result.accuracy = static_cast<double>(std::reduce(right_.begin(), right_.end())) / rows;
    result.baseline_accuracy = static_cast<double>(*commonest) / rows;
    const auto share = [](std::size_t part, std::size_t whole) {
        return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
    };
    for (std::size_t k = 0; k < names_.size(); ++k) {
        result.scores.push_back({share(right_[k], predicted_[k]), share(right_[k], rows_[k]),
                                 share(2 * right_[k], rows_[k] + predicted_[k])});
    }
    return result;
}

Evaluation measure(const Dataset& dataset, std::span<const Label> predictions,
                   const Classes& classes) {
    Scoreboard board(classes);
    board.add(dataset, predictions);
    return board.result();
}

}  // namespace rosenblatt
