#include "plot/figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plot/markup.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace plot {
namespace {

constexpr double inset = 16;
constexpr double title_height = 38;

std::string title_line(const Figure& figure, std::string_view title) {
    // Bold letters are about a point wider.
    return text_at({inset, -10}, shortened(title, figure.width - 2 * inset, 18),
                   R"(class="title" font-size="17" font-weight="bold")");
}

std::string stacked(const Figure& figure, std::string_view under, std::string_view over) {
    return fmt::format(R"({}<g class="under">{}</g>{}<g class="over">{}</g>)"
                       "\n",
                       figure.backdrop, under, figure.points, over);
}

Block above_notes(const Figure& figure, std::string markup, const std::vector<std::string>& notes) {
    constexpr double font = 14;
    const std::string style =
        fmt::format(R"(class="note" font-size="{}" fill="{}")", font, faint_ink);
    double height = figure.height;
    for (const std::string& note : notes) {
        // The guess at a text's width is too generous for running prose.
        for (const std::string& line : lines_within(note, figure.width - 2 * inset, 0.95 * font))
            markup += text_at({inset, height += 19}, line, style);
    }
    return {moved_to({0, title_height}, markup), title_height + height + 12};
}

/// Shows the markup from one share of the loop to another. A viewer that can't animate shows what
/// ends the loop.
std::string during(double start, double end, double seconds, std::string_view markup) {
    return fmt::format(
        R"(<g visibility="{}"><animate attributeName="visibility" calcMode="discrete" )"
        R"(values="hidden;visible;{}" keyTimes="0;{:.4f};{:.4f}" dur="{:.2f}s" )"
        R"(repeatCount="indefinite"/>{}</g>)"
        "\n",
        end < 1 ? "hidden" : "visible", end < 1 ? "hidden" : "visible", start, end, seconds,
        markup);
}

}  // namespace

std::string layers_of(const Figure& figure) {
    return stacked(figure, figure.result.under, figure.result.over);
}

Block with_words(const Figure& figure) {
    return above_notes(figure, title_line(figure, figure.result.caption) + layers_of(figure),
                       figure.notes);
}

std::string sampling_note(std::size_t shown, std::size_t updates) {
    if (shown == updates) return "";
    return fmt::format("Showing {} of the {} updates.", grouped(shown), grouped(updates));
}

}  // namespace plot

bool has_updates(const Figure& figure) { return !figure.steps.empty(); }

std::string to_svg(const Figure& figure) {
    const auto [markup, height] = plot::with_words(figure);
    return plot::svg_element(figure.width, height, figure.result.caption, markup);
}

std::string to_animated_svg(const Figure& figure) {
    using namespace plot;
    if (!has_updates(figure)) return to_svg(figure);
    const std::size_t count = std::min<std::size_t>(figure.steps.size(), 61);
    const double each = std::clamp(12 / static_cast<double>(count), 0.3, 1.0);
    const double seconds = each * static_cast<double>(count) + 3;
    std::string under;
    std::string over;
    for (std::size_t i = 0; i <= count; ++i) {
        const Figure::Frame& frame =
            i == count ? figure.result : figure.steps[i * (figure.steps.size() - 1) / (count - 1)];
        const double start = each * static_cast<double>(i) / seconds;
        const double end = i == count ? 1 : each * static_cast<double>(i + 1) / seconds;
        under += during(start, end, seconds, frame.under);
        over += during(start, end, seconds, frame.over + title_line(figure, frame.caption));
    }
    std::vector<std::string> notes = figure.notes;
    notes.push_back(figure.step_notes.at(0));
    notes.push_back(sampling_note(count - 1, figure.updates));
    const auto [markup, height] = above_notes(figure, stacked(figure, under, over), notes);
    return svg_element(figure.width, height, figure.result.caption, markup);
}

}  // namespace rosenblatt
