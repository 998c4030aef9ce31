#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "learn/row_order.hpp"
#include "model/checked_rows.hpp"
#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// Checks all that goes with the rows: their labels, their weights, and which are held out.
void check_labels(const Examples& examples, std::size_t classes);

/// Given the rows of each class: weights that make the classes weigh the same.
std::vector<double> balanced_weights(std::vector<double> counts);

/// Checked examples: which of the rows take part in training, and what each weighs.
class Batch {
public:
    Batch(const Examples& examples, std::size_t features, std::size_t classes,
          const Options& options);

    [[nodiscard]] const Rows& rows() const { return rows_.view(); }
    [[nodiscard]] std::span<const Label> labels() const { return examples_.labels; }
    [[nodiscard]] std::span<const double> weights() const { return examples_.weights; }
    [[nodiscard]] std::span<const std::size_t> held_out() const { return examples_.held_out; }

    /// The number of rows to learn from: those that aren't held out or of weight 0.
    [[nodiscard]] std::size_t size() const { return kept_ ? kept_->size() : labels().size(); }
    /// Where the nth of them is among all the rows.
    [[nodiscard]] std::size_t row_number(std::size_t nth) const {
        return kept_ ? (*kept_)[nth] : nth;
    }

    /// All their row numbers, rising or in that order.
    [[nodiscard]] std::vector<std::size_t> row_numbers() const {
        return row_numbers({size(), Order::cyclic, 0, 0});
    }
    [[nodiscard]] std::vector<std::size_t> row_numbers(RowOrder order) const;

    /// The inverse of row_number.
    [[nodiscard]] std::size_t place_of(std::size_t row) const {
        return kept_ ? static_cast<std::size_t>(
                           std::lower_bound(kept_->begin(), kept_->end(), row) - kept_->begin())
                     : row;
    }
    void require_rows() const;

    [[nodiscard]] double sample_weight(std::size_t row) const {
        return weights().empty() ? 1 : weights()[row];
    }
    [[nodiscard]] double class_weight(std::size_t label) const { return class_weights_[label]; }

    /// The largest magnitude in any row, or NaN. The first call reads them all, so it is not
    /// for several threads at once.
    [[nodiscard]] double peak() const;
    void require_finite() const;

private:
    void drop_rows(bool by_class_weight);
    void balance_classes();

    Examples examples_;
    CheckedRows rows_;
    std::vector<double> class_weights_;
    std::optional<std::vector<std::size_t>> kept_;
    unsigned threads_;
    mutable std::optional<double> peak_;
};

}  // namespace rosenblatt
