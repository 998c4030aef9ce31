#include "plot/scatter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "learn/random.hpp"
#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

struct Extent {
    Point least = {HUGE_VAL, HUGE_VAL};
    Point most = {-HUGE_VAL, -HUGE_VAL};

    /// A coordinate that is NaN changes nothing.
    void add(Point point) {
        least = {std::min(least.x, point.x), std::min(least.y, point.y)};
        most = {std::max(most.x, point.x), std::max(most.y, point.y)};
    }
};

Chart chart_for(const View& view, const Sample& sample, const std::vector<Point>& landmarks) {
    Extent extent;
    for (const Point point : landmarks) extent.add(point);
    for (const std::size_t row : sample.rows) extent.add(view.place(row));
    const double padding = sample.population <= 20 ? 0.25 : 0.06;
    Axis x = view.x;
    Axis y = view.y;
    x.cover(extent.least.x, extent.most.x, padding);
    y.cover(extent.least.y, extent.most.y, padding);
    if (y.ticks != Ticks::none) return {x, y, usual_width, 390};
    y.low = extent.least.y - 1;
    y.high = extent.most.y + 1;
    return {x, y, usual_width, std::min(390.0, 34 * (y.high - y.low))};
}

double radius_for(std::size_t points) {
    return points <= 30 ? 7 : points <= 300 ? 5 : points <= 1200 ? 3.5 : 2.5;
}

}  // namespace

Scatter::Scatter(const Subject& rows, View chosen_view, Sample chosen_rows,
                 const std::vector<Point>& landmarks)
    : subject(rows),
      view(std::move(chosen_view)),
      sample(std::move(chosen_rows)),
      radius(radius_for(sample.rows.size())),
      chart(chart_for(view, sample, landmarks)) {}

std::string Scatter::rings_around(const std::vector<std::size_t>& rows) const {
    const double thickness = rows.size() <= 30 ? 1.6 : rows.size() <= 300 ? 0.9 : 0.5;
    std::string markup;
    for (const std::size_t row : rows) markup += ring(pixel_of(row), 1.6 * radius + 0.8, thickness);
    return markup;
}

Key Scatter::class_key(std::size_t label) const {
    return {marker(subject.style_of(label), {}, 6),
            label < subject.classes.size() ? subject.classes[label] : "(other labels)"};
}

std::vector<Key> Scatter::class_keys() const {
    const std::size_t classes = subject.classes.size();
    std::vector<Key> keys;
    for (std::size_t k = 0; k < std::min(classes, distinct_markers); ++k)
        keys.push_back(class_key(k));
    if (classes > distinct_markers)
        keys.push_back({"", fmt::format("{} more", grouped(classes - distinct_markers))});
    if (std::any_of(sample.rows.begin(), sample.rows.end(),
                    [&](std::size_t row) { return subject.label(row) == classes; })) {
        keys.push_back(class_key(classes));
    }
    return keys;
}

Figure Scatter::figure(Figure::Frame result, const std::vector<Key>& keys) const {
    // In the file's order, a class that comes last would cover the others.
    std::vector<std::size_t> order = sample.rows;
    Random random(0, 2);
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
    std::string points;
    for (const std::size_t row : order) {
        points += marker(subject.style_of(subject.label(row)), pixel_of(row), radius,
                         fmt::format("row {}", row + subject.first_row));
        points += '\n';
    }
    const Legend legend = legend_of(keys, chart.width);
    Figure figure = {
        chart.width, chart.height() + legend.height,
        chart.markup() + moved_to({0, chart.height()}, legend.markup),
        fmt::format(
            R"(<g class="points" fill-opacity=".85" stroke="#fff" stroke-width="{}">{}</g>)",
            radius >= 5 ? 0.8 : 0.3, points),
        std::move(result)};
    if (!view.note.empty()) figure.notes.push_back(view.note);
    if (sample.rows.size() < sample.population) {
        figure.notes.push_back(fmt::format("Showing a sample of {} of the {} rows.",
                                           grouped(sample.rows.size()),
                                           grouped(sample.population)));
    }
    return figure;
}

Key ring_key(std::string text) { return {ring({}, 8, 1.6), std::move(text)}; }

std::vector<Point> extent_of(const Subject& subject, const View& view) {
    Extent extent;
    subject.for_each_row([&](std::size_t row) { extent.add(view.place(row)); });
    return {extent.least, extent.most};
}

}  // namespace rosenblatt::plot
