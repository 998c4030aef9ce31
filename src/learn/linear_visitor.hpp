#pragma once

// One visit of the primal form: score the row, apply the rule, and take its steps on w and b.

#include <cmath>

#include "learn/penalty.hpp"
#include "learn/rule.hpp"
#include "learn/run.hpp"
#include "learn/weights.hpp"

namespace rosenblatt {

/// Takes some of the problems through one pass.
template <class Row>
class LinearVisitor {
    using T = typename Row::Value;

public:
    LinearVisitor(Weights<T>& weights, std::span<Problem* const> problems, Run& run)
        : weights_(weights),
          run_(run),
          options_(run.options),
          planes_(planes_of(problems)),
          scorer_(weights.planes, planes_),
          rule_(problems, weights.layout().planes, run.batch, options_),
          watched_(run.is_watched()) {
        if (options_.penalty.applies()) penalty_.emplace(weights, planes_, options_);
    }

    void score(const Row& x, const Row& upcoming) {
        if (penalty_) scorer_.set_scale(penalty_->prepare(x));
        scorer_.load(x, upcoming);
    }

    /// The steps that the row last scored calls for.
    std::span<const Step> test(std::size_t row) { return rule_.test(scorer_, row); }

    /// Ends the visit, and returns whether it caused an update.
    [[gnu::always_inline]] bool take(std::span<const Step> steps, const Row& x, std::size_t row) {
        const double scale = penalty_ ? penalty_->advance() : 1;
        ++visits_;
        if (steps.empty()) return false;

        if (watched_) {
            update_and_tell(x, row, steps);
        } else {
            for (const Step& step : steps) {
                if (penalty_) penalty_->before_update(step.plane, x);
                update(x, row, step, scale);
                if (penalty_) penalty_->after_update(step.plane, x);
                run_.tell_step(row, step.plane, step.size);
            }
        }
        rule_.drop_finished([&](const Problem& problem) { leave(problem); });
        return true;
    }

    /// Counts visits, up to so many in this pass, to rows that are known to cause no update.
    void skip_to(std::uint64_t visits) { visits_ = visits; }

    /// Whether no problem may make another update.
    [[nodiscard]] bool is_done() const { return rule_.problems().empty(); }
    [[nodiscard]] Scorer<Row>& scorer() { return scorer_; }
    [[nodiscard]] Rule<Scorer<Row>>& rule() { return rule_; }

    /// Must follow the last visit.
    void finish() {
        for (const Problem* problem : rule_.problems()) leave(*problem);
    }

private:
    /// w += step·x and b += step, and the same for the sums that give the average.
    void update(const Row& x, std::size_t row, Step step, double scale) {
        auto& plane = weights_.planes.each[step.plane];
        T* w = &weights_.planes.weights[plane.start];
        const auto age = static_cast<double>(visits_before(step.plane));
        const auto rounded = static_cast<T>(penalty_ ? step.size / scale : step.size);
        auto& sums = weights_.sums;
        if (sums && sums->defers()) sums->wait(step.plane, {row, age, rounded});
        double* u = sums && !sums->defers() ? sums->of(step.plane) : nullptr;

        plane.peak = add_row(x, rounded, w, plane.spacing, u, age, plane.peak);
        if (options_.learn_bias.value()) {
            plane.bias += step.size;
            if (sums) weights_.bias_sums[step.plane] += age * step.size;
        }
        if (!std::isfinite(plane.peak) || !std::isfinite(plane.bias) || !std::isfinite(rounded))
            throw NotFinite();
        scorer_.note_update(step.plane);
    }

    /// Returns a bound on the new weights, given one on the old.
    double add_row(const Row& x, T step, T* w, std::size_t spacing, double* sums, double age,
                   double peak) const {
        if constexpr (!Row::is_sparse) {
            if (spacing == 1 && x.size > simd::tiny_row) return kernels_.add(x, step, w, sums, age);
        }
        T largest = 0;
        for (std::size_t i = 0; i < x.size; ++i) {
            const std::size_t place = x.column(i) * spacing;
            const T change = step * x.values[i];
            w[place] += change;
            largest = std::max(largest, std::abs(w[place]));
            if (sums != nullptr) sums[x.column(i)] += age * change;
        }
        return std::max<double>(peak, largest);
    }

    [[gnu::noinline]] void update_and_tell(const Row& x, std::size_t row,
                                           std::span<const Step> steps) {
        for (const Step& step : steps) {
            Update told = {.row = row,
                           .plane = step.plane,
                           .visit = visits_before(step.plane),
                           .step = step.size};
            if (options_.trace) told.score = scorer_.exact(step.plane);
            update(x, row, step, 1);
            const auto& plane = weights_.planes.each[step.plane];
            told.bias = plane.bias;
            told.weights.resize(run_.wants_weights() ? weights_.layout().features : 0);
            for (std::size_t j = 0; j < told.weights.size(); ++j) {
                told.weights[j] = weights_.planes.weights[plane.start + j * plane.spacing];
            }
            run_.tell(std::move(told));
        }
    }

    [[nodiscard]] std::uint64_t visits_before(std::size_t plane) const {
        return weights_.visits[plane] + visits_ - 1;
    }

    void leave(const Problem& problem) {
        if (penalty_) penalty_->retire(problem.first_plane);
        for (std::size_t k = 0; k < problem.planes; ++k)
            weights_.visits[problem.first_plane + k] += visits_;
    }

    static std::vector<std::size_t> planes_of(std::span<Problem* const> problems) {
        std::vector<std::size_t> planes;
        for (const Problem* problem : problems) {
            for (std::size_t k = 0; k < problem->planes; ++k)
                planes.push_back(problem->first_plane + k);
        }
        return planes;
    }

    Weights<T>& weights_;
    Run& run_;
    const Options& options_;
    std::vector<std::size_t> planes_;
    Scorer<Row> scorer_;
    Rule<Scorer<Row>> rule_;
    simd::ElementKernels<T> kernels_ = simd::element_kernels<T>();
    std::optional<PenaltyClock<Row>> penalty_;
    bool watched_;
    std::uint64_t visits_ = 0;
};

}  // namespace rosenblatt
