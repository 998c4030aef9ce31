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
    const double share = here / (here - there);
    return share >= 0 && share <= 1 ? share : 0.5;
}

/// Above 0 if the way from a through b to c turns left.
double turn(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Traces outlines by marching squares. A ring of nodes that no class wins closes them at the edge.
class Contours {
public:
    Contours(const Chart& chart, const Mesh& mesh, std::span<const double> scores, double cut_off)
        : mesh_(mesh),
          pixels_(chart.pixels(mesh.nodes)),
          scores_(scores),
          cut_off_(cut_off),
          planes_(scores.size() / mesh.nodes.size()),
          width_(mesh.columns + 2),
          winners_(width_ * (mesh.rows + 2), nobody) {
        for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
            std::size_t best = 0;
            for (std::size_t k = 1; k < classes(); ++k)
                best = score(node, k) > score(node, best) ? k : best;
            winners_[(node / mesh.columns + 1) * width_ + node % mesh.columns + 1] = best;
        }
    }

    Regions trace() {
        std::vector<std::map<Crossing, Crossing>> links(classes());
        for (std::size_t cell = 0; cell + width_ + 1 < winners_.size(); ++cell) {
            const std::array corner = {cell, cell + 1, cell + width_ + 1, cell + width_};
            // An outline that enters the cell by one side leaves where its class's corners end.
            for (std::size_t first = 0; first < 4; ++first) {
                const std::size_t k = winners_[corner[first]];
                const std::size_t before = corner[(first + 3) % 4];
                if (k == nobody || winners_[before] == k) continue;
                std::size_t last = first;
                while (winners_[corner[(last + 1) % 4]] == k) ++last;
                links[k][{corner[first], before}] = {corner[last % 4], corner[(last + 1) % 4]};
            }
        }
        Regions regions(classes());
        for (std::size_t k = 0; k < classes(); ++k) {
            while (!links[k].empty()) regions[k].push_back(take_loop(links[k]));
        }
        return regions;
    }

private:
    /// Two neighbouring places, of which only the first is in the region.
    using Crossing = std::pair<std::size_t, std::size_t>;
    static constexpr std::size_t nobody = SIZE_MAX;

    [[nodiscard]] std::size_t classes() const { return std::max<std::size_t>(2, planes_); }

    [[nodiscard]] double score(std::size_t node, std::size_t k) const {
        return planes_ > 1 ? scores_[node * planes_ + k] : k == 0 ? cut_off_ : scores_[node];
    }

    [[nodiscard]] std::size_t node_at(std::size_t place) const {
        return (place / width_ - 1) * mesh_.columns + place % width_ - 1;
    }

    [[nodiscard]] Point pixel_of(Crossing sides) const {
        const std::size_t inside = node_at(sides.first);
        const std::size_t rival = winners_[sides.second];
        if (rival == nobody) return pixels_[inside];
        const std::size_t outside = node_at(sides.second);
        const auto lead = [&](std::size_t node) {
            return score(node, winners_[sides.first]) - score(node, rival);
        };
        return between(pixels_[inside], pixels_[outside], crossing(lead(inside), lead(outside)));
    }

    Polygon take_loop(std::map<Crossing, Crossing>& links) const {
        Polygon loop;
        for (auto link = links.begin(); link != links.end();) {
            const Point next = pixel_of(link->first);
            if (loop.size() >= 2 && loop.back() != next &&
                std::abs(turn(loop[loop.size() - 2], loop.back(), next)) < 1e-6) {
                loop.pop_back();
            }
            if (loop.empty() || loop.back() != next) loop.push_back(next);
            const Crossing target = link->second;
            links.erase(link);
            link = links.find(target);
        }
        return loop;
    }

    const Mesh& mesh_;
    std::vector<Point> pixels_;
    std::span<const double> scores_;
    double cut_off_;
    std::size_t planes_;
    std::size_t width_;
    std::vector<std::size_t> winners_;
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
    std::sort(points.begin(), points.end());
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

std::vector<double> Mesh::encoded(const Units& units, std::size_t features) const {
    std::vector<double> values;
    for (const Point node : nodes) {
        values.push_back(units.encode(0, node.x));
        if (features > 1) values.push_back(units.encode(1, node.y));
    }
    return values;
}

Regions curved_regions(const Chart& chart, const Mesh& mesh, std::span<const double> scores,
                       double cut_off) {
    return Contours(chart, mesh, scores, cut_off).trace();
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

std::string painted(const Chart& chart, const Regions& regions) {
    std::string markup;
    for (std::size_t k = 0; k < regions.size(); ++k) markup += shading(regions[k], colour_of(k));
    return markup + boundary_line(borders(chart, regions));
}

}  // namespace rosenblatt::plot
