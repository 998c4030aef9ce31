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

void check(const KernelModel& model) {
    const SupportVectors& support = model.support;
    const std::size_t values =
        std::visit([](const auto& all) { return all.size(); }, support.values);
    const auto& offsets = support.offsets;
    const auto is_column = [&](std::uint32_t index) { return index < support.features; };
    require(support.features > 0 && support.features < most_weights &&
                support.squared_norms.size() == support.size() &&
                (support.center.empty() ||
                 (offsets.empty() && support.center.size() == support.features)) &&
                (offsets.empty()
                     ? values == support.size() * support.features
                     : offsets.size() == support.size() + 1 &&
                           std::is_sorted(offsets.begin(), offsets.end()) &&
                           offsets.back() == values && support.indices.size() == values &&
                           std::all_of(support.indices.begin(), support.indices.end(), is_column)),
            "the parts of its support vectors differ in size");
    require(std::visit([](const auto& all) { return all_finite(all); }, support.values) &&
                all_finite(support.center) && all_finite(support.squared_norms),
            "a support vector is NaN or infinite");
    // A kernel has the same limits here as among the options.
    resolve({.kernel = model.kernel});
    double all_votes = 0;
    for (const Term& term : model.terms) {
        all_votes += std::abs(term.votes);
        require(term.vector < support.size() && term.plane < model.planes &&
                    std::isfinite(term.coefficient) && std::isfinite(term.bias) &&
                    std::isfinite(all_votes),
                "a term is out of range");
    }
}

void check(const TableSchema& schema) {
    require(schema.label_position < schema.width, "its label column is out of range");
    for (const Column& column : schema.columns) {
        require(column.position < schema.width && column.position != schema.label_position,
                "a column is out of range");
        require(std::isfinite(column.center) && std::isfinite(column.fill.value_or(0)) &&
                    std::isnormal(column.scale),
                "a column's scaling is not finite");
        require(column.categories.empty() == column.is_numeric(),
                "a column's categories don't suit its kind");
    }
}

void check(const IndexedSchema& schema) {
    const auto& indices = schema.indices;
    // With no early exit, the compiler can use vectors.
    std::uint32_t descents = 0;
    for (std::size_t i = 1; i < indices.size(); ++i)
        descents |= indices[i] <= indices[i - 1] ? 1U : 0U;
    require(indices.size() == schema.divisors.size() && all_finite(schema.divisors) &&
                descents == 0 && schema.width <= most_weights &&
                (schema.width == 0 || (indices.front() >= 1 && indices.back() <= schema.width)),
            "its feature indices are out of order or out of range");
}

}  // namespace

LinearModel copy_of(const LinearView& planes) {
    return std::visit(
        [&](auto weights) -> LinearModel {
            return {large_copy(weights), {planes.bias.begin(), planes.bias.end()}};
        },
        planes.weights);
}

bool are_identical(const LinearView& a, const LinearView& b) {
    return same_bits(a.bias, b.bias) &&
           std::visit([](auto first, auto second) { return same_bits(first, second); }, a.weights,
                      b.weights);
}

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
    std::visit([](const auto& predictor) { check(predictor); }, model.predictor);
    const std::size_t classes = model.classes.names.size();
    const std::size_t planes = plane_count(model.predictor);
    const std::size_t features = feature_count(model.predictor);
    require(classes >= 2 && plane_count(classes) == planes, "its classes don't match its weights");
    require(feature_count(model.schema) == features, "its features don't match its weights");
    std::visit([](const auto& schema) { check(schema); }, model.schema);
    require(std::isnormal(model.temperature.value_or(1)) && model.temperature.value_or(1) > 0,
            "its temperature is not above 0");
    require(model.feature_means.size() == model.feature_variances.size() &&
                (model.feature_means.empty() || model.feature_means.size() == features) &&
                all_finite(model.feature_means) && all_finite(model.feature_variances),
            "its features' means are malformed");
    if (const auto& dual = model.dual) {
        const std::size_t rows = dual->rows.size();
        require(dual->alpha.size() == planes * rows &&
                    (dual->gram.empty() || dual->gram.size() == rows * rows) &&
                    all_finite(dual->alpha) && all_finite(dual->gram),
                "its dual form is malformed");
    }
    if (!model.state) return;
    check(*model.state);
    require(model.state->last.planes() == planes && model.state->last.features() == features,
            "its training state doesn't match its weights");
}

}  // namespace rosenblatt
