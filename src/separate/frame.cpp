#include "separate/frame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "separate/certificates.hpp"

namespace rosenblatt {
namespace {

/// The power of two that takes a size to about 1.
double factor_for(Extended size) {
    return std::ldexp(1.0, std::clamp(-std::ilogb(size) - 1, -1000, 1000));
}

struct ColumnSummary {
    std::vector<double> lowest;
    std::vector<double> highest;
    std::vector<double> means;
    /// The rows that have no entry, where they are sparse.
    std::vector<std::size_t> absent;
};

ColumnSummary summarise(const Sides& sides) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::size_t columns = sides.columns();
    ColumnSummary all = {std::vector(columns, infinity), std::vector(columns, -infinity),
                         std::vector<double>(columns),
                         std::vector(columns, sides.is_sparse() ? sides.rows().size() : 0)};
    const double share = 1 / static_cast<double>(sides.rows().size());
    const auto add_rows = [&]<class Matrix>(const Matrix& matrix) {
        double* __restrict lowest = all.lowest.data();
        double* __restrict highest = all.highest.data();
        double* __restrict means = all.means.data();
        for (const std::size_t row : sides.rows()) {
            const auto x = row_at(matrix, row);
            for (std::size_t i = 0; i < x.size; ++i) {
                const std::size_t j = x.column(i);
                const double value = x.values[i];
                lowest[j] = value < lowest[j] ? value : lowest[j];
                highest[j] = value > highest[j] ? value : highest[j];
                means[j] += share * value;
                if constexpr (RowOf<Matrix>::is_sparse) --all.absent[j];
            }
        }
    };
    std::visit(add_rows, sides.examples().rows);
    return all;
}

}  // namespace

Frame Frame::unchanged(const Sides& sides) { return {sides, false}; }
Frame Frame::balanced(const Sides& sides) { return {sides, true}; }

Frame::Frame(const Sides& sides, bool balance) : axis_of_column_(sides.columns(), no_axis) {
    const ColumnSummary all = summarise(sides);
    for (std::size_t j = 0; j < sides.columns(); ++j) {
        const double lowest = all.absent[j] > 0 ? std::min(0.0, all.lowest[j]) : all.lowest[j];
        const double highest = all.absent[j] > 0 ? std::max(0.0, all.highest[j]) : all.highest[j];
        if (lowest == highest && (balance || lowest == 0)) continue;
        Axis axis = {j, 0, 1};
        if (balance) {
            // Centring fills a column, so a sparse one is left alone.
            if (2 * all.absent[j] < sides.rows().size())
                axis.center = std::clamp(all.means[j], lowest, highest);
            // The largest standard deviation for this mean and range. It enlarges a column that is
            // nearly always at one end, so that the few other rows are cheap to set apart.
            const Extended mean = std::clamp(all.means[j], lowest, highest);
            const Extended deviation = std::sqrt((highest - mean) * (mean - lowest));
            axis.factor = factor_for(std::max(deviation, (Extended{highest} - lowest) / 1024));
        }
        axis_of_column_[j] = static_cast<std::uint32_t>(axes_.size());
        axes_.push_back(axis);
    }
    list_centred();
}

void Frame::list_centred() {
    centred_.clear();
    for (std::uint32_t i = 0; i < axes_.size(); ++i) {
        if (axes_[i].center != 0) centred_.push_back(i);
    }
}

void Frame::zoom(const Sides& sides, const std::vector<WitnessRow>& rows) {
    // The heaviest row is the centre, since a mean would itself be rounded.
    const std::vector<double> center = heaviest_of(sides, rows);
    std::vector<Extended> spread(sides.columns());
    std::vector<double> values;
    for (const WitnessRow& member : rows) {
        write_out(sides, member.row, values);
        for (const Axis& axis : axes_)
            spread[axis.column] +=
                member.weight * std::abs(Extended{values[axis.column]} - center[axis.column]);
    }
    for (Axis& axis : axes_) {
        axis.center = center[axis.column];
        if (spread[axis.column] > 0) axis.factor = factor_for(spread[axis.column]);
    }
    list_centred();
}

template <class Real>
Constraint<Real> Frame::constraint(const Sides& sides, std::size_t row) const {
    const Real y = sides.sign(row);
    const auto along = [&](std::uint32_t i, double value) {
        return y * (Real{value} - axes_[i].center) * axes_[i].factor;
    };
    Constraint<Real> a = {row};
    const auto fill = [&]<class Matrix>(const Matrix& matrix) {
        const auto x = row_at(matrix, row);
        if constexpr (!RowOf<Matrix>::is_sparse) {
            a.values.reserve(dimensions());
            a.values.resize(axes_.size());
            for (std::uint32_t i = 0; i < axes_.size(); ++i)
                a.values[i] = along(i, x.values[axes_[i].column]);
            return;
        }
        a.indices = centred_;
        for (const std::uint32_t i : centred_) a.values.push_back(along(i, 0));
        for (std::size_t entry = 0; entry < x.size; ++entry) {
            const std::uint32_t i = axis_of_column_[x.column(entry)];
            if (i == no_axis) continue;
            if (axes_[i].center != 0) {
                const auto place = std::ranges::lower_bound(centred_, i) - centred_.begin();
                a.values[static_cast<std::size_t>(place)] = along(i, x.values[entry]);
            } else {
                a.values.push_back(along(i, x.values[entry]));
                a.indices.push_back(i);
            }
        }
    };
    std::visit(fill, sides.examples().rows);
    a.values.push_back(y);
    if (sides.is_sparse()) a.indices.push_back(static_cast<std::uint32_t>(axes_.size()));
    a.squared_norm = Arithmetic<Real>().dot(a.values.data(), a.values.data(), a.values.size());
    return a;
}

template <class Real>
Plane Frame::plane(const std::vector<Real>& w) const {
    Plane found = {std::vector<double>(axis_of_column_.size())};
    Extended bias = w.back();
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        const double weight = found.weights[axes_[i].column] =
            static_cast<double>(w[i] * axes_[i].factor);
        bias -= Extended{weight} * axes_[i].center;
    }
    found.bias = static_cast<double>(bias);
    return found;
}

template Constraint<double> Frame::constraint(const Sides&, std::size_t) const;
template Constraint<Extended> Frame::constraint(const Sides&, std::size_t) const;
template Plane Frame::plane(const std::vector<double>&) const;
template Plane Frame::plane(const std::vector<Extended>&) const;

}  // namespace rosenblatt
