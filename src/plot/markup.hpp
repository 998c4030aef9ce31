#pragma once

// Text and numbers as SVG and HTML hold them. Users' text gets into either only through `escaped`.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rosenblatt::plot {

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

constexpr std::string_view ink = "#1a1a1a";
constexpr std::string_view faint_ink = "#555";

/// Shows as the text itself, in an element or an attribute, whatever bytes it has.
std::string escaped(std::string_view text);

/// A generous guess, since the viewer chooses the font.
double text_width(std::string_view text, double font_size);

/// With … for its middle if it is too wide, since long names often differ only at the end.
std::string shortened(std::string_view text, double width, double font_size);

std::vector<std::string> lines_within(std::string_view text, double width, double font_size);

/// With a true minus sign in front of a negative number.
std::string with_minus(std::string number);

/// To a tenth of a pixel, and never NaN or infinite.
double rounded(double pixels);

/// "x y", for a path or a transform.
std::string at(Point pixel);

/// Path data for straight lines through the points.
std::string line_through(std::span<const Point> pixels);

std::string text_at(Point pixel, std::string_view text, std::string_view attributes = {});
std::string moved_to(Point pixel, std::string_view markup);

/// An image that shrinks to fit a narrow screen. It has no ids or style sheet, which would clash
/// with those of others on one page.
std::string svg_element(double width, double height, std::string_view description,
                        std::string_view markup);

}  // namespace rosenblatt::plot
