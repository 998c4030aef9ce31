#pragma once

// The filter in front of the plain score. A sum of products taken with at most n roundings on the
// way from any product to the result is off by at most
//
//     n·u / (1 − n·u) · Σ|wⱼxⱼ|,     where Σ|wⱼxⱼ| ≤ max|wⱼ| · √(size · ‖x‖²)
//
// and u is the unit roundoff (Higham, Accuracy and Stability of Numerical Algorithms, chapter 3).
// That holds for the kernel's sum and for the plain one, so the two bounds together give an
// interval around the first that holds the second. Rounding is monotonic, so whatever is then done
// to the plain sum can be done to the ends of the interval.

#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "model/plain_score.hpp"
#include "model/planes.hpp"
#include "simd/kernels.hpp"
#include "simd/vectors.hpp"

namespace rosenblatt {

/// Both ends are NaN when nothing is known, so that no comparison with them holds.
struct Interval {
    double low;
    double high;
};

/// Whether a ≤ b, calling `exactly` only if the intervals leave that open.
template <class Exactly>
bool at_most(Interval a, Interval b, Exactly exactly) {
    if (a.low > b.high) return false;
    return a.high <= b.low || exactly();
}

/// An error of at most relative · Σ|terms| + underflow.
struct RoundingBound {
    double relative;
    double underflow;
};

/// How far a sum of `size` products, with at most so many roundings in T, is from the plain sum.
template <class T>
RoundingBound rounding_bound(double size, double roundings) {
    const double terms = size + simd::extra_roundings;
    const double first_order = roundings * (std::numeric_limits<T>::epsilon() / 2) +
                               terms * std::numeric_limits<double>::epsilon();
    // While that is small, an eighth more covers the denominator of the bound, the error of ‖x‖²
    // itself, and the rounding of the bound. A product too small for the type is off by an
    // amount, and not by a share of itself.
    return {first_order < 1.0 / 32 ? 1.125 * first_order : std::numeric_limits<double>::quiet_NaN(),
            2 * terms * std::numeric_limits<T>::min()};
}

/// Scores one row after another against some of the planes.
template <class Row>
class Scorer {
    using T = typename Row::Value;

public:
    using Value = T;

    /// `chosen` lists the planes to score, in rising order.
    Scorer(const Planes<T>& planes, std::span<const std::size_t> chosen)
        : planes_(planes),
          chosen_(chosen),
          dots_(divide_up(planes.layout.panels() * planes.layout.width, 8) * 8),
          biases_(dots_.size()) {
        // So planes that aren't chosen are seldom in doubt.
        std::fill_n(biases_.data(), biases_.size(), std::numeric_limits<double>::lowest());
        for (const std::size_t k : chosen) {
            const std::size_t panel = k / planes.layout.width;
            if (panel_numbers_.empty() || panel_numbers_.back() != panel) {
                panel_numbers_.push_back(panel);
            }
            note_update(k);
        }
        panels_ = {planes.weights.data(), planes.layout.width,        planes.layout.stride(),
                   panel_numbers_,        planes.layout.panels() - 1, planes.layout.last_width()};
        kernel_ = simd::dot_kernel<Row>(panels_, planes.layout.features);
        is_tiny_ = !Row::is_sparse && planes.layout.planes == 1 &&
                   planes.layout.features <= simd::tiny_row;
        if (!is_tiny_) set_row_size(planes.layout.features);
    }

    Scorer(const Scorer&) = delete;
    Scorer& operator=(const Scorer&) = delete;

    /// Estimates the scores of a row, for the calls below. If the row is too large for that, or
    /// isn't finite, every interval is unknown.
    void load(const Row& x, const Row& upcoming) {
        row_ = &x;
        if constexpr (Row::is_sparse) {
            set_row_size(x.size);
        } else if (is_tiny_) {
            __builtin_prefetch(upcoming.values);
            __builtin_prefetch(upcoming.values + x.size - 1);
            dots_[0] = plain_dot(x, panels_.weights);
            squared_norm_ = plain_squared_norm(x);
            return;
        }
        bound_error(kernel_.run(x, upcoming, panels_, dots_.data()));
    }

    /// As `load`, for a row whose sums the kernel has already left in `dots()`, or added up there
    /// from slices of it.
    void resume(const Row& x, double squared_norm) {
        if (is_tiny_) return load(x, x);
        row_ = &x;
        if constexpr (Row::is_sparse) set_row_size(x.size);
        bound_error(squared_norm);
    }
    [[nodiscard]] double* dots() { return dots_.data(); }

    /// With one plane: estimates w·x for a run of rows, and returns an error that holds for all of
    /// them, or NaN. This spoils the row last loaded.
    double estimate_each(const typename Row::Matrix& matrix, std::size_t first,
                         std::span<double> dots) {
        std::size_t longest = row_at(matrix, first).size;
        for (std::size_t i = 1; Row::is_sparse && i < dots.size(); ++i)
            longest = std::max(longest, row_at(matrix, first + i).size);
        set_row_size(longest);
        bound_error(kernel_.run_on_each(matrix, first, panels_, dots));
        return error_;
    }

    /// Must follow any change to a plane's weights.
    void note_update(std::size_t k) {
        peak_ = std::max(peak_, planes_.each[k].peak);
        biases_[k] = planes_.each[k].bias;
    }

    /// The true weights are the stored ones times this. A penalty uses it to decay them all at
    /// once. It rises only when the stored weights have been scaled down.
    void set_scale(double scale) {
        if (scale > scale_) {
            peak_ = 0;
            for (const std::size_t k : chosen_) note_update(k);
        }
        scale_ = scale;
    }

    /// If the weights outgrow the cache, has the kernel fetch those that the upcoming row needs,
    /// and returns true. The caller must then fetch the rows themselves, further ahead.
    bool fetch_weights_ahead() {
        constexpr std::size_t most_cached_bytes = std::size_t{4} << 20U;
        const bool ends_narrow =
            panel_numbers_.back() == panels_.last && panels_.last_width < panels_.width;
        const std::size_t wide = panel_numbers_.size() - (ends_narrow ? 1 : 0);
        if (Row::is_sparse && panels_.width * sizeof(T) == cache_line &&
            wide * panels_.stride * sizeof(T) > most_cached_bytes)
            panels_.uncached = wide;
        return panels_.uncached != 0;
    }

    /// Whether rows can be put to a hurdle. Doing so spoils the row last loaded.
    [[nodiscard]] bool has_hurdle() const { return kernel_.count_clear != nullptr; }
    [[nodiscard]] simd::Cleared count_clear(const Lookahead<typename Row::Matrix>& source,
                                            std::span<const std::size_t> rows,
                                            const simd::Hurdle& hurdle) {
        return kernel_.count_clear(source, rows, panels_, hurdle, dots_.data());
    }
    [[nodiscard]] std::span<const std::size_t> chosen() const { return chosen_; }
    [[nodiscard]] double peak() const { return peak_; }
    [[nodiscard]] const double* biases() const { return biases_.data(); }
    [[nodiscard]] RoundingBound rounding_for(std::size_t size) const {
        const auto terms = static_cast<double>(static_cast<std::ptrdiff_t>(size));
        return rounding_bound<T>(terms, kernel_.roundings != 0
                                            ? static_cast<double>(kernel_.roundings)
                                            : terms + simd::extra_roundings);
    }

    /// Holds y·score, where y is 1 or −1.
    [[nodiscard]] Interval bounds(std::size_t k, double y = 1) const {
        const double dot = y * dots_[k];
        const double bias = y * biases_[k];
        return {(dot - error_) * scale_ + bias, (dot + error_) * scale_ + bias};
    }

    /// Calls visit(k), in order, for each chosen plane whose y·score may be `limit` or less, and
    /// perhaps for planes that aren't chosen. y is 1 for plane `own`, and otherwise −1.
    template <class Visit>
    void for_each_in_doubt(std::size_t own, double limit, Visit visit) const {
        const std::size_t end = chosen_.back() / 8 * 8 + 8;
        for (std::size_t first = chosen_.front() / 8 * 8; first < end; first += 64) {
            std::uint64_t bits =
                not_above_(&dots_[first], &biases_[first], std::min<std::size_t>(64, end - first),
                           static_cast<std::ptrdiff_t>(own - first), error_, scale_, limit);
            for (; bits != 0; bits &= bits - 1)
                visit(first + static_cast<std::size_t>(std::countr_zero(bits)));
        }
    }

    [[nodiscard]] Interval squared_norm_bounds() const {
        const double error = rounding_.relative * squared_norm_ + rounding_.underflow;
        return {squared_norm_ - error, squared_norm_ + error};
    }

    [[nodiscard]] double exact_squared_norm() const { return plain_squared_norm(*row_); }

    /// The plain score, or a value within its bounds.
    [[nodiscard]] double estimate(std::size_t k) const {
        return std::isnan(error_) ? exact(k) : dots_[k] * scale_ + planes_.each[k].bias;
    }

    /// The plain score.
    [[nodiscard]] [[gnu::noinline]] double exact(std::size_t k) const {
        const auto& plane = planes_.each[k];
        return plain_dot(*row_, planes_.weights.data() + plane.start, plane.spacing) * scale_ +
               plane.bias;
    }

    [[nodiscard]] bool is_positive(std::size_t k) const {
        // The answer is a coin toss, so only whether it is known may be a branch.
        const auto [low, high] = bounds(k);
        return low * high > 0 ? low > 0 : exact(k) > 0;
    }

    /// With one plane, class 1 if its score is above 0; with more, the first with the highest
    /// score.
    [[nodiscard]] std::size_t label() const {
        const std::size_t none = planes_.layout.planes;
        if (planes_.layout.planes == 1) return is_positive(0) ? 1 : 0;
        return highest(highest_bounds(none), none);
    }

    /// Holds the highest score of all the planes but one. It is narrow only if that is above
    /// `floor`.
    [[nodiscard]] Interval highest_bounds(std::size_t except, double floor = -infinity) const {
        if (std::isnan(error_)) return {unknown, unknown};
        Interval highest = {-infinity, floor};
        for_each_reaching(floor, except, [&](std::size_t k) {
            const Interval score = bounds(k);
            highest = {std::max(highest.low, score.low), std::max(highest.high, score.high)};
        });
        return highest;
    }

    /// The first plane, other than `except`, with the highest plain score, given highest_bounds.
    [[nodiscard]] std::size_t highest(Interval top, std::size_t except) const {
        std::size_t best = 0;
        std::size_t contenders = 0;
        for_each_reaching(top.low, except,
                          [&](std::size_t k) { best = contenders++ == 0 ? k : best; });
        if (contenders == 1) return best;
        double best_score = -infinity;
        for_each_reaching(top.low, except, [&](std::size_t k) {
            if (const double score = exact(k); score > best_score) {
                best = k;
                best_score = score;
            }
        });
        return best;
    }

private:
    static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    /// All the planes must be chosen.
    template <class Visit>
    void for_each_reaching(double score, std::size_t except, Visit visit) const {
        for_each_in_doubt(biases_.size(), -score, [&](std::size_t k) {
            if (k != except && k < planes_.layout.planes) visit(k);
        });
    }

    void bound_error(double squared_norm) {
        squared_norm_ = squared_norm;
        const double magnitude = peak_ * std::sqrt(size_ * (squared_norm_ + rounding_.underflow));
        error_ = rounding_.relative * magnitude + rounding_.underflow;
        if (!(magnitude < std::numeric_limits<T>::max() / 4)) [[unlikely]] {
            error_ = squared_norm_ = unknown;
        }
    }

    void set_row_size(std::size_t size) {
        size_ = static_cast<double>(static_cast<std::ptrdiff_t>(size));
        rounding_ = rounding_for(size);
    }

    const Planes<T>& planes_;
    std::span<const std::size_t> chosen_;
    std::vector<std::size_t> panel_numbers_;
    simd::Panels<T> panels_;
    simd::DotKernel<Row> kernel_{};
    Buffer<double> dots_;
    Buffer<double> biases_;
    decltype(simd::VectorKernels::not_above) not_above_ = simd::vector_kernels().not_above;
    /// Then the plain sums are quicker than any filter, and the error stays 0.
    bool is_tiny_ = false;
    double peak_ = 0;
    double scale_ = 1;

    const Row* row_ = nullptr;
    double size_ = 0;
    RoundingBound rounding_{};
    double squared_norm_ = 0;
    double error_ = 0;
};

}  // namespace rosenblatt
