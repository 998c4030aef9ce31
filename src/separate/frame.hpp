#pragma once

#include <vector>

#include "separate/sides.hpp"

namespace rosenblatt {

/// Coordinates for the solver: each column as (value − center) / scale, and a last one that is 1.
/// Columns that would be all zeros have none.
class Frame {
public:
    /// The data's own units, in which margins are measured.
    static Frame unchanged(const Sides& sides);
    /// Every column of about the same size. A verdict is the same in any frame, and easiest in
    /// this.
    static Frame balanced(const Sides& sides);

    /// Centres on where some weighted rows lie, and scales to their spread, to see what divides
    /// them.
    void zoom(const Sides& sides, const std::vector<WitnessRow>& rows);

    [[nodiscard]] std::size_t dimensions() const { return axes_.size() + 1; }

    template <class Real>
    [[nodiscard]] Constraint<Real> constraint(const Sides& sides, std::size_t row) const;

    /// In the data's own units.
    template <class Real>
    [[nodiscard]] Plane plane(const std::vector<Real>& w) const;

private:
    struct Axis {
        std::size_t column;
        double center;
        /// A power of two, so that scaling never rounds.
        double factor;
    };

    static constexpr std::uint32_t no_axis = UINT32_MAX;

    Frame(const Sides& sides, bool balance);
    void list_centred();

    std::vector<Axis> axes_;
    std::vector<std::uint32_t> axis_of_column_;
    /// The axes on which a zero is not zero, so every sparse row has an entry.
    std::vector<std::uint32_t> centred_;
};

}  // namespace rosenblatt
