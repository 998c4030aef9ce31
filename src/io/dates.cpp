#include "io/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

using namespace std::string_view_literals;

bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

bool take(std::string_view& text, std::string_view expected) {
    const bool found = equals_ignoring_case(text.substr(0, expected.size()), expected);
    if (found) text.remove_prefix(expected.size());
    return found;
}

/// From 1, or 0. Three letters of a name are enough.
int place_among(std::string_view word, std::span<const std::string_view> names) {
    const auto found = std::find_if(names.begin(), names.end(), [&](std::string_view name) {
        return word.size() >= 3 && equals_ignoring_case(word, name.substr(0, word.size()));
    });
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

struct Part {
    int value = 0;
    /// 0 for a month's name.
    std::size_t digits = 0;
};

std::optional<Part> take_part(std::string_view& text) {
    static constexpr std::array months = {"january"sv,   "february"sv, "march"sv,    "april"sv,
                                          "may"sv,       "june"sv,     "july"sv,     "august"sv,
                                          "september"sv, "october"sv,  "november"sv, "december"sv};
    if (const std::string_view digits = take_while(text, is_digit); !digits.empty()) {
        if (digits.size() > 4 || digits.size() == 3) return std::nullopt;
        for (const std::string_view ending : {"st", "nd", "rd", "th"}) take(text, ending);
        return Part{static_cast<int>(parse_number(digits).value_or(0)), digits.size()};
    }
    const int month = place_among(take_while(text, is_letter), months);
    return month == 0 ? std::nullopt : std::optional(Part{month});
}

/// NaN if there is none.
double take_number(std::string_view& text, bool (*belongs)(char) = is_digit) {
    return parse_number(take_while(text, belongs)).value_or(NAN);
}

/// Takes 14:35, 14:35:07.5 or 2:35 PM. Returns the seconds since midnight.
std::optional<double> take_clock(std::string_view& text) {
    double hours = take_number(text);
    const double minutes = take(text, ":") ? take_number(text) : NAN;
    const double seconds =
        take(text, ":") ? take_number(text, [](char c) { return is_digit(c) || c == '.'; }) : 0;
    // Browsers and phones put a narrow space before AM and PM.
    take(text, "\u202f");
    text = trim(text);
    const bool late = take(text, "pm") || take(text, "p.m.");
    if (late || take(text, "am") || take(text, "a.m."))
        hours = std::fmod(hours, 12) + (late ? 12 : 0);
    if (!(hours <= 24 && minutes < 60 && seconds < 61)) return std::nullopt;
    return 3600 * hours + 60 * minutes + seconds;
}

/// The share of a day, for the whole of the text that follows a date.
std::optional<double> read_time(std::string_view text) {
    if (text.empty()) return 0;
    if (!take(text, "t")) take_while(text, [](char c) { return c == ' ' || c == ','; });
    const std::optional<double> seconds = take_clock(text);
    text = trim(text);
    double ahead = 0;
    if (const bool east = take(text, "+"); east || take(text, "-")) {
        ahead = take_number(text);
        ahead = take(text, ":") ? 60 * ahead + take_number(text)
                : ahead < 100   ? 60 * ahead
                                : ahead - 40 * std::floor(ahead / 100);
        if (!east) ahead = -ahead;
    }
    const bool ends = text.empty() || take(text, "z") || take(text, "utc") || take(text, "gmt");
    if (!seconds || !ends || !text.empty() || !(std::abs(ahead) < 1440)) return std::nullopt;
    return (*seconds - 60 * ahead) / 86400;
}

std::optional<double> days(Part year, Part month, Part day, double time) {
    if (year.digits < 2 || day.digits == 0 || day.digits > 2 || month.digits > 2)
        return std::nullopt;
    // Two digits are read as POSIX reads them.
    const int full = year.digits == 4 ? year.value : year.value + (year.value < 69 ? 2000 : 1900);
    const auto date = std::chrono::year(full) / month.value / day.value;
    if (!date.ok() || full < 1000) return std::nullopt;
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) + time;
}

DateReadings interpret(std::span<const Part> parts, bool dotted, double time) {
    const auto either = [](std::optional<double> date) { return DateReadings{date, date}; };
    if (parts.size() == 2) {
        const bool year_first = parts[0].digits == 4;
        if (dotted || parts[year_first ? 0 : 1].digits != 4) return {};
        return either(days(parts[year_first ? 0 : 1], parts[year_first ? 1 : 0], {1, 1}, time));
    }
    if (parts[0].digits == 4) return either(days(parts[0], parts[1], parts[2], time));
    if (parts[0].digits == 0) return either(days(parts[2], parts[0], parts[1], time));
    const auto day_first = days(parts[2], parts[1], parts[0], time);
    if (parts[1].digits == 0 || dotted) return either(day_first);
    return {day_first, days(parts[2], parts[0], parts[1], time)};
}

}  // namespace

std::string write_date(double days) {
    const std::chrono::year_month_day date(std::chrono::sys_days(
        std::chrono::days(static_cast<int>(std::clamp(std::floor(days), -1e6, 1e7)))));
    return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()});
}

std::optional<double> read_time_of_day(std::string_view text) {
    // 16:9 is a ratio. Nor is a zone allowed, since 09:00-10:00 is more likely a range.
    const std::size_t colon = text.substr(0, 3).find(':');
    if (colon == std::string_view::npos || text.size() < colon + 3 || !is_digit(text[colon + 2]))
        return std::nullopt;
    const std::optional<double> seconds = take_clock(text);
    return seconds && text.empty() ? std::optional(*seconds / 3600) : std::nullopt;
}

DateReadings read_date(std::string_view text) {
    static constexpr std::array weekdays = {"monday"sv, "tuesday"sv,  "wednesday"sv, "thursday"sv,
                                            "friday"sv, "saturday"sv, "sunday"sv};
    if (text.size() < 6 || text.size() > 48) return {};
    if (std::string_view rest = text; place_among(take_while(rest, is_letter), weekdays) != 0) {
        take(rest, ",");
        text = trim(rest);
    }
    std::array<Part, 3> parts;
    std::size_t count = 0;
    bool dotted = false;
    while (count < parts.size() && !text.empty()) {
        const auto part = take_part(text);
        if (!part) return {};
        parts[count++] = *part;
        const bool marked = take(text, "年") || take(text, "月") || take(text, "日");
        if (count == parts.size() || marked) continue;
        dotted |= text.starts_with('.') && part->digits != 0;
        const auto gap =
            take_while(text, [](char c) { return " -/.,"sv.find(c) != std::string_view::npos; });
        if (gap.size() > 2 || (!gap.empty() && text.empty())) return {};
    }
    const auto time = read_time(text);
    return count < 2 || !time ? DateReadings()
                              : interpret(std::span(parts).first(count), dotted, *time);
}

}  // namespace rosenblatt
