// Iterative parameter mixing (McDonald, Hall and Mann, 2010). In each round every partition p runs
// one epoch of the rule from the same weights w, and ends at wₚ. With μₚ its part of the rows,
//
//     m = Σ μₚ·wₚ,     w = m + β·(m − the last round's m)
//
// The paper has β = 0. But the mean of P epochs on a Pth of the rows gets only about a Pth as far
// as an epoch on all of them. Two changes make up for that:
//
//   - The momentum is β = 1 − 1/√P, in Nesterov's form, which repeats each move √P times.
//   - The steps are ⁴√P times as long, for the same margin. Longer ones overshoot the margin on
//     text, and with shorter ones the weights of rare features grow too slowly.
//
// Partitions of unequal size count as P = 1 / Σ μₚ². With one partition this is the plain rule. The
// averaged model is still the mean of the weights after each row visit, wherever that took place.

#include "rosenblatt/mixing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/budget.hpp"
#include "learn/exact_sum.hpp"
#include "learn/pass.hpp"
#include "model/learners.hpp"
#include "model/plain_score.hpp"
#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

bool averages(const Options& options) { return options.algorithm == Algorithm::averaged; }

/// Sets each number of plane k, the bias too, to formula(that number, the same one of `other`).
template <class Formula>
void blend_plane(LinearModel& model, const LinearModel& other, std::size_t k, Formula formula) {
    const std::size_t features = model.features();
    std::visit(
        [&]<class T>(std::vector<T>& own, const auto& others) {
            for (std::size_t j = k * features; j < (k + 1) * features; ++j)
                own[j] = static_cast<T>(formula(own[j], others[j]));
        },
        model.weights, other.weights);
    model.bias[k] = formula(model.bias[k], other.bias[k]);
}

/// Runs a round's epochs one after another in the same memory. On a Dask worker, fresh memory for
/// each would cost a sixth as much as the epochs themselves.
template <class T>
class Workspace {
public:
    Workspace(const Round& round, const WeightLayout& layout)
        : round_(round), start_(layout, round.start.view()), weights_(layout, round.options) {}

    [[nodiscard]] const WeightLayout& layout() const { return start_.layout; }

    void add_epoch(const Batch& batch, const Options& options, Share& total) {
        restart();
        const ProgressCallback unwatched;
        Run run(batch, options, layout().planes, 1, unwatched);
        // Class weights of 0 may leave a partition nothing to learn from.
        if (batch.size() != 0) run_pass(weights_, run);

        Share own;
        for (const Problem& problem : run.problems) {
            own.updates += problem.epoch.updates;
            own.losses.push_back(problem.epoch.loss);
            own.clean.insert(own.clean.end(), problem.planes, problem.epoch.updates == 0 ? 1 : 0);
        }
        own.losses = {rounded_sum(own.losses)};
        total.add(std::move(own));

        const auto rows = weighed_rows({batch.rows(), batch.labels(), batch.weights()});
        const double part = static_cast<double>(rows) / static_cast<double>(round_.rows);
        weights_.copy_last_to(last_);
        total.last.add(std::move(scale(last_, part)));
        if (weights_.sums) {
            LinearModel mean = weights_.model();
            total.mean.add(std::move(scale(mean, part)));
        }
    }

private:
    void restart() {
        std::ranges::copy(start_.weights.view(), weights_.planes.weights.data());
        weights_.planes.each = start_.each;
        if (weights_.sums) weights_.sums->clear();
        std::ranges::fill(weights_.bias_sums, 0);
        std::ranges::fill(weights_.visits, 0);
        weights_.passes = round_.passes;
    }

    static LinearModel& scale(LinearModel& model, double factor) {
        for (T& weight : std::get<std::vector<T>>(model.weights))
            weight = static_cast<T>(factor * weight);
        for (double& bias : model.bias) bias *= factor;
        return model;
    }

    const Round& round_;
    Planes<T> start_;
    Weights<T> weights_;
    LinearModel last_;
};

double effective_partitions(std::span<const std::uint64_t> rows_per_partition, std::uint64_t rows) {
    double squares = 0;
    for (const std::uint64_t own : rows_per_partition)
        squares += static_cast<double>(own) * static_cast<double>(own);
    return static_cast<double>(rows) * static_cast<double>(rows) / squares;
}

/// One machine's epochs, or more for small partitions: they get little done between two mixings,
/// and momentum takes some √P rounds to build up.
std::uint64_t default_rounds(std::uint64_t rows, double partitions) {
    constexpr double visits_per_partition = 200'000;
    constexpr std::uint64_t most = 1'000;
    const std::uint64_t epochs = epoch_limit(resolve({}), {rows, 0, {}}, 1);
    const double wanted = std::min(static_cast<double>(epochs) * std::sqrt(partitions) / 2,
                                   visits_per_partition * partitions / static_cast<double>(rows));
    return std::clamp(static_cast<std::uint64_t>(std::round(wanted)), epochs, most);
}

}  // namespace

void require_mixable(const Options& options) {
    const auto refuse_if = [](bool asked, std::string_view what, std::string_view reason) {
        if (asked)
            throw OptionError(fmt::format("training on partitions can't {}: {}", what, reason));
    };
    constexpr std::string_view no_sequence = "the updates don't form one sequence";
    refuse_if(options.trace, "keep a trace", no_sequence);
    refuse_if(options.max_updates.has_value(), "stop at max_updates", no_sequence);
    refuse_if(searches(options), "take the order restart or random-mistake", no_sequence);
    refuse_if(options.penalty.applies(), "apply a penalty",
              "mixing doesn't keep its shrinkage or its zeros");
}

Partition::Partition(const Round& round, std::uint64_t number, const Examples& examples)
    : number_(number),
      batch_(std::make_shared<const Batch>(examples, round.start.features(),
                                           class_count(round.start.planes()),
                                           resolve(round.options))),
      planes_(round.start.planes()) {}

Share learn_share(const Round& round, std::span<const Partition> partitions) {
    Options options = resolve(round.options);
    std::variant<std::monostate, Workspace<float>, Workspace<double>> kept;
    const auto workspace_for = [&]<class Matrix>(const Matrix& /*rows*/) -> auto& {
        using T = typename Matrix::Value;
        const auto layout = WeightLayout::best_for<T>(round.start.planes(), round.start.features(),
                                                      RowOf<Matrix>::is_sparse);
        auto* workspace = std::get_if<Workspace<T>>(&kept);
        if (workspace != nullptr && workspace->layout() == layout) return *workspace;
        return kept.template emplace<Workspace<T>>(round, layout);
    };

    Share total;
    for (const Partition& partition : partitions) {
        const Batch& batch = *partition.batch_;
        if (round.start.features() != column_count(batch.rows()) ||
            round.start.planes() != partition.planes_)
            throw InputError("this round belongs to another training");
        // Far apart, so that neighbouring seeds share no orders.
        options.seed = round.options.seed + (partition.number_ << 32U);
        try {
            std::visit(
                [&](const auto& rows) { workspace_for(rows).add_epoch(batch, options, total); },
                batch.rows());
        } catch (const NotFinite&) {
            explain_not_finite(batch.rows(), batch.weights());
        }
    }
    return total;
}

void Share::add(Share other) {
    last.add(std::move(other.last));
    mean.add(std::move(other.mean));
    updates += other.updates;
    losses.insert(losses.end(), other.losses.begin(), other.losses.end());
    clean.resize(std::max(clean.size(), other.clean.size()), 1);
    for (std::size_t k = 0; k < other.clean.size(); ++k) clean[k] &= other.clean[k];
}

Mixer::Mixer(const Trainer& start, std::span<const std::uint64_t> rows_per_partition,
             std::span<const std::uint64_t> rows_per_class)
    : options_(start.options()),
      rows_(std::reduce(rows_per_partition.begin(), rows_per_partition.end())),
      state_(start.state()),
      next_start_(state_.last) {
    require_mixable(options_);
    if (rows_ == 0) throw InputError("there are no rows to learn from, or all weights are zero");
    class_weights_ = options_.balance_classes
                         ? balanced_weights({rows_per_class.begin(), rows_per_class.end()})
                         : options_.class_weights;
    if (!class_weights_.empty() && std::reduce(class_weights_.begin(), class_weights_.end()) == 0)
        throw InputError("there are no rows to learn from, as all class weights are zero");
    const double partitions = effective_partitions(rows_per_partition, rows_);
    root_partitions_ = std::sqrt(partitions);
    round_limit_ = options_.epochs.value_or(default_rounds(rows_, partitions));
}

bool Mixer::running() const {
    return report_.stop_reason == StopReason::max_epochs && report_.epochs < round_limit_;
}

Round Mixer::round() const {
    const double stride = std::sqrt(root_partitions_);
    const Options epoch = {.algorithm = options_.algorithm,
                           .epochs = 1,
                           .rate = options_.rate * stride,
                           .margin = options_.margin.value() / stride,
                           .order = options_.order,
                           .seed = options_.seed,
                           .multiclass = options_.multiclass,
                           .class_weights = class_weights_,
                           .learn_bias = options_.learn_bias,
                           .threads = options_.threads};
    return {next_start_, epoch, state_.passes, rows_};
}

void Mixer::mix(const Share& total) {
    LinearModel mixture = total.last.rounded();
    const LinearModel mean = total.mean.rounded();
    require_alike(mixture, state_.last);
    if (averages(options_)) require_alike(mean, state_.last);
    const double momentum = 1 - 1 / root_partitions_;
    const auto take_other = [](double /*own*/, double other) { return other; };
    // A copy of the mixture, because that has the type of the rows.
    LinearModel ahead = mixture;
    for (std::size_t k = 0; k < mixture.planes(); ++k) {
        if (total.clean.at(k) != 0) {
            // These very weights were right about every row, so neither rounding nor momentum may
            // move them.
            blend_plane(mixture, next_start_, k, take_other);
            blend_plane(ahead, next_start_, k, take_other);
        } else {
            blend_plane(ahead, state_.last, k,
                        [&](double now, double before) { return now + momentum * (now - before); });
        }
        if (averages(options_)) add_to_mean(k, mixture, mean);
        state_.visits[k] += rows_;
    }
    state_.last = std::move(mixture);
    state_.separated = total.clean;
    ++state_.passes;
    next_start_ = std::move(ahead);

    ++report_.epochs;
    report_.updates += total.updates;
    report_.updates_per_epoch.push_back(total.updates);
    report_.loss_per_epoch.push_back(rounded_sum(total.losses));
    if (total.updates == 0) {
        report_.stop_reason = StopReason::separated;
    } else if (options_.plateau) {
        watch_for_plateau();
    }
}

/// A TrainingState holds the mean over T visits as u = T·(w − mean). This brings plane k's u up to
/// date for the new w and a round's visits.
void Mixer::add_to_mean(std::size_t k, const LinearModel& mixture, const LinearModel& mean) {
    const auto before = static_cast<double>(state_.visits[k]);
    const auto added = static_cast<double>(rows_);
    const auto growth = [&](double old, double now, double round_mean) {
        return before * (now - old) + added * (now - round_mean);
    };
    const std::size_t features = mixture.features();
    std::visit(
        [&](const auto& old, const auto& now, const auto& means) {
            for (std::size_t j = k * features; j < (k + 1) * features; ++j)
                state_.weight_sums[j] += growth(old[j], now[j], means[j]);
        },
        state_.last.weights, mixture.weights, mean.weights);
    state_.bias_sums[k] += growth(state_.last.bias[k], mixture.bias[k], mean.bias[k]);
}

/// One machine's test, on the loss of all the classes together. The loss of separable rows stalls
/// too, while the last few are put right, so a stall counts only once it has seen many updates.
void Mixer::watch_for_plateau() {
    const Plateau& plateau = options_.plateau.value();
    const double loss = report_.loss_per_epoch.back() / static_cast<double>(rows_);
    const bool improved = loss <= stall_.best_loss - plateau.tolerance;
    stall_.best_loss = std::min(stall_.best_loss, loss);
    stall_.rounds = improved ? 0 : stall_.rounds + 1;
    stall_.updates = improved ? 0 : stall_.updates + report_.updates_per_epoch.back();

    const bool stalled = stall_.rounds >= plateau.patience;
    stall_.has_happened |= stalled;
    if ((stalled && static_cast<double>(stall_.updates) >= 2'000 * root_partitions_) ||
        (stall_.has_happened && report_.epochs == round_limit_)) {
        report_.stop_reason = StopReason::plateau;
    }
}

Trainer Mixer::trainer() const { return {state_, options_}; }

}  // namespace rosenblatt
