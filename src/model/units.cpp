#include "model/units.hpp"

#include <algorithm>
#include <cmath>

#include "model/model.hpp"
#include "model/planes_of.hpp"
#include "rosenblatt/error.hpp"
#include "support/memory.hpp"

namespace rosenblatt {
namespace {

/// Calls convert(weights, bias) on each plane, in doubles.
template <class Convert>
LinearModel converted(const LinearModel& planes, Convert convert) {
    auto weights =
        std::visit([](const auto& all) { return std::vector<double>(all.begin(), all.end()); },
                   planes.weights);
    std::vector<double> bias = planes.bias;
    for (std::size_t k = 0; k < bias.size(); ++k) {
        convert(std::span(weights).subspan(k * planes.features(), planes.features()), bias[k]);
    }
    return {std::move(weights), std::move(bias)};
}

}  // namespace

bool keeps_units(const Schema& schema) {
    if (const auto* indexed = std::get_if<IndexedSchema>(&schema)) {
        return all_ones(indexed->divisors) ||
               std::ranges::all_of(indexed->divisors,
                                   [](double divisor) { return divisor == 1 || divisor == 0; });
    }
    return std::ranges::all_of(std::get<TableSchema>(schema).columns, [](const Column& column) {
        return column.center == 0 && column.scale == 1;
    });
}

bool keeps_matrix(const Schema& schema) {
    return matrix_columns(schema) == feature_count(schema) && keeps_units(schema);
}

Units::Units(const Schema& schema) {
    if (const auto* indexed = std::get_if<IndexedSchema>(&schema)) {
        for (const double divisor : indexed->divisors)
            features_.push_back({0, divisor != 0 ? divisor : 1});
        return;
    }
    for (const Column& column : std::get<TableSchema>(schema).columns) {
        features_.insert(features_.end(), column.features(), {column.center, column.scale});
    }
}

bool Units::centres() const {
    return std::any_of(features_.begin(), features_.end(),
                       [](const Feature& feature) { return feature.center != 0; });
}

// w·(x − center)/scale + b = (w/scale)·x + (b − w·center/scale)
void Units::to_file(std::span<double> weights, double& bias) const {
    for (std::size_t j = 0; j < weights.size(); ++j) {
        weights[j] /= features_.at(j).scale;
        bias -= weights[j] * features_[j].center;
    }
    if (!std::isfinite(bias))
        throw InputError("in the file's units, a weight is too large to hold");
}

LinearModel Units::from_file(const LinearModel& planes) const {
    return converted(planes, [&](std::span<double> weights, double& bias) {
        for (std::size_t j = 0; j < weights.size(); ++j) {
            bias += weights[j] * features_.at(j).center;
            weights[j] *= features_[j].scale;
        }
    });
}

LinearModel in_file_units(const Model& model) {
    const Units units(model.schema);
    return converted(planes_of(model), [&](std::span<double> weights, double& bias) {
        units.to_file(weights, bias);
    });
}

LinearModel in_matrix_columns(const Model& model) {
    LinearModel planes =
        keeps_units(model.schema) ? copy_of(planes_of(model).view()) : in_file_units(model);
    const auto* indexed = std::get_if<IndexedSchema>(&model.schema);
    if (indexed == nullptr || indexed->columns() == planes.features()) return planes;

    std::vector<double> spread(planes.planes() * indexed->columns());
    for (std::size_t k = 0; k < planes.planes(); ++k) {
        for (std::size_t j = 0; j < planes.features(); ++j) {
            spread[k * indexed->columns() + indexed->column_of(j)] = planes.weight(k, j);
        }
    }
    return {std::move(spread), std::move(planes.bias)};
}

}  // namespace rosenblatt
