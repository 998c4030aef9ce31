#pragma once

// Unless the classes are learnt jointly, a tight loop can pass over the rows that are safe by far,
// which most are. The error bound of scorer.hpp grows as ‖x‖, and for any s > 0
//
//     ‖x‖ ≤ ‖x‖²/(2s) + s/2,
//
// which is close when s is a typical norm. That makes the bound and the rule's margin together a
// straight line in ‖x‖², which y·w·x has to clear. Any row that doesn't gets a full visit.

#include <cmath>
#include <limits>

#include "model/scorer.hpp"
#include "rosenblatt/options.hpp"

namespace rosenblatt {

template <class Matrix>
class Screen {
    using Row = RowOf<Matrix>;
    using T = typename Row::Value;

public:
    Screen(Scorer<Row>& scorer, const Planes<T>& planes, const Lookahead<Matrix>& source,
           const Options& options)
        : scorer_(scorer),
          planes_(planes),
          source_(source),
          margin_(options.margin.value() * options.rate),
          longest_(Row::is_sparse ? 64 + 4 * source.matrix.values.size() / source.matrix.rows
                                  : source.matrix.columns) {
        if (!scorer.has_hurdle() || options.penalty.applies() || source.matrix.rows < 32 ||
            (planes.layout.planes > 1 && options.multiclass == Multiclass::joint)) {
            return;
        }
        const std::size_t lanes = planes.layout.panels() * planes.layout.width;

        heights_ = Buffer<double>(lanes);
        std::fill_n(heights_.data(), lanes, -std::numeric_limits<double>::infinity());
    }

    /// Before a block of rows, given one of them. Returns whether to screen the block.
    bool prepare(const Row& sample) {
        if (heights_.size() == 0 || !pays_) return false;
        // Some of the entries say enough, and cost little beside the block.
        const std::size_t stride = 1 + sample.size / 32;
        double squares = 0;
        for (std::size_t i = 0; i < sample.size; i += stride)
            squares += double{sample.values[i]} * sample.values[i];
        double typical = std::sqrt(squares * static_cast<double>(stride));
        if (!std::isnormal(typical)) typical = 1;

        // What follows has a few roundings of its own.
        constexpr double slack = 1 + 1e-6;
        const auto [relative, underflow] = scorer_.rounding_for(longest_);
        const double root = std::sqrt(static_cast<double>(longest_));
        slope_per_peak_ = slack * relative * root / (2 * typical);
        height_per_peak_ = slack * relative * root * (typical + underflow / typical) / 2;
        least_slope_ = slack * margin_ * (1 + relative) + std::numeric_limits<double>::min();
        least_height_ = slack * (margin_ * (1 + underflow) + 2 * underflow);
        // Below this, no product can overflow unless ‖x‖² does.
        highest_peak_ = std::sqrt(double{std::numeric_limits<T>::max()}) / (8 * root);
        return true;
    }

    /// How many of the listed rows, from the first on, are certain to cause no update.
    [[nodiscard]] simd::Cleared count_safe(std::span<const std::size_t> rows) {
        const double peak = scorer_.peak();
        if (!(peak < highest_peak_)) return {0, std::nullopt};
        for (const std::size_t k : scorer_.chosen()) {
            heights_[k] = height_per_peak_ * peak + least_height_;
        }
        return scorer_.count_clear(
            source_, rows,
            {scorer_.biases(), heights_.data(), slope_per_peak_ * peak + least_slope_,
             planes_.layout.planes == 1 ? 1 : 0, longest_});
    }

    /// After a block: how many of its rows needed a full visit, and so would be scored twice.
    void note(std::size_t stops, std::size_t rows) { pays_ = 3 * stops <= rows; }

private:
    Scorer<Row>& scorer_;
    const Planes<T>& planes_;
    const Lookahead<Matrix>& source_;
    /// Empty where screening doesn't apply.
    Buffer<double> heights_;
    bool pays_ = true;
    double margin_;
    /// The bound is for rows up to this size, so that a few long ones don't loosen it for all.
    std::size_t longest_;

    double slope_per_peak_ = 0;
    double height_per_peak_ = 0;
    double least_slope_ = 0;
    double least_height_ = 0;
    double highest_peak_ = 0;
};

}  // namespace rosenblatt
