#include "rosenblatt/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/plain_score.hpp"
#include "model/planes_of.hpp"

namespace rosenblatt {
namespace {

std::vector<std::size_t> column_of_features(const Schema& schema) {
    std::vector<std::size_t> columns;
    if (const auto* table = std::get_if<TableSchema>(&schema)) {
        for (std::size_t i = 0; i < table->columns.size(); ++i)
            columns.insert(columns.end(), table->columns[i].features(), i);
        return columns;
    }
    columns.resize(feature_count(schema));
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
}

void sort_by(std::vector<Effect>& effects, double direction) {
    std::stable_sort(effects.begin(), effects.end(), [&](const Effect& a, const Effect& b) {
        return direction * a.size > direction * b.size;
    });
}

}  // namespace

std::vector<std::string> column_names(const Schema& schema) {
    const auto* table = std::get_if<TableSchema>(&schema);
    if (table == nullptr) return feature_names(schema);
    std::vector<std::string> names;
    for (const Column& column : table->columns) names.push_back(column.name);
    return names;
}

std::vector<Explanation> explain(const Model& model, const Rows& rows,
                                 std::span<const Label> predictions) {
    const LinearModel& planes = planes_of(model);
    const std::vector<std::size_t> columns = column_of_features(model.schema);
    // The explanation of a row of zeros, for each plane.
    std::vector<Explanation> blanks(planes.planes());
    for (std::size_t k = 0; k < blanks.size(); ++k) {
        blanks[k].base = planes.bias[k];
        for (std::size_t j = 0; j < model.feature_means.size(); ++j) {
            if (blanks[k].effects.size() == columns[j])
                blanks[k].effects.push_back({columns[j], 0});
            blanks[k].effects.back().size -= planes.weight(k, j) * model.feature_means[j];
            blanks[k].base += planes.weight(k, j) * model.feature_means[j];
        }
    }
    std::vector<Explanation> all;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        const std::size_t k = planes.planes() == 1 ? 0 : static_cast<std::size_t>(predictions[row]);
        std::vector<Effect>& effects = all.emplace_back(blanks[k]).effects;
        const auto add = [&](std::size_t j, double value) {
            if (value == 0) return;
            if (model.feature_means.empty() &&
                (effects.empty() || effects.back().column != columns[j]))
                effects.push_back({columns[j], 0});
            (model.feature_means.empty() ? effects.back() : effects[columns[j]]).size +=
                planes.weight(k, j) * value;
        };
        std::visit([&](const auto& matrix) { in_column_order(row_at(matrix, row), add); }, rows);
        sort_by(effects, planes.planes() == 1 && predictions[row] == 0 ? -1 : 1);
    }
    return all;
}

// The standard deviation of a column's effect, or over several planes its root mean square.
// A column's categories exclude each other, and its words are taken as independent.
std::vector<Effect> influences(const Model& model) {
    const LinearModel& planes = planes_of(model);
    const std::vector<std::size_t> columns = column_of_features(model.schema);
    const auto* table = std::get_if<TableSchema>(&model.schema);
    std::vector<double> variances(columns.back() + 1);
    for (std::size_t k = 0; k < planes.planes(); ++k) {
        std::vector<double> category_means(variances.size());
        for (std::size_t j = 0; j < columns.size(); ++j) {
            const double weight = planes.weight(k, j);
            if (model.feature_means.empty()) {
                variances[columns[j]] += weight * weight;
            } else if (table != nullptr &&
                       table->columns[columns[j]].kind == ColumnKind::category) {
                variances[columns[j]] += weight * weight * model.feature_means[j];
                category_means[columns[j]] += weight * model.feature_means[j];
            } else {
                variances[columns[j]] += weight * weight * model.feature_variances[j];
            }
        }
        for (std::size_t i = 0; i < variances.size(); ++i)
            variances[i] -= category_means[i] * category_means[i];
    }
    std::vector<Effect> effects;
    effects.reserve(variances.size());
    for (const double variance : variances) {
        effects.push_back({effects.size(), std::sqrt(std::max(0.0, variance) /
                                                     static_cast<double>(planes.planes()))});
    }
    sort_by(effects, 1);
    return effects;
}

}  // namespace rosenblatt
