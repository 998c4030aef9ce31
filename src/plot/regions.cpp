#include "plot/regions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "plot/symbols.hpp"

namespace rosenblatt::plot {
namespace {

Point between(Point from, Point to, double share) {
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// Where a value that goes evenly from `here` to `there` passes 0.
double crossing(double here, double there) {
    if (here == there) return 0;
    const double share = here / (here - there);
    return share >= 0 && share <= 1 ? share : 0.5;
}

/// Above 0 if the way from a through b to c turns left.
double turn(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Finds outlines by marching squares. A ring of nodes that no class wins closes them at the edge.
class Contours {
public:
    Contours(const Mesh& mesh, std::span<const double> scores, double cut_off)
        : mesh_(mesh),
          cut_off_(cut_off),
          planes_(scores.size() / mesh.nodes.size()),
          width_(mesh.columns + 2),
          winners_(width_ * (mesh.rows + 2), nobody),
          links_(class_count(planes_)) {
        for (std::size_t node = 0; node < mesh.nodes.size(); ++node)
            winners_[(node / mesh.columns + 1) * width_ + node % mesh.columns + 1] =
                winner(scores, node);
        for (std::size_t cell = 0; cell + width_ + 1 < winners_.size(); ++cell)
            link_across({cell, cell + 1, cell + width_ + 1, cell + width_}, scores);
    }

    /// Halves the gap in which each point of each outline lies.
    void bisect(const ScoresAt& scores_at) {
        std::vector<Point> middles;
        for (const auto& links : links_) {
            for (const auto& [sides, link] : links)
                middles.push_back(between(link.inside, link.outside, 0.5));
        }
        const std::vector<double> scores = scores_at(middles);
        std::size_t nth = 0;
        for (std::size_t k = 0; k < links_.size(); ++k) {
            for (auto& [sides, link] : links_[k]) {
                (winner(scores, nth) == k ? link.inside : link.outside) = middles[nth];
                link.share = 0.5;
                ++nth;
            }
        }
    }

    Regions regions(const Chart& chart) {
        Regions found(links_.size());
        for (std::size_t k = 0; k < links_.size(); ++k) {
            while (!links_[k].empty()) found[k].push_back(take_loop(chart, links_[k]));
        }
        return found;
    }

private:
    /// Two neighbouring places, of which only the first is in the region.
    using Sides = std::pair<std::size_t, std::size_t>;
    /// Where an outline passes between them, and where it goes next.
    struct Link {
        Point inside;
        Point outside;
        double share;
        Sides next;
    };
    static constexpr std::size_t nobody = SIZE_MAX;

    [[nodiscard]] double score(std::span<const double> scores, std::size_t nth,
                               std::size_t k) const {
        return planes_ > 1 ? scores[nth * planes_ + k] : k == 0 ? cut_off_ : scores[nth];
    }

    [[nodiscard]] std::size_t winner(std::span<const double> scores, std::size_t nth) const {
        std::size_t best = 0;
        for (std::size_t k = 1; k < links_.size(); ++k)
            best = score(scores, nth, k) > score(scores, nth, best) ? k : best;
        return best;
    }

    [[nodiscard]] std::size_t node_at(std::size_t place) const {
        return (place / width_ - 1) * mesh_.columns + place % width_ - 1;
    }

    /// An outline that enters a cell by one side leaves it where its class's corners end.
    void link_across(const std::array<std::size_t, 4>& corner, std::span<const double> scores) {
        for (std::size_t first = 0; first < 4; ++first) {
            const std::size_t before = corner[(first + 3) % 4];
            const std::size_t k = winners_[corner[first]];
            const std::size_t rival = winners_[before];
            if (k == nobody || rival == k) continue;
            std::size_t last = first;
            while (winners_[corner[(last + 1) % 4]] == k) ++last;
            const std::size_t inside = node_at(corner[first]);
            const std::size_t outside = rival == nobody ? inside : node_at(before);
            const auto lead = [&](std::size_t node) {
                return rival == nobody ? 1 : score(scores, node, k) - score(scores, node, rival);
            };
            links_[k][{corner[first], before}] = {mesh_.nodes[inside],
                                                  mesh_.nodes[outside],
                                                  crossing(lead(inside), lead(outside)),
                                                  {corner[last % 4], corner[(last + 1) % 4]}};
        }
    }

    static Polygon take_loop(const Chart& chart, std::map<Sides, Link>& links) {
        Polygon loop;
        for (auto found = links.begin(); found != links.end();) {
            const Link link = found->second;
            const Point next = chart.pixel(between(link.inside, link.outside, link.share));
            const bool goes_straight_on =
                loop.size() >= 2 && loop.back() != next &&
                std::abs(turn(loop[loop.size() - 2], loop.back(), next)) < 1e-6;
            if (goes_straight_on) loop.pop_back();
            if (loop.empty() || loop.back() != next) loop.push_back(next);
            links.erase(found);
            found = links.find(link.next);
        }
        return loop;
    }

    const Mesh& mesh_;
    double cut_off_;
    std::size_t planes_;
    std::size_t width_;
    std::vector<std::size_t> winners_;
    /// For each class.
    std::vector<std::map<Sides, Link>> links_;
};

}  // namespace

Polygon clipped(const Polygon& polygon, Slope score) {
    const auto value = [&](Point point) { return score.a * point.x + score.b * point.y + score.c; };
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point from = polygon[i];
        const Point to = polygon[(i + 1) % polygon.size()];
        if (value(from) >= 0) kept.push_back(from);
        if ((value(from) >= 0) != (value(to) >= 0))
            kept.push_back(between(from, to, crossing(value(from), value(to))));
    }
    return kept;
}

// Andrew's monotone chain: the lower side from left to right, and then the upper side back.
Polygon convex_hull(std::vector<Point> points) {
    std::erase_if(points, [](Point point) { return std::isnan(point.x + point.y); });
    std::sort(points.begin(), points.end(),
              [](Point a, Point b) { return a.x < b.x || (a.x == b.x && a.y < b.y); });
    if (points.size() < 3) return points;
    Polygon hull;
    for (int side = 0; side < 2; ++side) {
        const std::size_t start = hull.size();
        for (const Point point : points) {
            while (hull.size() >= start + 2 && turn(hull[hull.size() - 2], hull.back(), point) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::reverse(points.begin(), points.end());
    }
    return hull;
}

Regions straight_regions(const Chart& chart, std::span<const Slope> scores) {
    Regions regions(scores.size());
    for (std::size_t k = 0; k < scores.size(); ++k) {
        Polygon won = chart.corners();
        for (std::size_t j = 0; j < scores.size() && !won.empty(); ++j) {
            const Slope lead = {scores[k].a - scores[j].a, scores[k].b - scores[j].b,
                                scores[k].c - scores[j].c};
            const bool loses_tie = j < k && lead.a == 0 && lead.b == 0 && lead.c == 0;
            if (j != k) won = loses_tie ? Polygon() : clipped(won, lead);
        }
        if (!won.empty()) regions[k].push_back(chart.pixels(std::move(won)));
    }
    return regions;
}

std::vector<Slope> slopes_of(const LinearModel& planes) {
    std::vector<Slope> slopes(planes.planes());
    for (std::size_t k = 0; k < slopes.size(); ++k) {
        slopes[k] = {planes.weight(k, 0), planes.features() > 1 ? planes.weight(k, 1) : 0,
                     planes.bias[k]};
    }
    return slopes;
}

Regions plane_regions(const Chart& chart, const Units& units, std::vector<Slope> planes,
                      double cut_off) {
    for (Slope& plane : planes) {
        std::array weights = {plane.a, plane.b};
        units.to_file(std::span(weights).first(chart.is_line() ? 1 : 2), plane.c);
        plane = {weights[0], weights[1], plane.c};
    }
    if (planes.size() == 1) planes.insert(planes.begin(), {0, 0, cut_off});
    return straight_regions(chart, planes);
}

Mesh::Mesh(const Chart& chart, std::size_t node_count)
    : columns(static_cast<std::size_t>(std::sqrt(1.4 * static_cast<double>(node_count)))),
      rows(chart.is_line() ? 2 : node_count / columns) {
    const auto along = [](const Axis& axis, std::size_t nth, std::size_t count) {
        return std::lerp(axis.low, axis.high,
                         static_cast<double>(nth) / static_cast<double>(count - 1));
    };
    for (std::size_t i = 0; i < columns * rows; ++i)
        nodes.push_back({along(chart.x, i % columns, columns), along(chart.y, i / columns, rows)});
}

std::vector<double> encoded(std::span<const Point> places, const Units& units,
                            std::size_t features) {
    std::vector<double> values;
    for (const Point place : places) {
        values.push_back(units.encode(0, place.x));
        if (features > 1) values.push_back(units.encode(1, place.y));
    }
    return values;
}

Regions curved_regions(const Chart& chart, const Mesh& mesh, std::span<const double> scores,
                       double cut_off, const ScoresAt& scores_at) {
    Contours contours(mesh, scores, cut_off);
    // A voted model's score jumps at the boundary, so interpolation alone would leave stairs.
    for (int round = 0; scores_at && round < 5; ++round) contours.bisect(scores_at);
    return contours.regions(chart);
}

std::string shading(const std::vector<Polygon>& outlines, std::string_view colour) {
    std::string path;
    for (const Polygon& outline : outlines) path += line_through(outline) + 'z';
    if (path.empty()) return "";
    return fmt::format(R"(<path fill="{}" opacity=".14" d="{}"/>)", colour, path);
}

std::string inner_sides(const Chart& chart, const Polygon& outline) {
    std::string path;
    bool joined = false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Point to = outline[(i + 1) % outline.size()];
        const bool inside = !chart.is_edge(outline[i], to);
        if (inside) path += (joined ? "" : 'M' + at(outline[i])) + 'L' + at(to);
        joined = inside;
    }
    return path;
}

std::string borders(const Chart& chart, const Regions& regions) {
    std::string path;
    // The first region's borders are all some other region's too.
    for (const auto& outlines : std::span(regions).subspan(1)) {
        for (const Polygon& outline : outlines) path += inner_sides(chart, outline);
    }
    return path;
}

std::string boundary_line(std::string_view path) {
    if (path.empty()) return "";
    return fmt::format(
        R"(<path class="boundary" fill="none" stroke="{}" stroke-width="2" d="{}"/>)", ink, path);
}

std::string dashed_line(std::string_view path) {
    if (path.empty()) return "";
    return fmt::format(
        R"(<path class="dashed" fill="none" stroke="{}" stroke-dasharray="5" d="{}"/>)", faint_ink,
        path);
}

std::string painted(const Regions& regions) {
    std::string markup;
    for (std::size_t k = 0; k < regions.size(); ++k) markup += shading(regions[k], colour_of(k));
    return markup;
}

}  // namespace rosenblatt::plot
