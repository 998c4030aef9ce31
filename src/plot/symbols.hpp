#pragma once

// How classes are told apart: by colour and by shape.

#include <string>
#include <vector>

#include "plot/markup.hpp"

namespace rosenblatt::plot {

/// So many classes get a pair of colour and shape that is their own.
constexpr std::size_t distinct_markers = 42;

std::string_view colour_of(std::size_t label);

/// `tip` shows when the pointer rests on it.
std::string marker(std::size_t label, Point pixel, double radius, std::string_view tip = {});

/// A large marker on a bright disc.
std::string highlighted(std::size_t label, Point pixel);

std::string ring(Point pixel, double radius, double thickness);

/// A line of a legend. The symbol is drawn about the origin.
struct Key {
    std::string symbol;
    std::string text;
};

struct Legend {
    std::string markup;
    double height;
};

Legend legend_of(const std::vector<Key>& keys, double width);

}  // namespace rosenblatt::plot
