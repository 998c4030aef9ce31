#include "model/model.hpp"

#include <algorithm>
#include <cmath>

#include "rosenblatt/error.hpp"
#include "simd/kernels.hpp"

namespace rosenblatt {
namespace {

void require(bool holds, const char* what) {
    if (!holds) throw InputError(std::string("the model is not valid: ") + what);
}

template <class T>
bool all_finite(const std::vector<T>& values) {
    return simd::element_kernels<T>().all_finite(values);
}

void check(const LinearModel& model) {
    const std::size_t weights =
        std::visit([](const auto& values) { return values.size(); }, model.weights);
    require(weights > 0 && model.planes() != 2 && weights == model.planes() * model.features(),
            "its weights and biases differ in number");
    require(all_finite(model.bias) &&
                std::visit([](const auto& values) { return all_finite(values); }, model.weights),
            "a weight is NaN or infinite");
}

void check(const TableSchema& schema) {
    require(schema.label_position < schema.width, "its label column is out of range");
    for (const Column& column : schema.columns) {
        require(column.position < schema.width && column.position != schema.label_position,
                "a column is out of range");
        require(std::isfinite(column.center) && std::isfinite(column.fill.value_or(0)) &&
                    std::isnormal(column.scale),
                "a column's scaling is not finite");
        require(column.categories.empty() == (column.kind == ColumnKind::number),
                "a column's categories don't suit its kind");
    }
}

void check(const IndexedSchema& schema) {
    const auto& indices = schema.indices;
    require(indices.size() == schema.divisors.size() && all_finite(schema.divisors) &&
                std::adjacent_find(indices.begin(), indices.end(), std::greater_equal()) ==
                    indices.end() &&
                (schema.width == 0 || (indices.front() >= 1 && indices.back() <= schema.width)),
            "its feature indices are out of order or out of range");
}

}  // namespace

void check(const TrainingState& state) {
    check(state.last);
    const std::size_t planes = state.last.planes();
    const std::size_t weights = planes * state.last.features();
    const auto fits = [](const auto& part, std::size_t size) {
        return part.empty() || part.size() == size;
    };
    require(fits(state.weight_sums, weights) && fits(state.penalty_paid, weights) &&
                state.bias_sums.size() == (state.weight_sums.empty() ? 0 : planes) &&
                fits(state.visits, planes) && fits(state.separated, planes),
            "the parts of its training state differ in size");
    require(all_finite(state.weight_sums) && all_finite(state.bias_sums) &&
                all_finite(state.penalty_paid),
            "its training state is not finite");
}

void check(const Model& model) {
    check(model.predictor);
    const std::size_t classes = model.classes.names.size();
    require(classes >= 2 && plane_count(classes) == model.predictor.planes(),
            "its classes don't match its weights");
    require(feature_count(model.schema) == model.predictor.features(),
            "its features don't match its weights");
    std::visit([](const auto& schema) { check(schema); }, model.schema);
    if (!model.state) return;
    check(*model.state);
    require(model.state->last.planes() == model.predictor.planes() &&
                model.state->last.features() == model.predictor.features(),
            "its training state doesn't match its weights");
}

std::vector<FeatureScale> feature_scales(const Schema& schema) {
    std::vector<FeatureScale> scales;
    if (const auto* indexed = std::get_if<IndexedSchema>(&schema)) {
        for (const double divisor : indexed->divisors)
            scales.push_back({0, divisor != 0 ? divisor : 1});
        return scales;
    }
    for (const Column& column : std::get<TableSchema>(schema).columns) {
        scales.insert(scales.end(), column.features(), {column.center, column.scale});
    }
    return scales;
}

// w·(x − center)/scale + b = (w/scale)·x + (b − w·center/scale)
LinearModel in_file_units(const Model& model) {
    const std::vector<FeatureScale> scales = feature_scales(model.schema);
    std::vector<double> bias = model.predictor.bias;
    auto weights = std::visit(
        [](const auto& values) { return std::vector<double>(values.begin(), values.end()); },
        model.predictor.weights);
    for (std::size_t k = 0; k < bias.size(); ++k) {
        for (std::size_t j = 0; j < scales.size(); ++j) {
            double& weight = weights.at(k * scales.size() + j);
            weight /= scales[j].scale;
            bias[k] -= weight * scales[j].center;
        }
    }
    if (!all_finite(bias)) throw InputError("in the file's units, a weight is too large to hold");
    return {std::move(weights), std::move(bias)};
}

LinearModel in_matrix_columns(const Model& model) {
    const std::vector<FeatureScale> scales = feature_scales(model.schema);
    const bool scaled = std::any_of(scales.begin(), scales.end(), [](const FeatureScale& feature) {
        return feature.center != 0 || feature.scale != 1;
    });
    LinearModel planes = scaled ? in_file_units(model) : model.predictor;
    const auto* indexed = std::get_if<IndexedSchema>(&model.schema);
    if (indexed == nullptr || indexed->columns() == scales.size()) return planes;

    std::vector<double> spread(planes.planes() * indexed->columns());
    for (std::size_t k = 0; k < planes.planes(); ++k) {
        for (std::size_t j = 0; j < scales.size(); ++j) {
            spread[k * indexed->columns() + indexed->column_of(j)] = planes.weight(k, j);
        }
    }
    return {std::move(spread), std::move(planes.bias)};
}

}  // namespace rosenblatt
