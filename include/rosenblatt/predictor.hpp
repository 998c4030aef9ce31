#pragma once

#include <variant>
#include <vector>

#include "rosenblatt/kernel_model.hpp"
#include "rosenblatt/linear_model.hpp"

namespace rosenblatt {

using Predictor = std::variant<LinearModel, KernelModel>;

std::size_t plane_count(const Predictor& predictor);
std::size_t feature_count(const Predictor& predictor);
/// Whether it was learnt from float32 rows.
bool is_single(const Predictor& predictor);

/// `scores` may be empty.
void predict(const Predictor& predictor, const Rows& rows, std::span<Label> labels,
             std::span<double> scores, unsigned threads = 0);
std::vector<Label> predict(const Predictor& predictor, const Rows& rows, unsigned threads = 0);

/// Up to this many rows, the Gram matrix is kept and a trace shows α.
constexpr std::size_t few_rows = 100;

/// The dual form of a linear model: w = Σ αᵢ·yᵢ·xᵢ and b = Σ αᵢ·yᵢ, added to the starting weights.
struct DualForm {
    /// The rows that took part in training, from 0.
    std::vector<std::uint64_t> rows;
    /// For each plane, one for each of those rows.
    std::vector<double> alpha;
    /// xᵢ·xⱼ, row after row, if they are few.
    std::vector<double> gram = {};
};

}  // namespace rosenblatt
