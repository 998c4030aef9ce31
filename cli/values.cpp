#include "values.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "io/numbers.hpp"
#include "rosenblatt/names.hpp"
#include "support/text.hpp"

namespace rosenblatt::cli {

std::uint64_t parse_count(const std::string& text, std::uint64_t most) {
    std::string digits = text;
    std::erase(digits, ',');
    if (const auto number = parse_number(text);
        number && text.find_first_of("eE") != std::string::npos && *number == std::floor(*number)) {
        digits = fmt::format("{:.0f}", *number);
    }
    std::uint64_t count = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, count);
    if (error == std::errc::result_out_of_range || count > most)
        throw OptionError(
            fmt::format("expected at most {}, found {}", grouped(most), in_quotes(text)));
    if (error == std::errc() && stop == end &&
        (text.find(',') == std::string::npos || text == grouped(count))) {
        return count;
    }
    throw OptionError(fmt::format("expected a whole number, 0 or more, found {}", in_quotes(text)));
}

double parse_real(const std::string& text) {
    if (const auto number = parse_number(text)) return *number;
    throw OptionError(
        fmt::format("expected a finite number such as 0.5, found {}", in_quotes(text)));
}

bool parse_either(const std::string& text, std::string_view first, std::string_view second) {
    if (text == first || text == second) return text == first;
    throw OptionError(fmt::format("expected {} or {}, found {}", first, second, in_quotes(text)));
}

char parse_delimiter(const std::string& text) {
    if (text == "tab" || text == "\\t") return '\t';
    if (text == "space" || text == "spaces") return ' ';
    if (text == "comma") return ',';
    if (text == "semicolon") return ';';
    if (text.size() == 1) return text[0];
    throw OptionError(
        fmt::format("expected one character, tab or space, found {}", in_quotes(text)));
}

void parse_list(const std::string& text, std::vector<std::string>& items) {
    std::string item;
    bool quoted = false;
    for (const char c : text + ',') {
        if (c == '"' && (quoted || trim(item).empty())) {
            quoted = !quoted;
        } else if (c != ',' || quoted) {
            item += c;
        } else if (!trim(item).empty()) {
            items.emplace_back(trim(std::exchange(item, "")));
        }
    }
    if (quoted || items.empty())
        throw OptionError(fmt::format("expected a list, found {}", in_quotes(text)));
}

void parse_start(const std::string& text, Options& learner) {
    if (text == "zeros" || text == "ones" || text == "random") {
        learner.init = parse_choice<Init>(text);
        return;
    }
    std::vector<std::string> items;
    parse_list(text, items);
    if (items.size() == 1)
        throw OptionError(
            fmt::format("expected zeros, ones, random or W1,…,B, found {}", in_quotes(text)));
    learner.init = Init::given;
    for (const std::string& item : items) learner.given_weights.push_back(parse_real(item));
}

}  // namespace rosenblatt::cli
