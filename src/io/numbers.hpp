#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include "io/decimal_mark.hpp"

namespace rosenblatt {

/// Takes a run of characters from the front of the text.
inline std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
    const std::string_view run(text.begin(), std::find_if_not(text.begin(), text.end(), belongs));
    text.remove_prefix(run.size());
    return run;
}

/// Reads a finite number with no signs of grouping or units from the front of the text. Returns
/// where it ends, or null.
inline const char* scan_number(const char* at, const char* end, double& value, char mark = '.') {
    // The sign is often a coin toss, so it is taken here, without a branch.
    static constexpr std::array<double, 2> signs = {1, -1};
    if (at == end) return nullptr;
    const auto minus = static_cast<std::size_t>(*at == '-');
    at += minus | static_cast<std::size_t>(*at == '+');
    if (at == end || *at == '-') return nullptr;
    const auto result = fast_float::from_chars_advanced(
        at, end, value, fast_float::parse_options(fast_float::chars_format::general, mark));
    value *= signs[minus];
    return result.ec == std::errc() && std::isfinite(value) ? result.ptr : nullptr;
}

/// The whole text as such a number.
std::optional<double> parse_number(std::string_view text);

/// The whole text as a number that a person or a spreadsheet has written: 1,234.50, 1 234,5,
/// $12, (12) or 12- for −12, or 12% for 12.
std::optional<double> parse_formatted(std::string_view text, DecimalMark mark);

struct Quantity {
    double number;
    std::string_view unit;
};

/// The whole text as a number and a unit, such as 12 kg or 27°C.
std::optional<Quantity> parse_quantity(std::string_view text, DecimalMark mark);

/// Whether the text is one number with a decimal point and another with a decimal comma.
bool is_ambiguous_number(std::string_view text);

/// Whether the text is meant as a number, even if an infinite or ambiguous one.
bool resembles_number(std::string_view text);

/// The spellings of a missing value in any column: nothing, ?, NA, null and the like.
bool is_missing(std::string_view text);

/// Those, and the ones that could be a category but not a number: -, ., none, #DIV/0!.
bool is_missing_number(std::string_view text);

}  // namespace rosenblatt
