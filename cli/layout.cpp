#include "layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

constexpr std::size_t heading_width = 14;
constexpr std::size_t line_width = 80;

}  // namespace

void Facts::add(std::string_view heading, std::string_view fact) {
    if (!fact.empty()) text += fmt::format("{:<{}}{}\n", heading, heading_width, fact);
}

std::string wrapped(const std::vector<std::string>& parts) {
    std::string text;
    std::size_t used = heading_width;
    for (const std::string& part : parts) {
        const std::size_t width = display_width(part) + 2;
        if (!text.empty() && used + width > line_width) {
            text += ",\n" + std::string(heading_width, ' ');
            used = heading_width;
        } else if (!text.empty()) {
            text += ", ";
        }
        text += part;
        used += width;
    }
    return text;
}

std::string number(double value, int digits) { return fmt::format("{:.{}g}", value + 0.0, digits); }

std::string aligned(const Grid& grid) {
    std::vector<std::size_t> widths;
    for (const auto& row : grid) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], display_width(row[i]));
    }
    std::string text;
    for (const auto& row : grid) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - display_width(row[i]), ' ');
            text += i == 0 ? row[i] + padding : "  " + padding + row[i];
        }
        text += '\n';
    }
    return text;
}

}  // namespace rosenblatt::cli
