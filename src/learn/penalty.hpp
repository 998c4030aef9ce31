#pragma once

// Penalties, as scikit-learn applies them to dense rows. At each visit, with rate η:
//
//     L2:  w *= max(0, 1 − η·l2), between the test and the update (Bottou, 2012)
//     L1:  after the update, each weight moves towards zero, but not past it, by u + sign(w)·q.
//          u grows by η·l1 at each visit, and q sums the weight's moves so far
//          (Tsuruoka, Tsujii and Ananiadou, 2009).
//
// The decay goes into one factor for all the weights. After its first L1 move, a weight that isn't
// zero has q = −sign(w)·u, and from then on each move is η·l1. So on sparse rows such a weight
// keeps, in place of q, the total of the moves at which it will reach zero, and a row costs no more
// than its entries.

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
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
          pull_(options.rate * options.penalty.l1),
          is_lazy_(Row::is_sparse && pull_ > 0) {
        restart(decay_);
    }

    /// Brings the weights that the row needs up to date. Returns the factor on the stored weights.
    double prepare(const Row& x) {
        if (pull_ == 0) return scale_;
        for (const std::size_t k : planes_) Row::is_sparse ? catch_up(k, x) : move_all(k);
        all_moved_at_ = visits_;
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
        if (is_lazy_) total_pull_ += pull_ / scale_;
        return scale_;
    }

    /// These go around a step on plane k, which follows `advance`.
    void before_update(std::size_t k, const Row& x) {
        if (is_lazy_) recall_paid(k, x, owed(k, visits_ - 1));
    }
    void after_update(std::size_t k, const Row& x) {
        if (is_lazy_) make_first_move(k, x);
    }

    /// Leaves the true weights in a plane that is to make no more visits.
    void retire(std::size_t k) {
        fold_in(k, scale_);
        std::erase(planes_, k);
    }

private:
    static constexpr double smallest_scale = sizeof(T) == sizeof(float) ? 1e-6 : 1e-9;

    /// Stands in for a row that has every column.
    [[nodiscard]] DenseRow<T> all_columns() const { return {nullptr, weights_.layout().features}; }

    /// Calls visit(weight, q) for the row's columns. Inlined, its loop runs short of registers.
    template <class Columns, class Visit>
    [[gnu::noinline]] void for_each_weight(std::size_t k, const Columns x, Visit visit) {
        const std::size_t spacing = weights_.planes.each[k].spacing;
        T* weights = &weights_.planes.weights[weights_.planes.each[k].start];
        double* paid = &weights_.paid[weights_.planes.each[k].start];
        for (std::size_t i = 0; i < x.size; ++i)
            visit(weights[x.column(i) * spacing], paid[x.column(i) * spacing]);
    }

    void restart(double next_scale) {
        scale_ = 1;
        total_pull_ = 0;
        first_scale_ = next_scale;
        all_moved_at_ = restarted_at_ = visits_;
        if (!is_lazy_) return;
        for (const std::size_t k : planes_) make_first_move(k, all_columns());
    }

    void fold_in(std::size_t k, double factor) {
        if (is_lazy_) {
            catch_up(k, all_columns());
            recall_paid(k, all_columns(), owed(k, visits_));
        } else if (pull_ > 0) {
            move_all(k);
        }
        if (factor == 1) return;
        auto& plane = weights_.planes.each[k];
        const auto scaled = [&](double weight) { return static_cast<T>(weight * factor); };
        for (std::size_t j = 0; j < weights_.layout().features; ++j) {
            T& weight = weights_.planes.weights[plane.start + j * plane.spacing];
            weight = scaled(weight);
        }
        plane.peak = scaled(plane.peak);
    }

    /// u, after so many visits of this pass.
    [[nodiscard]] double owed(std::size_t k, std::uint64_t visits) const {
        return pull_ * static_cast<double>(weights_.visits[k] + visits);
    }

    /// On dense rows: makes the moves of the latest visit.
    void move_all(std::size_t k) {
        if (all_moved_at_ == visits_) return;
        const std::size_t start = weights_.planes.each[k].start;
        kernels_.shrink(&weights_.planes.weights[start], &weights_.paid[start],
                        weights_.layout().features, owed(k, visits_), scale_);
    }

    template <class Number>
    using Bits = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
    static constexpr Bits<T> sign_bit = std::bit_cast<Bits<T>>(-T{0});

    /// Whether a weight is zero is a coin toss, so these decide on its bits, without a branch.
    static bool is_nonzero(T w) { return (std::bit_cast<Bits<T>>(w) & ~sign_bit) != 0; }

    template <class Number>
    static Number choose(bool first, Number a, Number b) {
        const Bits<Number> mask = Bits<Number>{0} - Bits<Number>{first};
        return std::bit_cast<Number>((std::bit_cast<Bits<Number>>(a) & mask) |
                                     (std::bit_cast<Bits<Number>>(b) & ~mask));
    }

    /// Whatever is left of a weight then has its total in place of q.
    template <class Columns>
    void make_first_move(std::size_t k, const Columns& x) {
        for_each_weight(k, x,
                        [u = owed(k, visits_), scale = scale_, inverse = 1 / scale_,
                         total = total_pull_](T& w, double& q) {
                            const double left =
                                std::abs(w) - (u + std::copysign(1.0, w) * q) * inverse;
                            const bool survives = is_nonzero(w) & (static_cast<T>(left) > 0);
                            q = choose(survives, total + left, q - w * scale);
                            w = choose(survives, std::copysign(static_cast<T>(left), w), T{0});
                        });
    }

    /// Makes all the moves that the weights have missed.
    template <class Columns>
    void catch_up(std::size_t k, const Columns& x) {
        for_each_weight(k, x, [this, k, total = total_pull_](T& w, double& q) {
            const auto before = std::bit_cast<Bits<T>>(w);
            const auto left = std::bit_cast<Bits<T>>(static_cast<T>(q - total));
            const Bits<T> if_nonzero = Bits<T>{0} - Bits<T>{is_nonzero(w)};
            const Bits<T> used_up = (left | (left - 1)) & sign_bit;
            if ((used_up & if_nonzero) != 0) [[unlikely]] {
                q = -std::copysign(owed(k, restarted_at_) + moved_until_zero(q * first_scale_), w);
                w = 0;
            } else {
                w = std::bit_cast<T>((left | (before & sign_bit)) & if_nonzero);
            }
        });
    }

    /// Puts q back in its place, for weights that have caught up.
    template <class Columns>
    void recall_paid(std::size_t k, const Columns& x, double u) {
        for_each_weight(k, x, [u](T& w, double& q) {
            q = choose(is_nonzero(w), -std::copysign(u, double{w}), q);
        });
    }

    /// How much of a weight the L1 moves take, and not the decay, on its way down to zero.
    [[nodiscard]] double moved_until_zero(double size) const {
        if (decay_ == 1 || size <= pull_) return size;
        // In units of the first visit, move number i takes pull·(1 + growth)ⁱ.
        const double growth = 1 / decay_ - 1;
        const double pulls = size / pull_;
        const double whole = std::floor(std::log1p(pulls * growth) / log_growth_);
        const double grown = std::expm1(whole * log_growth_);
        return pull_ * (whole + (pulls - grown / growth) / (1 + grown));
    }

    Weights<T>& weights_;
    std::vector<std::size_t> planes_;
    double decay_;
    double pull_;
    bool is_lazy_;
    double log_growth_ = std::log1p(1 / decay_ - 1);
    simd::ElementKernels<T> kernels_ = simd::element_kernels<T>();

    double scale_ = 1;
    std::uint64_t visits_ = 0;
    std::uint64_t all_moved_at_ = 0;
    /// Since the restart: Σ η·l1 / scale over the visits, and the scale at the first of them.
    std::uint64_t restarted_at_ = 0;
    double total_pull_ = 0;
    double first_scale_ = 1;
};

}  // namespace rosenblatt
