#pragma once

// Training on rows that lie in partitions, on any number of machines. The caller moves the values:
//
//     while (mixer.running()) {
//         const Round round = mixer.round();
//         // For each partition p, anywhere: shares[p] = learn_share(round, p, its examples)
//         mixer.mix(combine(shares));
//     }

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "rosenblatt/trainer.hpp"

namespace rosenblatt {

/// What every partition needs for its epoch.
struct Round {
    LinearModel start;
    Options options;
    /// The passes made before this one.
    std::uint64_t passes = 0;
    /// The rows of all the partitions together.
    std::uint64_t rows = 0;
};

/// What some of the partitions add to a round. Each one's weights count by its part of the rows.
struct Share {
    LinearModel last;
    /// For `averaged`: the mean of the weights over the epoch.
    LinearModel mean;
    std::uint64_t updates = 0;
    double loss = 0;
    /// 1 for each plane that none of them updated.
    std::vector<std::uint8_t> clean;
};

/// Runs one partition's epoch.
Share learn_share(const Round& round, std::uint64_t partition, const Examples& examples);

/// Adds up shares, or sums of shares. Their order and grouping decide the rounding.
Share combine(std::span<const Share> shares);

/// Leads `primal` or `averaged` training from round to round, by iterative parameter mixing.
class Mixer {
public:
    /// Goes on from a trainer, with its options. The counts leave out rows of weight 0. Throws
    /// OptionError for an option that needs all the rows in one sequence.
    Mixer(const Trainer& start, std::span<const std::uint64_t> rows_per_partition,
          std::span<const std::uint64_t> rows_per_class);

    [[nodiscard]] bool running() const;
    [[nodiscard]] Round round() const;
    /// Ends the round, given the sum of all the partitions' shares.
    void mix(const Share& total);

    /// An epoch here is a round.
    [[nodiscard]] const Report& report() const { return report_; }
    /// Has the model so far, and can go on from it on one machine.
    [[nodiscard]] Trainer trainer() const;

private:
    void add_to_mean(std::size_t k, const LinearModel& mixture, const LinearModel& mean);
    void watch_for_plateau(const Share& total);

    Options options_;
    std::vector<double> class_weights_;
    std::uint64_t rows_;
    /// √P, for P partitions.
    double root_partitions_;
    std::uint64_t round_limit_;

    /// Its `last` is the latest mixture.
    TrainingState state_;
    LinearModel next_start_;
    Report report_;

    struct Stall {
        double best_loss = std::numeric_limits<double>::infinity();
        std::uint64_t rounds = 0;
        std::uint64_t updates = 0;
        bool has_happened = false;
    } stall_;
};

/// Throws OptionError unless a Mixer can follow these options.
void require_mixable(const Options& options);

}  // namespace rosenblatt
