#pragma once

// Columns of numbers that are written with their unit.

#include <optional>
#include <string>

#include "encode/profile.hpp"

namespace rosenblatt {

/// The unit, if every filled cell is a number with the same one. Otherwise empty.
std::string unit_of(const ColumnProfile& found);

std::optional<double> number_with_unit(std::string_view text, std::string_view unit,
                                       DecimalMark mark);

}  // namespace rosenblatt
