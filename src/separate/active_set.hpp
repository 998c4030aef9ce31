#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "separate/lineup.hpp"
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

    /// How many constraints are best offered at once.
    [[nodiscard]] std::size_t batch_size() const;

    /// Adds those of the constraints that have w·a below `enough` when their turn comes, and
    /// returns how many that was. The others, and any that become redundant, go into `unused`.
    /// Returns nothing if it can't go on: the constraints are contradictory, or precision has run
    /// out.
    std::optional<std::size_t> add(std::vector<Constraint<Real>> constraints, double enough,
                                   std::vector<Constraint<Real>>& unused);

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
    [[nodiscard]] Projection project(const Constraint<Real>& a,
                                     std::vector<Real> estimate = {}) const;
    [[nodiscard]] Combination combination_with(const Constraint<Real>& a,
                                               const std::vector<Real>& shares,
                                               bool vanishes) const;
    void charge(std::size_t row_passes, std::size_t solves) const;
    [[nodiscard]] bool gains_from_lineup() const;
    bool add_one(Constraint<Real> constraint, Real score, std::vector<Real> coordinates,
                 std::vector<Constraint<Real>>& dropped);
    Real drop(std::size_t place, std::vector<Real>& coordinates,
              std::vector<Constraint<Real>>& dropped);
    void rebuild_plane();
    bool become_careful();
    bool rebuild_factor();
    bool accept(Constraint<Real> a, const Projection& part, Real multiplier);

    /// Correcting every step doubles the digits and the cost, so it starts only once they are
    /// needed.
    bool careful_ = !Arithmetic<Real>::is_fast;
    /// Above 0 while the factor has columns from before that.
    std::size_t steps_until_rebuild_ = 0;
    Effort& effort_;
    std::function<bool(const Combination&)> suspect_;
    Arithmetic<Real> math_;
    std::vector<Constraint<Real>> active_;
    std::size_t active_values_ = 0;
    /// w = Σ multiplier·a, and none is negative.
    std::vector<Real> multipliers_;
    Triangle<Real> factor_;
    std::vector<Real> w_;
    /// While there is one, w_ is out of date.
    std::optional<Lineup> lineup_;
    Real longest_ = 0;
    unsigned stalls_ = 0;
};

}  // namespace rosenblatt
