#include "plot/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

/// The text must be UTF-8.
std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        std::size_t length = 1;
        while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
        characters.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return characters;
}

/// In ems. Even a combining mark counts, so that a limit on width is also one on bytes.
double width_of(std::string_view character) {
    if (character.size() > 1) return display_width(character) > 1 ? 1.05 : 0.65;
    const char c = character[0];
    if (std::string_view(" .,:;'!|()[]fijlrtI").find(c) != std::string_view::npos) return 0.36;
    if (std::string_view("mwMW@%").find(c) != std::string_view::npos) return 0.98;
    return c >= 'A' && c <= 'Z' ? 0.74 : 0.62;
}

}  // namespace

std::string escaped(std::string_view text) {
    const std::string shown = printable(text);
    std::string result;
    for (const std::string_view character : characters_of(shown)) {
        // XML forbids U+FFFE and U+FFFF, though they are valid UTF-8.
        const bool forbidden = character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
        result += character == "&"    ? "&amp;"
                  : character == "<"  ? "&lt;"
                  : character == ">"  ? "&gt;"
                  : character == "\"" ? "&quot;"
                  : forbidden         ? "\ufffd"
                                      : character;
    }
    return result;
}

double text_width(std::string_view text, double font_size) {
    const std::string shown = printable(text);
    double ems = 0;
    for (const std::string_view character : characters_of(shown)) ems += width_of(character);
    return ems * font_size;
}

std::string shortened(std::string_view text, double width, double font_size) {
    std::string shown = printable(text);
    if (text_width(shown, font_size) <= width) return shown;
    const auto characters = characters_of(shown);
    std::string start;
    std::string end;
    double room = width / font_size - 1;
    for (std::size_t first = 0, last = characters.size(); first < last;) {
        const bool from_start = first <= 2 * (characters.size() - last);
        const std::string_view next = from_start ? characters[first++] : characters[--last];
        room -= width_of(next);
        if (room < 0) break;
        from_start ? start.append(next) : end.insert(0, next);
    }
    return start + "…" + end;
}

std::vector<std::string> lines_within(std::string_view text, double width, double font_size) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(' '), text.size());
        const std::string word = shortened(text.substr(0, length), width, font_size);
        text.remove_prefix(std::min(length + 1, text.size()));
        if (!lines.empty() && text_width(lines.back() + ' ' + word, font_size) <= width) {
            lines.back() += ' ' + word;
        } else {
            lines.push_back(word);
        }
    }
    return lines;
}

std::string with_minus(std::string number) {
    if (number.starts_with('-')) number.replace(0, 1, "−");
    return number;
}

double rounded(double pixels) {
    return std::isnan(pixels) ? 0 : std::round(std::clamp(pixels, -1e6, 1e6) * 10) / 10 + 0.0;
}

std::string at(Point pixel) { return fmt::format("{} {}", rounded(pixel.x), rounded(pixel.y)); }

std::string line_through(std::span<const Point> pixels) {
    std::string path;
    for (const Point pixel : pixels) (path += path.empty() ? 'M' : 'L') += at(pixel);
    return path;
}

std::string text_at(Point pixel, std::string_view text, std::string_view attributes) {
    return fmt::format(R"(<text x="{}" y="{}"{}{}>{}</text>)", rounded(pixel.x), rounded(pixel.y),
                       attributes.empty() ? "" : " ", attributes, escaped(text));
}

std::string moved_to(Point pixel, std::string_view markup) {
    return fmt::format(R"svg(<g transform="translate({})">{}</g>)svg", at(pixel), markup);
}

std::string svg_element(double width, double height, std::string_view description,
                        std::string_view markup) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(style="max-width:100%;height:auto" role="img" aria-label="{2}" fill="{3}" )"
        R"(stroke-linejoin="round" font-size="16" font-family="Helvetica,Arial,'PingFang SC','Microsoft YaHei',)"
        R"('Noto Sans CJK SC',sans-serif"><rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n{4}</svg>\n",
        std::ceil(width), std::ceil(height), escaped(description), ink, markup);
}

}  // namespace rosenblatt::plot
