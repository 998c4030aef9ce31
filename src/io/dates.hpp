#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rosenblatt {

/// Days since 1970, with the time of day as a fraction. A date such as 03/04/2025 has two readings,
/// and one such as 25/12/2025 has only the first. Where the order isn't in doubt, both are the
/// same.
struct DateReadings {
    std::optional<double> day_first;
    std::optional<double> month_first;

    [[nodiscard]] bool is_date() const { return day_first || month_first; }

    /// The reading in a known order, or the only one that there can be.
    [[nodiscard]] std::optional<double> in_order(std::optional<bool> is_day_first) const {
        if (is_day_first) return *is_day_first ? day_first : month_first;
        return day_first == month_first ? day_first : std::nullopt;
    }
};

/// Reads 2025-12-25, 25.12.2025, 12/25/25, 25 Dec 2025, December 25, 2025, Dec-2025 and
/// 2025年12月25日, each with or without a time.
DateReadings read_date(std::string_view text);

/// The hours since midnight, of 14:35, 14:35:07 or 2:35 PM.
std::optional<double> read_time_of_day(std::string_view text);

/// As 2025-12-25.
std::string write_date(double days);

/// Collects what a column's dates show of their order.
struct DateOrderVotes {
    std::size_t day_first = 0;
    std::size_t month_first = 0;

    void add(const DateReadings& date, std::size_t count = 1) {
        if (date.day_first.has_value() != date.month_first.has_value())
            (date.day_first ? day_first : month_first) += count;
    }

    [[nodiscard]] std::optional<bool> is_day_first() const {
        return day_first + month_first == 0 ? std::nullopt
                                            : std::optional(day_first >= month_first);
    }
};

}  // namespace rosenblatt
