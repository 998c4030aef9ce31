#pragma once

#include <array>
#include <map>
#include <span>

#include "encode/dataset.hpp"
#include "rosenblatt/results.hpp"

namespace rosenblatt {

/// Compares predictions with datasets' labels. Each row that isn't left out counts once.
class Scoreboard {
public:
    explicit Scoreboard(const Classes& classes);

    void add(const Dataset& dataset, std::span<const Label> predictions);
    /// Has the notes of the last dataset.
    [[nodiscard]] Evaluation result() const;

private:
    std::vector<std::string> names_;
    Reading reading_;
    /// These two have a last place for the labels that the model doesn't know.
    std::vector<std::size_t> rows_;
    std::vector<std::vector<std::size_t>> confusion_;
    std::vector<std::size_t> predicted_;
    std::vector<std::size_t> right_;
    std::map<std::string, std::size_t> unknown_labels_;
};

Evaluation measure(const Dataset& dataset, std::span<const Label> predictions,
                   const Classes& classes);

/// The chance that a row of class 1 scores above a row of class 0, with a tie counting half. To
/// bound the memory, past a million rows of a class the scores are compared to four digits.
class AreaUnderCurve {
public:
    void add(std::span<const double> scores, std::span<const Label> labels,
             std::span<const double> weights);
    /// Nothing if either class has no rows of a weight above 0.
    [[nodiscard]] std::optional<double> result() &&;

private:
    void condense();

    /// For each class: scores, and how many rows have each.
    std::array<std::vector<std::pair<double, double>>, 2> sides_;
    std::size_t room_ = std::size_t{1} << 20U;
    bool is_coarse_ = false;
};

}  // namespace rosenblatt
