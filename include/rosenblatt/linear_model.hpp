#pragma once

#include <span>
#include <variant>
#include <vector>

#include "rosenblatt/rows.hpp"

namespace rosenblatt {

/// A model has one plane (w, b) for two classes, and otherwise one for each class.
constexpr std::size_t plane_count(std::size_t classes) { return classes == 2 ? 1 : classes; }
constexpr std::size_t class_count(std::size_t planes) { return planes < 2 ? 2 : planes; }

/// The limit on planes × features.
constexpr std::size_t most_weights = std::size_t{1} << 32U;

/// A view of planes in the caller's memory, laid out as in LinearModel.
struct LinearView {
    std::variant<std::span<const float>, std::span<const double>> weights;
    std::span<const double> bias;
};

struct LinearModel {
    /// Plane after plane, in the type of the rows that were learnt from.
    std::variant<std::vector<double>, std::vector<float>> weights;
    /// One for each plane.
    std::vector<double> bias;

    [[nodiscard]] std::size_t planes() const { return bias.size(); }
    [[nodiscard]] std::size_t features() const;
    [[nodiscard]] double weight(std::size_t plane, std::size_t feature) const;
    [[nodiscard]] LinearView view() const;

    bool operator==(const LinearModel&) const = default;
};

/// Writes a label for each row and, unless `scores` is empty, a score for each row and plane.
/// Labels are the same on every CPU; scores may differ in their last bits.
void predict(const LinearView& model, const Rows& rows, std::span<Label> labels,
             std::span<double> scores = {}, unsigned threads = 0);

std::vector<Label> predict(const LinearModel& model, const Rows& rows, unsigned threads = 0);

/// All that training needs to go on exactly where it stopped.
struct TrainingState {
    /// The weights after the last update.
    LinearModel last;
    /// For `averaged`: each update times the visits before it, summed. Laid out like `last`.
    std::vector<double> weight_sums = {};
    std::vector<double> bias_sums = {};
    /// For an L1 penalty: how far it has moved each weight so far.
    std::vector<double> penalty_paid = {};
    /// The rows that each plane has visited.
    std::vector<std::uint64_t> visits = {};
    /// 1 for each plane whose last epoch made no update.
    std::vector<std::uint8_t> separated = {};
    /// The passes made. The next shuffled order follows from this and the seed.
    std::uint64_t passes = 0;

    bool operator==(const TrainingState&) const = default;
};

}  // namespace rosenblatt
