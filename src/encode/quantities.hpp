#pragma once

// Columns of numbers that are written with their unit.

#include <optional>
#include <string>

#include "encode/profile.hpp"

namespace rosenblatt {

/// A time of day is a number in this unit, counted from midnight.
constexpr std::string_view unit_of_times = "hours";

/// The unit, if 95% of the filled cells are numbers with the same one. Otherwise empty.
std::string unit_of(const ColumnProfile& found);

std::optional<double> number_with_unit(std::string_view text, std::string_view unit,
                                       DecimalMark mark);

}  // namespace rosenblatt
