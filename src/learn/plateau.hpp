#pragma once

#include <limits>
#include <span>
#include <vector>

#include "learn/batch.hpp"
#include "learn/problem.hpp"
#include "learn/weights.hpp"

namespace rosenblatt {

/// Decides, epoch by epoch, which problems have stopped improving.
template <class T>
class PlateauWatch {
public:
    PlateauWatch(const Weights<T>& weights, std::span<Problem> problems, const Batch& batch,
                 const Options& options, std::uint64_t epoch_limit);

    /// Stops the problems that are on a plateau after so many epochs.
    void end_epoch(std::uint64_t epochs);

private:
    struct Record {
        double best = std::numeric_limits<double>::infinity();
        std::uint64_t epochs_stalled = 0;
        bool has_stalled = false;
        std::uint64_t updates = 0;
    };

    struct Norms {
        double absolute = 0;
        double squared = 0;
    };

    [[nodiscard]] Norms norms_of(const Problem& problem) const;
    [[nodiscard]] double mean_objective(const Problem& problem) const;
    [[nodiscard]] std::vector<double> held_out_errors() const;
    [[nodiscard]] bool may_separate(const Problem& problem, std::uint64_t updates_per_epoch) const;

    const Weights<T>& weights_;
    std::span<Problem> problems_;
    const Batch& batch_;
    const Options& options_;
    std::uint64_t epoch_limit_;
    std::uint64_t grace_epochs_ = 0;
    std::vector<Record> records_;
};

}  // namespace rosenblatt
