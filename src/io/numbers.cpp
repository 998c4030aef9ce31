#include "io/numbers.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "support/text.hpp"

namespace rosenblatt {
namespace {

using namespace std::string_view_literals;

constexpr std::array currency_signs = {"$"sv, "€"sv, "£"sv, "¥"sv, "￥"sv, "₹"sv, "₩"sv, "₽"sv};
constexpr std::array minus_signs = {"-"sv, "−"sv};
constexpr std::array plus_signs = {"+"sv};
constexpr std::array percent_signs = {"%"sv};
constexpr std::array group_signs = {" "sv, "\u00a0"sv, "\u202f"sv, "\u2009"sv, "'"sv, "’"sv};

bool strip_front(std::string_view& text, std::span<const std::string_view> signs) {
    return std::any_of(signs.begin(), signs.end(), [&](std::string_view sign) {
        if (!text.starts_with(sign)) return false;
        text.remove_prefix(sign.size());
        return true;
    });
}

bool strip_back(std::string_view& text, std::span<const std::string_view> signs) {
    return std::any_of(signs.begin(), signs.end(), [&](std::string_view sign) {
        if (!text.ends_with(sign)) return false;
        text = trim(text.substr(0, text.size() - sign.size()));
        return true;
    });
}

/// Moves the whole part to `plain`. Groups have three digits, or in India two before the last.
bool take_whole_part(std::string_view& text, char mark, std::string& plain) {
    const std::array other_mark = {mark == '.' ? ","sv : "."sv};
    const std::string_view first = take_while(text, is_digit);
    plain += first;
    std::size_t last_size = 0;
    while (strip_front(text, other_mark) || strip_front(text, group_signs)) {
        const std::string_view group = take_while(text, is_digit);
        last_size = group.size();
        if (first.empty() || first.size() > 3 || first[0] == '0' || last_size < 2 ||
            last_size > 3) {
            return false;
        }
        plain += group;
    }
    return last_size == 0 || last_size == 3;
}

std::optional<double> parse_with_mark(std::string_view text, char mark) {
    bool negative = text.starts_with('(') && text.ends_with(')');
    if (negative) text = trim(text.substr(1, text.size() - 2));
    negative = negative || strip_front(text, minus_signs) || strip_back(text, minus_signs);
    if (!negative) strip_front(text, plus_signs);
    const bool percent = strip_back(text, percent_signs);
    if (!percent && !strip_back(text, currency_signs) && strip_front(text, currency_signs)) {
        text = trim(text);
        negative = negative || strip_front(text, minus_signs);
    }
    if (text.empty() || (!is_digit(text[0]) && text[0] != mark)) return std::nullopt;

    std::string plain = negative ? "-" : "";
    if (!take_whole_part(text, mark, plain)) return std::nullopt;
    if (text.starts_with(mark)) {
        text.remove_prefix(1);
        (plain += '.') += take_while(text, is_digit);
    }
    if (!text.empty() && text[0] != 'e' && text[0] != 'E') return std::nullopt;
    return parse_number(plain += text);
}

bool is_any_of(std::string_view text, std::span<const std::string_view> spellings) {
    return std::any_of(spellings.begin(), spellings.end(), [&](std::string_view spelling) {
        return equals_ignoring_case(text, spelling);
    });
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    double value = 0;
    const char* end = text.data() + text.size();
    if (text.empty() || scan_number(text.data(), end, value) != end) return std::nullopt;
    return value;
}

std::optional<double> parse_formatted(std::string_view text, DecimalMark mark) {
    // Most cells that come here are words, and start with a letter.
    if (text.empty() || (text[0] >= 'A' && text[0] <= 'z')) {
        return std::nullopt;
    }
    if (text.find("\xef\xbc") != std::string_view::npos) {
        // Full-width digits and signs, as Chinese and Japanese keyboards type them.
        const std::string narrow = normalised(text, true);
        if (narrow != text) return parse_formatted(narrow, mark);
    }
    if (mark == DecimalMark::point) return parse_with_mark(text, '.');
    if (mark == DecimalMark::comma) return parse_with_mark(text, ',');
    const auto with_point = parse_with_mark(text, '.');
    const auto with_comma = parse_with_mark(text, ',');
    if (!with_point) return with_comma;
    if (!with_comma || with_comma == with_point) return with_point;
    const bool trusted =
        mark == DecimalMark::likely_point && text.find(',') == std::string_view::npos;
    return trusted ? with_point : std::nullopt;
}

std::optional<Quantity> parse_quantity(std::string_view text, DecimalMark mark) {
    constexpr std::size_t longest_unit = 12;
    const std::size_t end = std::min(text.find_first_not_of("0123456789.,+- "), text.size());
    const std::string_view unit = trim(text.substr(end));
    // A letter, or a sign such as °. After anything else, this is more likely a code or a range.
    if (unit.empty() || unit.size() > longest_unit || static_cast<unsigned char>(unit[0]) < 'A' ||
        unit.find(' ') != std::string_view::npos || end == 0 || text[end - 1] == '-') {
        return std::nullopt;
    }
    const auto number = parse_formatted(trim(text.substr(0, end)), mark);
    return number ? std::optional(Quantity{*number, unit}) : std::nullopt;
}

bool is_ambiguous_number(std::string_view text) {
    const auto with_point = parse_formatted(text, DecimalMark::point);
    const auto with_comma = parse_formatted(text, DecimalMark::comma);
    return with_point && with_comma && with_point != with_comma;
}

bool resembles_number(std::string_view text) {
    if (parse_formatted(text, DecimalMark::point) || parse_formatted(text, DecimalMark::comma)) {
        return true;
    }
    strip_front(text, plus_signs);
    double value = 0;
    const char* end = text.data() + text.size();
    return !text.empty() && fast_float::from_chars(text.data(), end, value).ptr == end &&
           !std::isnan(value);
}

bool is_missing(std::string_view text) {
    static constexpr std::array spellings = {""sv,     "?"sv,    "na"sv,   "n/a"sv, "nan"sv,
                                             "null"sv, "#n/a"sv, "<na>"sv, "\\n"sv, "n.a."sv};
    return text.size() <= 4 && (text.empty() || !is_digit(text[0])) && is_any_of(text, spellings);
}

bool is_missing_number(std::string_view text) {
    static constexpr std::array spellings = {"-"sv,    "--"sv,      "–"sv,       "—"sv,    "."sv,
                                             "none"sv, "missing"sv, "unknown"sv, "-nan"sv, "nil"sv};
    static constexpr std::array failed_formulas = {"#div/0!"sv, "#value!"sv, "#ref!"sv,
                                                   "#num!"sv,   "#name?"sv,  "#null!"sv};
    return is_missing(text) ||
           is_any_of(text, text.starts_with('#')
                               ? std::span<const std::string_view>(failed_formulas)
                               : spellings);
}

}  // namespace rosenblatt
