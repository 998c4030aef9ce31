#include "plot/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rosenblatt::plot {
namespace {

/// Okabe and Ito's colours for colour-blind readers, without the yellow, which is lost on white.
constexpr std::array<std::string_view, 7> colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#e69f00", "#56b4e9", "#444444"};
constexpr std::size_t shapes = 6;
static_assert(colours.size() * shapes == distinct_markers);

/// Path data about the current point. The shapes have about the same area.
std::string shape(std::size_t which, double radius) {
    const auto times = [&](double factor) { return rounded(factor * radius); };
    switch (which) {
        case 0:
            return fmt::format("m-{0} 0a{0} {0} 0 1 0 {1} 0a{0} {0} 0 1 0-{1} 0z", radius,
                               2 * radius);
        case 1:
            return fmt::format("m0-{}l{} {}h-{}z", times(1.4), times(1.25), times(2.2), times(2.5));
        case 2:
            return fmt::format("m-{0}-{0}h{1}v{1}h-{1}z", times(0.9), times(1.8));
        case 3:
            return fmt::format("m0-{0}l{0} {0}-{0} {0}-{0}-{0}z", times(1.3));
        case 4:
            return fmt::format("m0 {}l{}-{}h-{}z", times(1.4), times(1.25), times(2.2), times(2.5));
        default:
            return fmt::format("m-{1}-{1}v-{0}h{0}v{0}h{0}v{0}h-{0}v{0}h-{0}v-{0}h-{0}v-{0}z",
                               times(0.85), times(0.425));
    }
}

}  // namespace

std::string_view colour_of(std::size_t label) { return colours[label % colours.size()]; }

std::string marker(std::size_t label, Point pixel, double radius, std::string_view tip) {
    return fmt::format(R"(<path fill="{}" d="M{}{}"{})", colour_of(label), at(pixel),
                       shape(label % shapes, radius),
                       tip.empty() ? "/>" : "><title>" + escaped(tip) + "</title></path>");
}

std::string highlighted(std::size_t label, Point pixel) {
    return fmt::format(R"(<circle cx="{}" cy="{}" r="13" fill="#f0e442" stroke="{}"/>)",
                       rounded(pixel.x), rounded(pixel.y), ink) +
           marker(label, pixel, 7);
}

std::string ring(Point pixel, double radius, double thickness) {
    return fmt::format(
        R"(<circle cx="{}" cy="{}" r="{}" fill="none" stroke="{}" stroke-width="{}"/>)",
        rounded(pixel.x), rounded(pixel.y), rounded(radius), ink, thickness);
}

Legend legend_of(const std::vector<Key>& keys, double width) {
    constexpr double font = 15;
    constexpr double line = 25;
    constexpr double margin = 16;
    constexpr double around_text = 40;
    const double room = width - 2 * margin;
    std::vector<std::string> texts;
    double total = 0;
    double widest = 0;
    for (const Key& key : keys) {
        texts.push_back(shortened(key.text, room / (keys.size() > 8 ? 3 : 2) - around_text, font));
        total += text_width(texts.back(), font) + around_text;
        widest = std::max(widest, text_width(texts.back(), font) + around_text);
    }
    // Keys that fit on one line are centred, and more of them go in columns.
    const bool one_line = total <= room;
    Point place = {one_line ? (width - total) / 2 + 8 : margin, line / 2};
    std::string markup;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!one_line && place.x + widest > margin + room + 1) place = {margin, place.y + line};
        markup += moved_to({place.x + 10, place.y}, keys[i].symbol + text_at({15, 5}, texts[i]));
        place.x += one_line ? text_width(texts[i], font) + around_text : widest;
    }
    return {fmt::format(R"(<g class="legend" font-size="{}">{}</g>)", font, markup),
            place.y + line / 2 + 4};
}

}  // namespace rosenblatt::plot
