#include "support/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace rosenblatt {
namespace {

constexpr std::int32_t stray_byte = -1;

const std::uint8_t* as_bytes(std::string_view text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_ascii(std::string_view text) {
    return (std::accumulate(text.begin(), text.end(), char{0}, std::bit_or<char>()) & 0x80) == 0;
}

/// Calls visit(code point or stray_byte, its bytes) for each character.
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        std::int32_t code = stray_byte;
        const auto length =
            utf8proc_iterate(as_bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
        const std::size_t used = length > 0 ? static_cast<std::size_t>(length) : 1;
        visit(length > 0 ? code : stray_byte, text.substr(0, used));
        text.remove_prefix(used);
    }
}

bool changes_direction(std::int32_t code) {
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view no_break = "\xc2\xa0";
    const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
    while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break))) {
        text.remove_prefix(is_space(text.front()) ? 1 : no_break.size());
    }
    while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break))) {
        text.remove_suffix(is_space(text.back()) ? 1 : no_break.size());
    }
    return text;
}

bool equals_ignoring_case(std::string_view text, std::string_view other) {
    return std::equal(text.begin(), text.end(), other.begin(), other.end(),
                      [](char a, char b) { return lower(a) == lower(b); });
}

bool is_utf8(std::string_view text) {
    if (is_ascii(text)) return true;
    bool valid = true;
    for_each_character(text,
                       [&](std::int32_t code, auto /*bytes*/) { valid &= code != stray_byte; });
    return valid;
}

std::string normalised(std::string_view text, bool loosely) {
    std::string result(text);
    if (is_ascii(text)) {
        if (loosely)
            std::transform(result.begin(), result.end(), result.begin(),
                           [](char c) { return lower(c); });
        return result;
    }
    const auto options = static_cast<utf8proc_option_t>(
        UTF8PROC_STABLE | UTF8PROC_COMPOSE | (loosely ? UTF8PROC_CASEFOLD | UTF8PROC_COMPAT : 0));
    std::uint8_t* mapped = nullptr;
    const auto length =
        utf8proc_map(as_bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped, options);
    const std::unique_ptr<std::uint8_t, decltype(&std::free)> owner(mapped, &std::free);
    if (length >= 0) result.assign(mapped, mapped + length);
    return result;
}

std::string printable(std::string_view text) {
    std::string result;
    for_each_character(text, [&](std::int32_t code, std::string_view bytes) {
        if (code == '\n' || code == '\t' || code == '\r') {
            result += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
        } else if (code == stray_byte || utf8proc_category(code) == UTF8PROC_CATEGORY_CC ||
                   changes_direction(code)) {
            for (const char c : bytes)
                result += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(c));
        } else {
            result += bytes;
        }
    });
    return result;
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    for_each_character(text, [&](std::int32_t code, auto /*bytes*/) {
        width += code == stray_byte ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
    });
    return width;
}

std::string in_quotes(std::string_view text) {
    std::size_t cut = std::min<std::size_t>(text.size(), 60);
    while (cut < text.size() && cut > 0 && (text[cut] & 0xc0) == 0x80) --cut;
    return fmt::format("\"{}{}\"", printable(text.substr(0, cut)), cut < text.size() ? "…" : "");
}

std::string some_of(std::span<const std::string> texts, std::size_t most) {
    std::string result;
    for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) {
        result += (i == 0 ? "" : i + 1 == texts.size() ? " and " : ", ") + in_quotes(texts[i]);
    }
    if (texts.size() > most) result += fmt::format(" and {} more", grouped(texts.size() - most));
    return result;
}

std::string grouped(std::size_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
    if (count == 1) return fmt::format("1 {}", singular);
    if (plural.empty()) return fmt::format("{} {}s", grouped(count), singular);
    return fmt::format("{} {}", grouped(count), plural);
}

}  // namespace rosenblatt
