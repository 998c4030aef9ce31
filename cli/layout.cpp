#include "layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace rosenblatt::cli {

std::string listed(const Facts& facts) {
    constexpr std::size_t heading_width = 14;
    std::string text;
    for (const auto& [heading, fact] : facts.lines) {
        text += fmt::format("{:<{}}", heading, heading_width);
        for (const char c : fact) (text += c).append(c == '\n' ? heading_width : 0, ' ');
        text += '\n';
    }
    return text;
}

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
