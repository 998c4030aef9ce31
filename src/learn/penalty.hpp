#pragma once

// Penalties, as scikit-learn applies them to dense rows. At each visit, with rate η:
//
//     L2:  w *= max(0, 1 − η·l2), between the test and the update (Bottou, 2012)
//     L1:  after the update, each weight moves towards zero, but not past it, by u + sign(w)·q.
//          u grows by η·l1 at each visit, and q sums the weight's moves so far
//          (Tsuruoka, Tsujii and Ananiadou, 2009).
//
// The decay goes into one factor for all the weights. L1 moves are put off until a row needs the
// weight, and then made in one go, so a sparse row costs no more than its entries.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "learn/weights.hpp"
#include "simd/kernels.hpp"

namespace rosenblatt {

/// Applies the penalties to some of the planes, for one pass.
template <class Row>
class PenaltyClock {
    using T = typename Row::Value;

public:
    PenaltyClock(Weights<T>& weights, std::vector<std::size_t> planes, const Options& options)
        : weights_(weights),
          planes_(std::move(planes)),
          decay_(std::max(0.0, 1 - options.rate * options.penalty.l2)),
          pull_(options.rate * options.penalty.l1) {
        restart(1 / decay_);
    }

    /// Brings the weights that the row needs up to date. Returns the factor on the stored weights.
    double prepare(const Row& x) {
        if (pull_ == 0) return scale_;
        if constexpr (Row::is_sparse) {
            for (const std::size_t k : planes_)
                catch_up(k, x.size, [&](std::size_t i) { return x.column(i); });
            const Moment now = {static_cast<double>(visits_), total_pull_, 1 / (scale_ * decay_)};
            for (std::size_t i = 0; i < x.size; ++i) caught_up_[x.column(i)] = now;
        } else {
            for (const std::size_t k : planes_) catch_up(k);
            dense_caught_up_ = visits_;
        }
        return scale_;
    }

    /// Decays the weights for this visit, and returns the new factor.
    double advance() {
        if (scale_ * decay_ < smallest_scale) {
            for (const std::size_t k : planes_) fold_in(k, scale_ * decay_);
            restart(1);
        } else {
            scale_ *= decay_;
        }
        ++visits_;
        if (Row::is_sparse && pull_ > 0) total_pull_ += pull_ / scale_;
        return scale_;
    }

    /// Leaves the true weights in a plane that is to make no more visits.
    void retire(std::size_t k) {
        fold_in(k, scale_);
        std::erase(planes_, k);
    }

private:
    static constexpr double smallest_scale = sizeof(T) == sizeof(float) ? 1e-6 : 1e-9;

    /// When a column's weights last made their L1 moves.
    struct Moment {
        double visits;
        double total_pull;
        /// One over the factor at the visit after that.
        double next_inverse;
    };

    void restart(double next_inverse) {
        scale_ = 1;
        total_pull_ = 0;
        dense_caught_up_ = visits_;
        if (Row::is_sparse && pull_ > 0) {
            caught_up_.assign(weights_.layout().features,
                              {static_cast<double>(visits_), 0, next_inverse});
        }
    }

    void fold_in(std::size_t k, double factor) {
        if (pull_ > 0) catch_up(k);
        if (factor == 1) return;
        auto& plane = weights_.planes.each[k];
        const auto scaled = [&](double weight) { return static_cast<T>(weight * factor); };
        for (std::size_t j = 0; j < weights_.layout().features; ++j) {
            T& weight = weights_.planes.weights[plane.start + j * plane.spacing];
            weight = scaled(weight);
        }
        plane.peak = scaled(plane.peak);
    }

    /// u, as of now.
    [[nodiscard]] double owed(std::size_t k) const {
        return pull_ * static_cast<double>(weights_.visits[k] + visits_);
    }

    void catch_up(std::size_t k) {
        const std::size_t start = weights_.planes.each[k].start;
        if constexpr (Row::is_sparse) {
            catch_up(k, caught_up_.size(), [](std::size_t j) { return j; });
        } else if (dense_caught_up_ != visits_) {
            kernels_.shrink(&weights_.planes.weights[start], &weights_.paid[start],
                            weights_.layout().features, owed(k), scale_);
        }
    }

    /// Makes all the moves that some weights have missed. For each, the first clears its arrears,
    /// and each moves it by η·l1 more, which in stored units adds up to the growth of total_pull_.
    /// Whether a weight is zero, or gets there, is a coin toss, so neither is a branch.
    template <class ColumnOf>
    void catch_up(std::size_t k, std::size_t count, ColumnOf column_of) {
        const std::size_t spacing = weights_.planes.each[k].spacing;
        T* weights = &weights_.planes.weights[weights_.planes.each[k].start];
        double* paid = &weights_.paid[weights_.planes.each[k].start];
        if (columns_.size() < count) columns_.resize(count);
        std::size_t* behind = columns_.data();
        for (std::size_t i = 0; i < count; ++i) {
            *behind = column_of(i);
            behind += weights[*behind * spacing] != 0 ? 1 : 0;
        }
        const auto earlier_visits = static_cast<double>(weights_.visits[k]);
        const auto visits = static_cast<double>(visits_);
        const double pull = pull_;
        const double total_pull = total_pull_;
        const double owed_now = owed(k);
        const bool decays = decay_ != 1;
        for (const std::size_t column : std::span(columns_.data(), behind)) {
            const std::size_t place = column * spacing;
            const Moment then = caught_up_[column];
            if (then.visits == visits) continue;
            const double size = std::abs(weights[place]);
            const double sign = std::copysign(1.0, weights[place]);
            const double arrears = pull * (earlier_visits + then.visits) + sign * paid[place];
            const double left = size - arrears * then.next_inverse - (total_pull - then.total_pull);
            const double moved =
                decays && left < 0 ? moved_until_zero(size / then.next_inverse, arrears) : size;
            const std::array<double, 2> paid_now = {-sign * owed_now, paid[place] - sign * moved};
            paid[place] = paid_now[left < 0 ? 1 : 0];
            weights[place] = static_cast<T>(sign * (left + std::abs(left)) / 2) + T{0};
        }
    }

    /// How much of a weight the L1 moves take, and not the decay, on its way down to zero.
    [[nodiscard]] double moved_until_zero(double size, double arrears) const {
        if (size <= arrears + pull_) return size;
        // In units of the first visit, move number i takes pull·(1 + growth)ⁱ.
        const double growth = 1 / decay_ - 1;
        const double log_growth = std::log1p(growth);
        const double pulls = (size - arrears) / pull_;
        const double whole = std::floor(std::log1p(pulls * growth) / log_growth);
        const double grown = std::expm1(whole * log_growth);
        return arrears + pull_ * (whole + (pulls - grown / growth) / (1 + grown));
    }

    Weights<T>& weights_;
    std::vector<std::size_t> planes_;
    double decay_;
    double pull_;
    simd::ElementKernels<T> kernels_ = simd::element_kernels<T>();

    double scale_ = 1;
    std::uint64_t visits_ = 0;
    /// Σ η·l1 / scale over the visits.
    double total_pull_ = 0;
    std::vector<Moment> caught_up_;
    std::vector<std::size_t> columns_;
    std::uint64_t dense_caught_up_ = 0;
};

}  // namespace rosenblatt
