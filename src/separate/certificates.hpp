#pragma once

// The solver only proposes. These checks, on the data as it is and with every rounding bounded,
// decide.

#include <optional>

#include "separate/active_set.hpp"
#include "separate/sides.hpp"

namespace rosenblatt {

/// If the plane provably has every row on its side, a lower bound on its margin.
std::optional<double> proven_margin(const Sides& sides, const Plane& plane);

/// An upper bound on the norms of the rows extended by a 1.
double radius_of(const Sides& sides);

/// The rows whose part in the combination is above this share of it, with weights that sum to 1 on
/// each side. Empty if a side has none.
std::vector<WitnessRow> witness_from(const Sides& sides, const Combination& combination,
                                     Extended least_share);

/// A row with its zeros filled in.
void write_out(const Sides& sides, std::size_t row, std::vector<double>& values);

/// The values of the row with the most weight.
std::vector<double> heaviest_of(const Sides& sides, const std::vector<WitnessRow>& rows);

/// Whether the two weighted means provably agree to witness_tolerance.
bool is_witness(const Sides& sides, const std::vector<WitnessRow>& rows);

}  // namespace rosenblatt
