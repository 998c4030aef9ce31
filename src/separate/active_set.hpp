#pragma once

#include <functional>
#include <vector>

#include "separate/triangle.hpp"

namespace rosenblatt {

/// Rows, and weights with which their constraints add up to next to nothing.
struct Combination {
    std::vector<std::size_t> rows;
    std::vector<Extended> weights;
    /// The length of each row's part in the sum.
    std::vector<Extended> sizes;
    /// Whether what is left is only rounding.
    bool vanishes;
};

/// The shortest w with w·a ≥ 1 for the constraints given so far.
template <class Real>
class ActiveSet {
public:
    /// With more, the factor would take too much memory.
    static constexpr std::size_t most_active = 8000;

    /// `suspect` is shown each combination that may prove the constraints contradictory, and
    /// returns whether to stop.
    ActiveSet(std::size_t dimensions, Effort& effort,
              std::function<bool(const Combination&)> suspect);

    /// Adds a constraint that w violates. Those that it makes redundant go into `dropped`.
    /// Returns false if it can't go on: the constraints are contradictory, or precision has run
    /// out.
    bool add(Constraint<Real> constraint, std::vector<Constraint<Real>>& dropped);

    /// Removes the rounding that the steps have left in w.
    void refine(int rounds = 2);

    [[nodiscard]] const std::vector<Real>& plane() const { return w_; }
    [[nodiscard]] const std::vector<Constraint<Real>>& active() const { return active_; }

    [[nodiscard]] const std::vector<Real>& multipliers() const { return multipliers_; }
    [[nodiscard]] Real length() const {
        return std::sqrt(math_.dot(w_.data(), w_.data(), w_.size()));
    }

    /// No plane has a wider margin than the length of any convex combination of the constraints.
    [[nodiscard]] Extended margin_at_most() const;

private:
    /// A constraint as a part within the active ones' span, and the square of what is left.
    struct Projection {
        std::vector<Real> coordinates;
        Real squared_rest = 0;
    };

    [[nodiscard]] std::vector<Real> products_with(const std::vector<Real>& v) const;
    [[nodiscard]] Projection project(const Constraint<Real>& a) const;
    [[nodiscard]] Combination combination_with(const Constraint<Real>& a,
                                               const std::vector<Real>& shares,
                                               bool vanishes) const;
    void charge(std::size_t row_passes, std::size_t solves) const;
    bool become_careful();
    bool accept(Constraint<Real> a, const Projection& part, Real multiplier);

    /// Correcting every step doubles the digits and the cost, so it starts only once they are
    /// needed.
    bool careful_ = !Arithmetic<Real>::is_fast;
    Effort& effort_;
    std::function<bool(const Combination&)> suspect_;
    Arithmetic<Real> math_;
    std::vector<Constraint<Real>> active_;
    std::size_t active_values_ = 0;
    /// w = Σ multiplier·a, and none is negative.
    std::vector<Real> multipliers_;
    Triangle<Real> factor_;
    std::vector<Real> w_;
    Real longest_ = 0;
    unsigned stalls_ = 0;
};

}  // namespace rosenblatt
