#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace rosenblatt {

enum class StopReason : std::uint8_t {
    separated,    ///< an epoch made no update, so no training row is misclassified
    plateau,      ///< see Plateau
    max_updates,  ///< the limit on updates was reached
    max_epochs,   ///< the limit on epochs was reached
    interrupted,  ///< see Progress::last_epoch
};

/// One step on one plane. A joint update has two: the true class's, then its rival's.
struct Update {
    /// From 1.
    std::uint64_t epoch = 0;
    /// From 0.
    std::size_t row = 0;
    std::size_t plane = 0;
    /// The rows that the plane had visited before this one.
    std::uint64_t visit = 0;
    /// The row's score before the step.
    double score = 0;
    /// η·c·y.
    double step = 0;
    /// These are after the step. `kernel` has no weights. `dual` and `kernel` have an α for each
    /// training row, if those are few.
    double bias = 0;
    std::vector<double> weights = {};
    std::vector<double> alpha = {};
};

/// A trace that would hold more numbers is an error.
constexpr std::size_t most_traced_numbers = 20'000'000;

/// What one run of training did. In `ovr`, epochs is the largest over the classes, and the updates
/// and losses are their sums.
struct Report {
    StopReason stop_reason = StopReason::max_epochs;
    std::uint64_t epochs = 0;
    std::uint64_t updates = 0;
    std::vector<std::uint64_t> updates_per_epoch;
    /// −Σ y·score over the rows that were misclassified when visited. Like any reported score, it
    /// may differ between CPUs in its last bits.
    std::vector<double> loss_per_epoch;
    /// With Options::trace.
    std::vector<Update> trace;
};

struct Progress {
    std::string_view stage;
    /// From 0 to 1. Training may stop before it reaches 1.
    double fraction = 0;
    /// The epochs finished so far, while training.
    const Report* report = nullptr;
    /// While training in a way that can be resumed: set it to stop when this epoch ends.
    bool* last_epoch = nullptr;
};

/// Called on the caller's thread, every few milliseconds of long work. Return false to cancel.
using ProgressCallback = std::function<bool(const Progress&)>;

}  // namespace rosenblatt
