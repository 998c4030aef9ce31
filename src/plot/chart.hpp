#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plot/markup.hpp"

namespace rosenblatt::plot {

enum class Ticks : std::uint8_t { numbers, whole_numbers, dates, none };

struct Axis {
    std::string title;
    Ticks ticks = Ticks::numbers;
    double low = 0;
    double high = 1;

    /// Runs from a little before `least` to a little after `most`, even if they are the same.
    void cover(double least, double most, double padding);
};

struct Tick {
    double value;
    std::string label;
};

/// Two axes, and the box between them in which things are drawn.
class Chart {
public:
    Chart(Axis across, Axis up, double full_width, double box_height);

    /// Whether it is a number line, on which height means nothing.
    [[nodiscard]] bool is_line() const { return y.ticks == Ticks::none; }
    [[nodiscard]] Point pixel(Point value) const;
    [[nodiscard]] std::vector<Point> pixels(std::vector<Point> values) const;
    /// The box's corners, as values.
    [[nodiscard]] std::vector<Point> corners() const;
    /// Whether the line between two pixels runs along the box's edge.
    [[nodiscard]] bool is_edge(Point from, Point to) const;

    /// The grid, the box, the ticks and the titles.
    [[nodiscard]] std::string markup() const;
    [[nodiscard]] double height() const { return bottom_ + 54; }

    const Axis x;
    const Axis y;
    const double width;

private:
    double top_ = 10;
    double bottom_;
    double left_ = 16;
    double right_;
    std::vector<Tick> x_ticks_;
    std::vector<Tick> y_ticks_;
};

}  // namespace rosenblatt::plot
