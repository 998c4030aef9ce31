#pragma once

// The shapes on a chart: where each class wins, and the hull of its rows.

#include <functional>
#include <span>
#include <vector>

#include "model/units.hpp"
#include "plot/chart.hpp"

namespace rosenblatt::plot {

using Polygon = std::vector<Point>;

/// The score a·x + b·y + c, of a chart's values.
struct Slope {
    double a = 0;
    double b = 0;
    double c = 0;
};

/// The part of a convex polygon where the score isn't below 0.
Polygon clipped(const Polygon& polygon, Slope score);

Polygon convex_hull(std::vector<Point> points);

/// For each class, the outlines of where its score is highest, in pixels. The first wins a tie.
using Regions = std::vector<std::vector<Polygon>>;

/// Exact, from a score for each class.
Regions straight_regions(const Chart& chart, std::span<const Slope> scores);

/// The planes of a model of one or two features.
std::vector<Slope> slopes_of(const LinearModel& planes);

/// For planes in the schema's units, on a chart in the file's. One is set against `cut_off`.
Regions plane_regions(const Chart& chart, const Units& units, std::vector<Slope> planes,
                      double cut_off = 0);

/// Values spread evenly over a chart's box, row after row.
struct Mesh {
    Mesh(const Chart& chart, std::size_t node_count);

    std::size_t columns;
    std::size_t rows;
    std::vector<Point> nodes;
};

/// A chart's values as rows in the schema's units.
std::vector<double> encoded(std::span<const Point> places, const Units& units,
                            std::size_t features);

using ScoresAt = std::function<std::vector<double>(std::span<const Point> places)>;

/// From a score for each node and plane. One plane's score is set against `cut_off`. Between nodes
/// the boundary is interpolated, after `scores_at`, if given, has narrowed it down.
Regions curved_regions(const Chart& chart, const Mesh& mesh, std::span<const double> scores,
                       double cut_off, const ScoresAt& scores_at = {});

std::string shading(const std::vector<Polygon>& outlines, std::string_view colour);

/// Path data for the lines between regions. Empty if one class has the whole box.
std::string borders(const Chart& chart, const Regions& regions);

/// The same, for the sides of one region that lie inside the box.
std::string inner_sides(const Chart& chart, const Polygon& outline);

std::string boundary_line(std::string_view path);
std::string dashed_line(std::string_view path);

/// Each region in its class's colour.
std::string painted(const Regions& regions);

}  // namespace rosenblatt::plot
