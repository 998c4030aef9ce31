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
};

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
};

struct Progress {
    std::string_view stage;
    /// From 0 to 1. Training may stop before it reaches 1.
    double fraction = 0;
    /// The epochs finished so far, while training.
    const Report* report = nullptr;
};

/// Called on the caller's thread, every few milliseconds of long work. Return false to cancel.
using ProgressCallback = std::function<bool(const Progress&)>;

}  // namespace rosenblatt
