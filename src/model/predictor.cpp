#include "rosenblatt/predictor.hpp"

#include "support/memory.hpp"

namespace rosenblatt {

std::size_t plane_count(const Predictor& predictor) {
    const auto* linear = std::get_if<LinearModel>(&predictor);
    return linear != nullptr ? linear->planes() : std::get<KernelModel>(predictor).planes;
}

std::size_t feature_count(const Predictor& predictor) {
    const auto* linear = std::get_if<LinearModel>(&predictor);
    return linear != nullptr ? linear->features()
                             : std::get<KernelModel>(predictor).support.features;
}

bool is_single(const Predictor& predictor) {
    const auto* linear = std::get_if<LinearModel>(&predictor);
    return std::holds_alternative<std::vector<float>>(
        linear != nullptr ? linear->weights : std::get<KernelModel>(predictor).support.values);
}

void predict(const Predictor& predictor, const Rows& rows, std::span<Label> labels,
             std::span<double> scores, unsigned threads) {
    if (const auto* linear = std::get_if<LinearModel>(&predictor))
        return predict(linear->view(), rows, labels, scores, threads);
    predict(std::get<KernelModel>(predictor), rows, labels, scores, threads);
}

std::vector<Label> predict(const Predictor& predictor, const Rows& rows, unsigned threads) {
    auto labels = large_vector<Label>(row_count(rows));
    predict(predictor, rows, labels, {}, threads);
    return labels;
}

}  // namespace rosenblatt
