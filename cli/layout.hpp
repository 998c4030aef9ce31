#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rosenblatt::cli {

/// Lines that each have a heading and a fact.
struct Facts {
    std::string text;

    /// An empty fact is left out.
    void add(std::string_view heading, std::string_view fact);
};

/// The parts, separated by commas, in lines that fit beside a heading.
std::string wrapped(const std::vector<std::string>& parts);

/// To eight significant digits, which hides the rounding of sums such as 0.1 + 0.2.
std::string number(double value, int digits = 8);

using Grid = std::vector<std::vector<std::string>>;

/// The first column to the left and the others to the right, allowing for wide characters.
std::string aligned(const Grid& grid);

}  // namespace rosenblatt::cli
