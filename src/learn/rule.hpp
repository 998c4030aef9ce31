#pragma once

// The perceptron rule (Rosenblatt, 1958), with a margin m that is 0 in the textbooks. For a row x
// with label y of −1 or +1, rate η and row weight c:
//
//     if y·(w·x + b) ≤ m·η·(‖x‖² + 1):     w += η·c·y·x,   b += η·c·y
//
// The joint form for many classes (Crammer and Singer, 2003) tests the gap between the scores of
// the true class and of its best rival, adds the step to the one and takes it from the other.
//
// This file has the test, and says which steps to take. linear_visitor.hpp takes them on w, and
// kernel.cpp on α. Each test is first put to bounds on the score, which nearly always settle it,
// and otherwise to the plain score. Either way the answer is the plain score's.

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "learn/batch.hpp"
#include "learn/problem.hpp"
#include "model/learners.hpp"
#include "model/scorer.hpp"
#include "simd/lockstep.hpp"

namespace rosenblatt {

/// w += size·x and b += size, on one plane.
struct Step {
    std::size_t plane;
    double size;
};

/// Applies the rule to some of the problems, for one pass. `Scores` is a Scorer, or like one.
template <class Scores>
class Rule {
public:
    Rule(std::span<Problem* const> problems, std::size_t planes, const Batch& batch,
         const Options& options)
        : problems_(problems.begin(), problems.end()),
          batch_(batch),
          labels_(batch.labels().data()),
          row_weights_(batch.weights().empty() ? nullptr : batch.weights().data()),
          options_(options),
          form_(planes == 1                               ? Form::two_classes
                : options.multiclass == Multiclass::joint ? Form::joint
                                                          : Form::each_class),
          margin_(options.margin.value() * options.rate),
          steps_(planes),
          problem_of_(form_ == Form::each_class ? planes + 8 : 0) {
        if (form_ != Form::each_class) return;
        for (Problem* problem : problems_) problem_of_[problem->first_plane] = problem;
    }

    /// From now on, row numbers are places in these, and not in the batch. The weights may be null.
    void read_from(const Label* labels, const double* weights) {
        labels_ = labels;
        row_weights_ = weights;
    }

    /// The steps that a row calls for, given its scores. Mostly there are none.
    std::span<const Step> test(const Scores& scores, std::size_t row) {
        step_count_ = 0;
        const Label label = labels_[row];
        const auto own = static_cast<std::size_t>(label);
        if (form_ == Form::two_classes) {
            test_plane(scores, *problems_[0], row, 2.0 * label - 1, own);
        } else if (form_ == Form::joint) {
            test_gap(scores, *problems_[0], row, own);
        } else {
            test_each_class(scores, row, own);
        }
        return {steps_.data(), step_count_};
    }

    /// In `ovr`: the same test and steps as an offer to every class, for lockstep.hpp.
    template <class SquaredNorm>
    [[nodiscard]] simd::Offer offer(std::size_t row, SquaredNorm squared_norm) const {
        const Label label = labels_[row];
        return {label,
                margin_ == 0 ? 0 : needed(squared_norm()),
                {-step_size(row, std::nullopt), step_size(row, static_cast<std::size_t>(label))}};
    }

    /// Counts the update of a class that took an offer at this y·score, and returns its step.
    double record_taken(const simd::Offer& offer, std::size_t k, double score) {
        const double step = offer.steps[static_cast<Label>(k) == offer.own ? 1 : 0];
        if (step != 0) record(*problem_of_[k], score, {score, score}, [=] { return score; });
        return step;
    }

    /// After steps: drops the problems that may take no more in this pass, and tells `leave` of
    /// each.
    template <class Leave>
    [[gnu::always_inline]] void drop_finished(Leave leave) {
        if (!options_.max_updates && !searches(options_)) return;
        std::erase_if(problems_, [&](const Problem* problem) {
            const bool finished =
                problem->updates_left == 0 || (searches(options_) && problem->epoch.updates != 0);
            if (finished) leave(*problem);
            if (finished && form_ == Form::each_class) problem_of_[problem->first_plane] = nullptr;
            return finished;
        });
    }

    [[nodiscard]] std::span<Problem* const> problems() const { return problems_; }

private:
    enum class Form : std::uint8_t { two_classes, joint, each_class };

    /// One plane, and a row that belongs on its side y.
    void test_plane(const Scores& scores, Problem& problem, std::size_t row, double y,
                    std::optional<std::size_t> weighing_class) {
        const std::size_t k = problem.first_plane;
        const auto exact = [&] { return y * scores.exact(k); };
        const Interval bounds = scores.bounds(k, y);
        if (!falls_short(scores, bounds, exact)) return;

        const double step = step_size(row, weighing_class);
        if (step == 0) return;
        steps_[step_count_++] = {k, step * y};
        record(problem, y * scores.estimate(k), bounds, exact);
    }

    /// One against the rest. A class's weight applies only to its own rows in its own problem.
    void test_each_class(const Scores& scores, std::size_t row, std::size_t label) {
        // A table, because a branch on the label would be mispredicted.
        static constexpr std::array<double, 2> sign = {-1, 1};
        const auto test_class = [&](std::size_t k) {
            if (problem_of_[k] == nullptr) return;
            test_plane(scores, *problem_of_[k], row, sign[k == label ? 1 : 0],
                       k == label ? std::optional(label) : std::nullopt);
        };
        if constexpr (requires { scores.for_each_in_doubt(label, 0, test_class); }) {
            scores.for_each_in_doubt(
                label, margin_ == 0 ? 0 : needed(scores.squared_norm_bounds().high), test_class);
        } else {
            for (const Problem* problem : problems_) test_class(problem->first_plane);
        }
    }

    /// The true class against its best rival.
    void test_gap(const Scores& scores, Problem& problem, std::size_t row, std::size_t label) {
        const Interval own = scores.bounds(label, 1);
        // Rivals that are further behind than this don't matter.
        const double enough = margin_ == 0 ? 0 : needed(scores.squared_norm_bounds().high);
        const Interval others = scores.highest_bounds(
            label, own.low - 1.001 * enough - 1e-9 * std::abs(own.low) - 1e-300);
        const auto exact = [&] {
            return scores.exact(label) - scores.exact(scores.highest(others, label));
        };
        const Interval gap = {own.low - others.high, own.high - others.low};
        if (!falls_short(scores, gap, exact)) return;

        const std::size_t rival = scores.highest(others, label);
        const double step = step_size(row, label);
        steps_[step_count_++] = {label, step};
        steps_[step_count_++] = {rival, -step};
        record(problem, scores.estimate(label) - scores.estimate(rival), gap, exact);
    }

    /// η·c
    [[nodiscard]] double step_size(std::size_t row,
                                   std::optional<std::size_t> weighing_class) const {
        return options_.rate * ((row_weights_ != nullptr ? row_weights_[row] : 1) *
                                (weighing_class ? batch_.class_weight(*weighing_class) : 1));
    }

    [[nodiscard]] double needed(double squared_norm) const { return margin_ * (squared_norm + 1); }

    /// Whether a value is at most m·η·(‖x‖² + 1).
    template <class Exact>
    [[nodiscard]] bool falls_short(const Scores& scores, Interval value, Exact exact) const {
        if (margin_ == 0) return at_most(value, {0, 0}, [&] { return exact() <= 0; });
        const Interval norm = scores.squared_norm_bounds();
        return at_most(value, {needed(norm.low), needed(norm.high)},
                       [&] { return exact() <= needed(scores.exact_squared_norm()); });
    }

    /// Counts an update that a row's y·score, or gap, has caused.
    template <class Exact>
    void record(Problem& problem, double estimate, Interval bounds, Exact exact) {
        ++problem.epoch.updates;
        --problem.updates_left;
        problem.epoch.loss += std::max(0.0, -estimate);
        if (!options_.plateau) return;
        const double coarse = coarse_loss(bounds.low);
        const bool settled = bounds.low <= bounds.high && coarse == coarse_loss(bounds.high);
        problem.epoch.coarse_loss += settled ? coarse : coarse_loss(exact());
    }

    /// The loss decides when a plateau is reached, so it too must be the plain score's. Rounded to
    /// so few bits, it can nearly always be read off the bounds.
    static double coarse_loss(double value) {
        constexpr unsigned bits_kept = sizeof(typename Scores::Value) == sizeof(float) ? 4 : 30;
        constexpr std::uint64_t unit = std::uint64_t{1} << (52 - bits_kept);
        const auto bits = std::bit_cast<std::uint64_t>(std::max(0.0, -value));
        return std::bit_cast<double>((bits + unit / 2) & ~(unit - 1));
    }

    std::vector<Problem*> problems_;
    const Batch& batch_;
    const Label* labels_;
    const double* row_weights_;
    const Options& options_;
    Form form_;
    double margin_;
    Buffer<Step> steps_;
    /// In `ovr`: for each plane, its problem if that is among these.
    std::vector<Problem*> problem_of_;
    std::size_t step_count_ = 0;
};

}  // namespace rosenblatt
