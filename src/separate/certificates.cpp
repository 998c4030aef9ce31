#include "separate/certificates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace rosenblatt {
namespace {

constexpr double roundoff = std::numeric_limits<double>::epsilon() / 2;
constexpr Extended extended_epsilon = std::numeric_limits<Extended>::epsilon();

/// A number printed in its shortest form, or read from a decimal, is within `roundoff` of this
/// size.
Extended size_of(double value) {
    return value == 0 ? 0 : std::max(std::abs(value), std::numeric_limits<double>::min());
}

/// A lower bound on y·(w·x + b), for the doubles and for any decimals that round to them.
Extended least_score(const Sides& sides, const Plane& plane, std::size_t row) {
    Extended sum = plane.bias;
    Extended magnitude = size_of(plane.bias);
    Extended terms = 4;
    sides.for_each_entry(row, [&](std::size_t column, double value) {
        sum += Extended{plane.weights[column]} * value;
        magnitude += size_of(plane.weights[column]) * size_of(value);
        ++terms;
    });
    return sides.sign(row) * sum - (2.01 * roundoff + terms * extended_epsilon) * magnitude;
}

Extended squared_length(const Sides& sides, std::size_t row) {
    Extended sum = 1;
    sides.for_each_entry(
        row, [&](std::size_t /*column*/, double value) { sum += Extended{value} * value; });
    return sum;
}

}  // namespace

std::optional<double> proven_margin(const Sides& sides, const Plane& plane) {
    Extended squares = Extended{plane.bias} * plane.bias;
    for (const double weight : plane.weights) squares += Extended{weight} * weight;
    const Extended length = std::sqrt(squares);
    const auto terms = static_cast<double>(sides.columns() + 8);
    const std::vector<double> scores = sides.signed_scores(plane);
    const std::vector<double>& norms = sides.squared_norms();
    const auto error_per_norm = static_cast<double>(4 * roundoff * terms * length);

    // Only a row whose quick score leaves it in the running for the least is looked at closely.
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const double error =
            error_per_norm * std::sqrt(norms[i] + 1) + terms * std::numeric_limits<double>::min();
        if (std::isfinite(scores[i]) && scores[i] - error >= least) continue;
        const auto score = static_cast<double>(least_score(sides, plane, sides.rows()[i]));
        if (!(score > 0)) return std::nullopt;
        least = std::min(least, score);
    }
    return static_cast<double>(least / length * (1 - 4 * roundoff - terms * extended_epsilon));
}

double radius_of(const Sides& sides) {
    const std::vector<double>& norms = sides.squared_norms();
    const double slack = 4 * roundoff * static_cast<double>(sides.columns() + 8);
    const double in_the_running = *std::max_element(norms.begin(), norms.end()) * (1 - slack);
    Extended largest = 0;
    for (std::size_t i = 0; i < norms.size(); ++i) {
        if (norms[i] >= in_the_running)
            largest = std::max(largest, squared_length(sides, sides.rows()[i]));
    }
    return static_cast<double>(std::sqrt(largest));
}

std::vector<WitnessRow> witness_from(const Sides& sides, const Combination& combination,
                                     Extended least_share) {
    const Extended least =
        least_share * *std::max_element(combination.sizes.begin(), combination.sizes.end());
    const auto side_of = [&](std::size_t i) {
        return sides.sign(combination.rows[i]) > 0 ? 1U : 0U;
    };
    std::array<Extended, 2> totals = {0, 0};
    for (std::size_t i = 0; i < combination.rows.size(); ++i) {
        if (combination.sizes[i] > least) totals[side_of(i)] += combination.weights[i];
    }
    std::vector<WitnessRow> rows;
    for (std::size_t i = 0; i < combination.rows.size() && totals[0] > 0 && totals[1] > 0; ++i) {
        const auto weight = static_cast<double>(combination.weights[i] / totals[side_of(i)]);
        if (combination.sizes[i] > least && weight > 0)
            rows.push_back({combination.rows[i], weight, side_of(i) == 1});
    }
    std::sort(rows.begin(), rows.end(),
              [](const WitnessRow& a, const WitnessRow& b) { return a.row < b.row; });
    return rows;
}

void write_out(const Sides& sides, std::size_t row, std::vector<double>& values) {
    values.assign(sides.columns(), 0);
    sides.for_each_entry(row, [&](std::size_t column, double value) { values[column] = value; });
}

std::vector<double> heaviest_of(const Sides& sides, const std::vector<WitnessRow>& rows) {
    std::vector<double> values;
    write_out(sides, std::ranges::max(rows, {}, &WitnessRow::weight).row, values);
    return values;
}

bool is_witness(const Sides& sides, const std::vector<WitnessRow>& rows) {
    std::array<Extended, 2> totals = {0, 0};
    for (const WitnessRow& member : rows) totals[member.positive ? 1 : 0] += member.weight;
    if (!(totals[0] > 0 && totals[1] > 0)) return false;

    // Values are taken from the heaviest row's, so a constant column sums to exactly 0.
    const std::vector<double> origin = heaviest_of(sides, rows);
    std::vector<double> values;
    const auto for_each_offset = [&](auto visit) {
        for (const WitnessRow& member : rows) {
            write_out(sides, member.row, values);
            const std::size_t side = member.positive ? 1 : 0;
            const Extended weight = member.weight / totals[side];
            for (std::size_t j = 0; j < values.size(); ++j)
                visit(j, side, weight, Extended{values[j]} - origin[j]);
        }
    };
    struct Sums {
        std::array<Extended, 2> means;
        Extended magnitude;
        Extended distance;
    };
    std::vector<Sums> columns(sides.columns());
    for_each_offset([&](std::size_t j, std::size_t side, Extended weight, Extended offset) {
        columns[j].means[side] += weight * offset;
        columns[j].magnitude += weight * std::abs(offset);
    });
    for_each_offset([&](std::size_t j, std::size_t side, Extended weight, Extended offset) {
        columns[j].distance += weight / 2 * std::abs(offset - columns[j].means[side]);
    });
    // The first term covers the weights' being printed as decimals.
    const Extended rounding =
        4 * roundoff + 4 * static_cast<Extended>(rows.size() + 2) * extended_epsilon;
    return std::all_of(columns.begin(), columns.end(), [&](const Sums& column) {
        const Extended error = rounding * column.magnitude;
        return std::abs(column.means[0] - column.means[1]) + error <=
               witness_tolerance * (column.distance - error) * (1 - 1e-9);
    });
}

}  // namespace rosenblatt
