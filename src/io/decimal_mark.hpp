#pragma once

#include <cstdint>

namespace rosenblatt {

/// What a column's numbers put before their fraction.
enum class DecimalMark : std::uint8_t {
    point,
    comma,
    /// Nothing has shown which. 1.234 is taken to have a point, and 1,234 is refused.
    likely_point,
    /// Nothing has shown which, and a comma is as likely. Both 1.234 and 1,234 are refused.
    unknown,
};

}  // namespace rosenblatt
