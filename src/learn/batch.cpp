#include "learn/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

bool has_zero(std::span<const double> weights) {
    return std::find(weights.begin(), weights.end(), 0.0) != weights.end();
}

}  // namespace

void check_labels(const Examples& examples, std::size_t classes) {
    const std::size_t rows = row_count(examples.rows);
    check_lengths(examples);
    std::uint32_t largest = 0;
    for (const Label label : examples.labels) {
        largest = std::max(largest, static_cast<std::uint32_t>(label));
    }
    if (largest >= classes) {
        throw InputError(fmt::format("expected labels from 0 to {}, found {}", classes - 1,
                                     static_cast<Label>(largest)));
    }
    for (std::size_t row = 0; row < examples.weights.size(); ++row) {
        if (!std::isfinite(examples.weights[row]) || examples.weights[row] < 0) {
            throw InputError(fmt::format(
                "the weight of row {} (counting from 0) must be a finite number, 0 or more; got {}",
                row, examples.weights[row]));
        }
    }
    for (const std::size_t row : examples.held_out) {
        if (row >= rows) throw InputError(fmt::format("can't hold out row {} of {}", row, rows));
    }
}

Batch::Batch(const Examples& examples, std::size_t features, std::size_t classes,
             const Options& options)
    : examples_(examples),
      rows_(examples.rows, features, options.threads),
      class_weights_(options.class_weights),
      threads_(options.threads) {
    check_labels(examples, classes);
    if (class_weights_.empty()) class_weights_.assign(classes, 1);
    if (class_weights_.size() != classes) {
        throw OptionError(
            fmt::format("found {} class weights for {} classes", class_weights_.size(), classes));
    }
    if (options.balance_classes) balance_classes();
    // In `ovr`, a class of weight 0 still supplies negative rows to the other classes.
    drop_rows(classes == 2 || options.multiclass == Multiclass::joint);
}

std::vector<std::size_t> Batch::row_numbers(RowOrder order) const {
    std::vector<std::size_t> rows(size());
    order.next(rows);
    for (std::size_t& row : rows) row = row_number(row);
    return rows;
}

void Batch::require_rows() const {
    if (size() == 0) throw InputError("there are no rows to learn from, or all weights are zero");
}

double Batch::peak() const {
    if (!peak_) peak_ = peak_of(rows(), threads_);
    return *peak_;
}

void Batch::require_finite() const {
    if (std::isnan(peak())) rosenblatt::require_finite(rows(), weights());
}

void Batch::drop_rows(bool by_class_weight) {
    by_class_weight = by_class_weight && has_zero(class_weights_);
    if (!by_class_weight && !has_zero(weights()) && held_out().empty()) return;
    std::vector<bool> is_held_out(labels().size());
    for (const std::size_t row : held_out()) is_held_out[row] = true;
    kept_.emplace().reserve(labels().size());
    for (std::size_t row = 0; row < labels().size(); ++row) {
        if (is_held_out[row] || sample_weight(row) == 0) continue;
        if (by_class_weight && class_weight(static_cast<std::size_t>(labels()[row])) == 0) continue;
        kept_->push_back(row);
    }
}

void Batch::balance_classes() {
    std::vector<double> counts(class_weights_.size());
    for (std::size_t row = 0; row < labels().size(); ++row) {
        if (sample_weight(row) != 0) ++counts[static_cast<std::size_t>(labels()[row])];
    }
    class_weights_ = balanced_weights(std::move(counts));
}

std::vector<double> balanced_weights(std::vector<double> counts) {
    const double rows = std::reduce(counts.begin(), counts.end());
    const auto present =
        static_cast<double>(std::ranges::count_if(counts, [](double count) { return count > 0; }));
    for (double& count : counts) count = count > 0 ? rows / (present * count) : 1;
    return counts;
}

}  // namespace rosenblatt
