#pragma once

// The perceptron rule (Rosenblatt, 1958), with a margin m that is 0 in the textbooks. For a row x
// with label y of −1 or +1, rate η and row weight c:
//
//     if y·(w·x + b) ≤ m·η·(‖x‖² + 1):     w += η·c·y·x,   b += η·c·y
//
// The joint form for many classes (Crammer and Singer, 2003) tests the gap between the scores of
// the true class and of its best rival, adds the step to the one and takes it from the other.
//
// Each test is first put to the Scorer's bounds, which nearly always settle it, and otherwise to
// the plain score. Either way the answer is the plain score's.

#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "learn/batch.hpp"
#include "learn/penalty.hpp"
#include "learn/problem.hpp"
#include "learn/weights.hpp"
#include "model/scorer.hpp"

namespace rosenblatt {

/// Applies the rule to some of the problems, for one pass.
template <class Row>
class Rule {
    using T = typename Row::Value;

public:
    Rule(Weights<T>& weights, std::span<Problem* const> problems, const Batch& batch,
         const Options& options)
        : weights_(weights),
          problems_(problems.begin(), problems.end()),
          planes_(planes_of(problems)),
          batch_(batch),
          options_(options),
          margin_(options.margin.value() * options.rate),
          scorer_(weights.planes, planes_),
          steps_(planes_.size()) {
        if (options.penalty.applies()) penalty_.emplace(weights, planes_, options);
    }

    /// Returns false once no problem may make another update.
    bool visit(const Row& x, const Row& upcoming, std::size_t row) {
        if (penalty_) scorer_.set_scale(penalty_->prepare(x));
        scorer_.load(x, upcoming);
        const auto label = static_cast<std::size_t>(batch_.labels()[row]);

        if (weights_.layout().planes == 1) {
            test_plane(x, *problems_[0], row, 2 * static_cast<double>(batch_.labels()[row]) - 1,
                       label);
        } else if (options_.multiclass == Multiclass::joint) {
            test_gap(x, *problems_[0], row, label);
        } else {
            test_each_class(x, row, label);
        }

        const double scale = penalty_ ? penalty_->advance() : 1;
        ++visits_;
        if (step_count_ == 0) return true;
        for (std::size_t i = 0; i < step_count_; ++i) update(x, steps_[i], scale);
        step_count_ = 0;
        if (options_.max_updates) retire_exhausted();
        return !problems_.empty();
    }

    /// Must follow the last visit.
    void finish() {
        for (const Problem* problem : problems_) retire(*problem);
    }

private:
    struct Step {
        std::size_t plane;
        double size;
    };

    /// One plane, and a row that belongs on its side y.
    void test_plane(const Row& x, Problem& problem, std::size_t row, double y,
                    std::optional<std::size_t> weighing_class) {
        const std::size_t k = problem.first_plane;
        const auto exact = [&] { return y * scorer_.exact(k); };
        const Interval bounds = scorer_.bounds(k, y);
        if (!falls_short(x, bounds, exact)) return;

        const double c =
            batch_.sample_weight(row) * (weighing_class ? batch_.class_weight(*weighing_class) : 1);
        if (c == 0) return;
        steps_[step_count_++] = {k, options_.rate * c * y};
        record(problem, options_.rate * c, y * scorer_.estimate(k), bounds, exact);
    }

    /// One against the rest. A class's weight applies only to its own rows in its own problem.
    void test_each_class(const Row& x, std::size_t row, std::size_t label) {
        for (Problem* problem : problems_) {
            const bool own = problem->first_plane == label;
            test_plane(x, *problem, row, sign_of[own ? 1 : 0],
                       own ? std::optional(label) : std::nullopt);
        }
    }

    /// The true class against its best rival.
    void test_gap(const Row& x, Problem& problem, std::size_t row, std::size_t label) {
        const Interval own = scorer_.bounds(label);
        const Interval others = scorer_.highest_bounds(label);
        const auto exact = [&] {
            return scorer_.exact(label) - scorer_.exact(scorer_.highest(others, label));
        };
        const Interval gap = {own.low - others.high, own.high - others.low};
        if (!falls_short(x, gap, exact)) return;

        const std::size_t rival = scorer_.highest(others, label);
        const double step =
            options_.rate * (batch_.sample_weight(row) * batch_.class_weight(label));
        steps_[step_count_++] = {label, step};
        steps_[step_count_++] = {rival, -step};
        record(problem, step, scorer_.estimate(label) - scorer_.estimate(rival), gap, exact);
    }

    /// Whether a value is at most m·η·(‖x‖² + 1).
    template <class Exact>
    bool falls_short(const Row& x, Interval value, Exact exact) const {
        if (margin_ == 0) return at_most(value, {0, 0}, [&] { return exact() <= 0; });
        const auto needed = [&](double squared_norm) { return margin_ * (squared_norm + 1); };
        const Interval norm = scorer_.squared_norm_bounds();
        return at_most(value, {needed(norm.low), needed(norm.high)},
                       [&] { return exact() <= needed(plain_squared_norm(x)); });
    }

    /// w += step·x and b += step, and the same for the sums that give the average.
    void update(const Row& x, Step step, double scale) {
        auto& plane = weights_.planes.each[step.plane];
        T* w = &weights_.planes.weights[plane.start];
        double* sums = weights_.averages() ? &weights_.sums[plane.start] : nullptr;
        const auto age = static_cast<double>(weights_.visits[step.plane] + visits_ - 1);
        const auto rounded = static_cast<T>(penalty_ ? step.size / scale : step.size);

        plane.peak = add_row(x, rounded, w, sums, age, plane.peak);
        if (options_.learn_bias) {
            plane.bias += step.size;
            if (sums != nullptr) weights_.bias_sums[step.plane] += age * step.size;
        }
        if (!std::isfinite(plane.peak) || !std::isfinite(plane.bias) || !std::isfinite(rounded)) {
            throw NotFinite();
        }
        scorer_.note_update(step.plane);
    }

    /// Returns a bound on the new weights, given one on the old.
    double add_row(const Row& x, T step, T* w, double* sums, double age, double peak) const {
        const std::size_t spacing = weights_.layout().width;
        if constexpr (!Row::is_sparse) {
            if (spacing == 1 && x.size > tiny_row) return kernels_.add(x, step, w, sums, age);
        }
        T largest = 0;
        for (std::size_t i = 0; i < x.size; ++i) {
            const std::size_t place = x.column(i) * spacing;
            const T change = step * x.values[i];
            w[place] += change;
            largest = std::max(largest, std::abs(w[place]));
            if (sums != nullptr) sums[place] += age * change;
        }
        return std::max<double>(peak, largest);
    }

    /// Counts an update that a row's y·score, or gap, has caused.
    template <class Exact>
    void record(Problem& problem, double step, double estimate, Interval bounds, Exact exact) {
        ++problem.epoch.updates;
        --problem.updates_left;
        problem.total_step += step;
        problem.epoch.loss += std::max(0.0, -estimate);
        if (!options_.plateau) return;
        const double coarse = coarse_loss(bounds.low);
        const bool settled = bounds.low <= bounds.high && coarse == coarse_loss(bounds.high);
        problem.epoch.coarse_loss += settled ? coarse : coarse_loss(exact());
    }

    /// The loss decides when a plateau is reached, so it too must be the plain score's. Rounded to
    /// so few bits, it can nearly always be read off the bounds.
    static double coarse_loss(double value) {
        constexpr unsigned bits_kept = sizeof(T) == sizeof(float) ? 4 : 30;
        constexpr std::uint64_t unit = std::uint64_t{1} << (52 - bits_kept);
        const auto bits = std::bit_cast<std::uint64_t>(std::max(0.0, -value));
        return std::bit_cast<double>((bits + unit / 2) & ~(unit - 1));
    }

    void retire_exhausted() {
        std::erase_if(problems_, [&](const Problem* problem) {
            if (problem->updates_left == 0) retire(*problem);
            return problem->updates_left == 0;
        });
    }

    void retire(const Problem& problem) {
        if (penalty_) penalty_->retire(problem.first_plane);
        for (std::size_t k = 0; k < problem.planes; ++k) {
            weights_.visits[problem.first_plane + k] += visits_;
        }
    }

    static std::vector<std::size_t> planes_of(std::span<Problem* const> problems) {
        std::vector<std::size_t> planes;
        for (const Problem* problem : problems) {
            for (std::size_t k = 0; k < problem->planes; ++k) {
                planes.push_back(problem->first_plane + k);
            }
        }
        return planes;
    }

    /// A table, because a branch on the label would be mispredicted half of the time.
    static constexpr std::array<double, 2> sign_of = {-1, 1};

    Weights<T>& weights_;
    std::vector<Problem*> problems_;
    std::vector<std::size_t> planes_;
    const Batch& batch_;
    const Options& options_;
    double margin_;
    Scorer<Row> scorer_;
    simd::ElementKernels<T> kernels_ = simd::element_kernels<T>();
    std::optional<PenaltyClock<Row>> penalty_;
    /// The updates that the current row has caused. They wait until all its tests are done.
    Buffer<Step> steps_;
    std::size_t step_count_ = 0;
    std::uint64_t visits_ = 0;
};

}  // namespace rosenblatt
