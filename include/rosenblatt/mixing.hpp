#pragma once

// Training on rows that lie in partitions, on any number of machines. The caller moves the values:
//
//     // For each p, where its rows are: Partition partition(mixer.round(), p, its examples)
//     while (mixer.running()) {
//         const Round round = mixer.round();
//         Share total;
//         // For each group of the partitions, in any order: total.add(learn_share(round, group))
//         mixer.mix(total);
//     }

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "rosenblatt/trainer.hpp"

namespace rosenblatt {

class Batch;

/// What every partition needs for its epoch.
struct Round {
    LinearModel start;
    Options options;
    /// The passes made before this one.
    std::uint64_t passes = 0;
    /// The rows of all the partitions together.
    std::uint64_t rows = 0;
};

/// A sum of models that is never rounded, so that their order and grouping leave no trace in it.
class ModelSum {
public:
    /// Throws InputError for a model of another shape or type than those before. It takes over the
    /// term's memory only if it needs another layer.
    void add(LinearModel&& term);
    void add(ModelSum other);

    /// Each weight is the nearest number to its exact sum.
    [[nodiscard]] LinearModel rounded() const;
    /// A few models with the same exact sum, usually two or three, to be sent and added elsewhere.
    [[nodiscard]] std::vector<LinearModel> layers() && { return std::move(layers_); }

private:
    std::vector<LinearModel> layers_;
};

/// What some of the partitions add to a round. Each one's weights count by its part of the rows.
struct Share {
    ModelSum last;
    /// For `averaged`: the mean of the weights over the epoch.
    ModelSum mean;
    std::uint64_t updates = 0;
    /// One for each partition.
    std::vector<double> losses;
    /// 1 for each plane that none of them updated.
    std::vector<std::uint8_t> clean;

    /// Any order and grouping of the shares gives the same model.
    void add(Share other);
};

/// Some of the examples, checked once for all the rounds. It keeps a view of them.
class Partition {
public:
    /// The round may be any of the training's.
    Partition(const Round& round, std::uint64_t number, const Examples& examples);

private:
    friend Share learn_share(const Round& round, std::span<const Partition> partitions);

    std::uint64_t number_;
    std::shared_ptr<const Batch> batch_;
    std::size_t planes_;
};

/// Runs an epoch on each of the partitions.
Share learn_share(const Round& round, std::span<const Partition> partitions);

/// Of some of a partition's rows: their number, Σx and Σ‖x‖². Wide rows are first made narrower.
struct FeatureSample {
    std::uint64_t rows = 0;
    std::vector<double> sums;
    double squares = 0;
};

/// Leaves out rows of weight 0. Throws InputError for NaN or infinity in any other, sampled or not.
FeatureSample sample_features(const Rows& rows, std::span<const double> weights = {});

/// Whether the partitions' classes or features differ by more than chance, given the counts and the
/// sample of each. Mixing then learns badly, so the rows should first be dealt out afresh.
bool partitions_differ(std::span<const std::vector<std::uint64_t>> rows_per_class,
                       std::span<const FeatureSample> samples);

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
    void watch_for_plateau();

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
