#include "plot/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/dates.hpp"

namespace rosenblatt::plot {
namespace {

constexpr double tick_font = 15;
constexpr double title_font = 16;

/// The first of 1, 2, 5, 10, 20, … times a power of ten that isn't below `least`.
double round_step(double least) {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

double first_step_of(std::initializer_list<double> steps, double least, double unit_beyond) {
    const auto* found = std::lower_bound(steps.begin(), steps.end(), least);
    return found != steps.end() ? *found
                                : unit_beyond * round_step(std::max(1.0, least / unit_beyond));
}

std::vector<double> multiples(double step, double low, double high) {
    std::vector<double> values;
    const double first = std::ceil(low / step);
    for (int i = 0; i < 40 && (first + i) * step <= high; ++i)
        values.push_back((first + i) * step + 0.0);
    return values;
}

std::vector<Tick> number_ticks(const Axis& axis, double least_step) {
    const double step =
        round_step(axis.ticks == Ticks::whole_numbers ? std::max(1.0, least_step) : least_step);
    const int last_place = static_cast<int>(std::floor(std::log10(step) + 1e-9));
    const int first_place =
        static_cast<int>(std::log10(std::max(-axis.low, axis.high)) + 400) - 400;
    const bool in_full = last_place >= -6 && last_place <= 6;
    std::vector<Tick> ticks;
    for (const double value : multiples(step, axis.low, axis.high)) {
        ticks.push_back(
            {value, with_minus(in_full ? fmt::format("{:.{}f}", value, std::max(0, -last_place))
                                       : fmt::format("{:.{}g}", value,
                                                     std::max(1, first_place - last_place + 1)))});
    }
    return ticks;
}

/// On the first of a month or a year.
std::vector<Tick> month_ticks(const Axis& axis, double least_months) {
    constexpr double days_in_month = 365.2425 / 12;
    const double step = first_step_of({1, 2, 3, 6}, least_months, 12);
    std::vector<Tick> ticks;
    for (const double month : multiples(step, 1970 * 12 + axis.low / days_in_month - 1,
                                        1970 * 12 + axis.high / days_in_month + 1)) {
        const std::string label =
            fmt::format("{:04}-{:02}", std::floor(month / 12), std::fmod(month, 12) + 1);
        const auto day = read_date(label + "-01").day_first;
        if (day && *day >= axis.low && *day <= axis.high)
            ticks.push_back({*day, step < 12 ? label : label.substr(0, 4)});
    }
    return ticks;
}

std::vector<Tick> date_ticks(const Axis& axis, double least_days) {
    constexpr double day = 24 * 60;
    if (least_days > 20) return month_ticks(axis, least_days / 30);
    const double step = first_step_of({1, 5, 15, 30, 60, 180, 360, 720}, least_days * day, day);
    std::vector<Tick> ticks;
    for (const double minutes : multiples(step, axis.low * day, axis.high * day)) {
        const double time = minutes - std::floor(minutes / day) * day;
        ticks.push_back(
            {minutes / day,
             time == 0 ? write_date(minutes / day)
                       : fmt::format("{:02}:{:02}", std::floor(time / 60), std::fmod(time, 60))});
    }
    return ticks;
}

/// Within one day the ticks are times, so the title has the date.
std::string title_of(const Axis& axis) {
    const bool one_day =
        axis.ticks == Ticks::dates && std::floor(axis.low) == std::floor(axis.high);
    return one_day ? axis.title + ", on " + write_date(axis.low) : axis.title;
}

/// Round values, at least `gap` apart on an axis of this length.
std::vector<Tick> ticks_of(const Axis& axis, double length, double gap) {
    if (axis.ticks == Ticks::none) return {};
    const double least_step = axis.high * (gap / length) - axis.low * (gap / length);
    return (axis.ticks == Ticks::dates ? date_ticks : number_ticks)(axis, least_step);
}

double widest_label(const std::vector<Tick>& ticks) {
    double widest = 0;
    for (const Tick& tick : ticks) widest = std::max(widest, text_width(tick.label, tick_font));
    return widest;
}

/// From 0 at the axis's low end to 1 at its high end. Halves can't overflow.
double share(const Axis& axis, double value) {
    return (value / 2 - axis.low / 2) / (axis.high / 2 - axis.low / 2);
}

}  // namespace

void Axis::cover(double least, double most, double padding) {
    constexpr double largest = std::numeric_limits<double>::max();
    if (!std::isfinite(least) || !std::isfinite(most)) least = most = 0;
    const double size = std::max(std::abs(least), std::abs(most));
    double room = most * padding - least * padding;
    if (room <= std::max(size * 1e-14, 1e-300))
        room = size < 1e-290 || ticks != Ticks::numbers ? 1 : size / 4;
    low = std::max(least - room, -largest);
    high = std::min(most + room, largest);
}

Chart::Chart(Axis across, Axis up, double full_width, double box_height)
    : x(std::move(across)),
      y(std::move(up)),
      width(full_width),
      bottom_(top_ + box_height),
      right_(width - 16),
      y_ticks_(ticks_of(y, box_height, 36)) {
    if (!is_line()) left_ = std::ceil(42 + widest_label(y_ticks_));
    const auto collide = [&](const Tick& one, const Tick& next) {
        return pixel({next.value, y.low}).x - pixel({one.value, y.low}).x <
               (text_width(one.label, tick_font) + text_width(next.label, tick_font)) / 2 + 10;
    };
    for (int gap = 48; gap < 300; gap += gap / 4) {
        x_ticks_ = ticks_of(x, right_ - left_, gap);
        if (std::adjacent_find(x_ticks_.begin(), x_ticks_.end(), collide) == x_ticks_.end()) break;
    }
}

Point Chart::pixel(Point value) const {
    return {left_ + share(x, value.x) * (right_ - left_),
            bottom_ - share(y, value.y) * (bottom_ - top_)};
}

std::vector<Point> Chart::pixels(std::vector<Point> values) const {
    for (Point& value : values) value = pixel(value);
    return values;
}

std::vector<Point> Chart::corners() const {
    return {{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}};
}

bool Chart::is_edge(Point from, Point to) const {
    const auto both_at = [](double a, double b, double edge) {
        return rounded(a) == edge && rounded(b) == edge;
    };
    return both_at(from.x, to.x, left_) || both_at(from.x, to.x, right_) ||
           both_at(from.y, to.y, top_) || both_at(from.y, to.y, bottom_);
}

std::string Chart::markup() const {
    std::string grid;
    std::string marks;
    std::string below;
    std::string beside;
    for (const auto& [value, label] : x_ticks_) {
        const double place = pixel({value, y.low}).x;
        const double half = text_width(label, tick_font) / 2;
        grid += fmt::format("M{}V{}", at({place, top_}), bottom_);
        marks += fmt::format("M{}v5", at({place, bottom_}));
        if (place >= half && place + half <= width) below += text_at({place, bottom_ + 21}, label);
    }
    for (const auto& [value, label] : y_ticks_) {
        const double place = pixel({x.low, value}).y;
        grid += fmt::format("M{}H{}", at({left_, place}), right_);
        marks += fmt::format("M{}h-5", at({left_, place}));
        beside += text_at({left_ - 8, place}, label, R"(dy="5")");
    }
    const std::string titles = text_at({(left_ + right_) / 2, bottom_ + 44},
                                       shortened(title_of(x), right_ - left_, title_font)) +
                               text_at({-(top_ + bottom_) / 2, 23},
                                       shortened(title_of(y), bottom_ - top_ + 16, title_font),
                                       R"svg(transform="rotate(-90)")svg");
    return fmt::format(
        R"(<path fill="none" stroke="#e9e9e9" d="{0}"/><path fill="none" stroke="#888" d="{1}"/>)"
        R"(<path class="box" fill="none" stroke="#888" d="{2}z"/><g font-size="{3}" fill="{4}">)"
        R"(<g class="x-ticks" text-anchor="middle">{5}</g><g class="y-ticks" text-anchor="end">{6})"
        R"(</g></g><g class="axis-titles" text-anchor="middle">{7}</g>)"
        "\n",
        grid, marks, line_through(pixels(corners())), tick_font, faint_ink, below, beside, titles);
}

}  // namespace rosenblatt::plot
