#pragma once

#include "plot/figure.hpp"
#include "plot/symbols.hpp"
#include "plot/view.hpp"

namespace rosenblatt::plot {

/// More points than this hide each other, and make a file slow to open.
constexpr std::size_t most_points = 3000;
constexpr double usual_width = 640;

/// A sample of rows on a chart, marked by class.
class Scatter {
public:
    /// The axes reach far enough for the sample and for `landmarks`.
    Scatter(const Subject& rows, View chosen_view, Sample chosen_rows,
            const std::vector<Point>& landmarks);

    [[nodiscard]] Point pixel_of(std::size_t row) const { return chart.pixel(view.place(row)); }
    [[nodiscard]] std::string rings_around(const std::vector<std::size_t>& rows) const;

    [[nodiscard]] Key class_key(std::size_t label) const;
    /// Of all the classes that can be told apart.
    [[nodiscard]] std::vector<Key> class_keys() const;

    [[nodiscard]] Figure figure(Figure::Frame result, const std::vector<Key>& keys) const;

    const Subject subject;
    const View view;
    const Sample sample;
    const double radius;
    const Chart chart;
};

Key ring_key(std::string text);

/// Opposite corners of the box around all the rows.
std::vector<Point> extent_of(const Subject& subject, const View& view);

}  // namespace rosenblatt::plot
