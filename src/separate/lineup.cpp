// With the active constraints as the rows of A, and RᵀR = AAᵀ, the coordinates of a are R⁻ᵀAa.
// Since Aw is all ones, those of w are R⁻ᵀ1. They ride along in the last lane, so w·a is a product
// of two lanes, and w itself isn't needed until the lineup is done.

#include "separate/lineup.hpp"

#include <algorithm>
#include <numeric>

namespace rosenblatt {

Lineup::Lineup(std::span<const Constraint<double>> waiting,
               std::span<const Constraint<double>> active, const Triangle<double>& factor)
    : size_(active.size()),
      coordinates_((active.size() + waiting.size()) * lanes),
      gram_(waiting.size() * lanes),
      left_(waiting.size()) {
    std::iota(left_.begin(), left_.end(), 0);
    const std::size_t dimensions = waiting[0].values.size();
    Buffer<double> tile(dimensions * lanes);
    for (std::size_t j = 0; j < dimensions; ++j) {
        for (std::size_t i = 0; i < waiting.size(); ++i) tile[j * lanes + i] = waiting[i].values[j];
    }
    const auto multiply = [&](std::span<const Constraint<double>> constraints, double* products) {
        std::vector<DenseRow<double>> rows;
        for (const auto& a : constraints) rows.push_back({a.values.data(), dimensions});
        kernels_.fused.dense({tile.data(), dimensions, lanes}, rows, products);
        for (std::size_t i = 0; i < rows.size(); ++i) products[i * lanes + most] = 1;
    };
    multiply(active, coordinates_.data());
    multiply(waiting, gram_.data());
    substitute_forward(factor);
}

/// A few lines at a time, so that most of the work is a matrix product.
void Lineup::substitute_forward(const Triangle<double>& factor) {
    constexpr std::size_t block = 12;
    std::vector<double> columns(block * size_);
    std::array<DenseRow<double>, block> rows;
    alignas(cache_line) std::array<Line, block> known{};
    for (std::size_t first = 0; first < size_; first += block) {
        const std::size_t count = std::min(block, size_ - first);
        for (std::size_t i = 0; i < first; ++i) {
            const double* entries = &factor.at(i, first);
            for (std::size_t j = 0; j < count; ++j) columns[j * size_ + i] = entries[j];
        }
        for (std::size_t j = 0; j < count; ++j) rows[j] = {&columns[j * size_], first};
        kernels_.fused.dense(first_lines(first), {rows.data(), count}, known[0].data());
        for (std::size_t j = first; j < first + count; ++j) {
            Line& sum = known[j - first];
            for (std::size_t i = first; i < j; ++i)
                math_.add_scaled(factor.at(i, j), line(i), sum.data(), lanes);
            const double diagonal = factor.at(j, j);
            for (std::size_t k = 0; k < lanes; ++k) line(j)[k] = (line(j)[k] - sum[k]) / diagonal;
        }
    }
}

std::optional<Lineup::Pick> Lineup::take_best(double enough) {
    const Line scores = combine(lane(most));
    alignas(cache_line) Line spanned{};
    kernels_.squared_norms(first_lines(size_), spanned.data());
    // Adding a constraint raises ‖w‖² by this, unless others are dropped on the way.
    const auto gain = [&](std::size_t i) {
        const double squared_norm = gram_[i * lanes + i];
        const double rest = std::max(squared_norm - spanned[i], 1e-12 * squared_norm);
        return scores[i] < enough ? (1 - scores[i]) * (1 - scores[i]) / rest : 0;
    };
    const auto best = std::ranges::max_element(left_, {}, gain);
    if (best == left_.end() || !(gain(*best) > 0)) return std::nullopt;
    taken_ = *best;
    left_.erase(best);
    return Pick{taken_, lane(taken_), scores[taken_]};
}

void Lineup::rotate(std::size_t i, double c, double s) {
    math_.rotate(c, s, line(i), line(i + 1), lanes);
}

void Lineup::append(const std::vector<double>& column, double diagonal) {
    const Line known = combine(column);
    for (std::size_t k = 0; k < lanes; ++k)
        line(size_)[k] = (gram_[taken_ * lanes + k] - known[k]) / diagonal;
    ++size_;
}

std::vector<double> Lineup::lane(std::size_t index) const {
    std::vector<double> values(size_);
    for (std::size_t i = 0; i < size_; ++i) values[i] = coordinates_[i * lanes + index];
    return values;
}

Lineup::Line Lineup::combine(const std::vector<double>& factors) const {
    alignas(cache_line) Line sum{};
    const DenseRow<double> row = {factors.data(), size_};
    kernels_.fused.dense(first_lines(size_), {&row, 1}, sum.data());
    return sum;
}

}  // namespace rosenblatt
