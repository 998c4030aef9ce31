#pragma once

// In `ovr` on short rows, most rows may update some class or other, and a visit then costs more in
// wrongly guessed branches than in arithmetic. So the classes go in lockstep: the rule says what
// each row of a block offers, one kernel takes the plain scores and the steps of all the classes
// without a branch, and the rule is then told of the updates.

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "learn/rule.hpp"
#include "learn/run.hpp"
#include "simd/lockstep.hpp"

namespace rosenblatt {

/// Up to this many features, that is worth laying even a few classes side by side.
constexpr std::size_t short_row = 24;

inline bool allows_lockstep(const Options& options, std::size_t planes) {
    return planes > 1 && options.multiclass == Multiclass::ovr &&
           options.algorithm != Algorithm::averaged && !options.penalty.applies() &&
           !searches(options);
}

/// If a pass over these dense rows may go in lockstep, one more than their largest magnitude.
inline std::optional<double> lockstep_reach(const Run& run, const WeightLayout& layout) {
    if (run.batch.size() < 16 || run.is_watched() || layout.width == 1 ||
        !allows_lockstep(run.options, layout.planes))
        return std::nullopt;
    return 1 + run.batch.peak();
}

template <class T>
class Lockstep {
public:
    static constexpr std::size_t block = 64;

    Lockstep(const Lookahead<Dense<T>>& source, Planes<T>& planes, Rule<Scorer<DenseRow<T>>>& rule,
             Run& run, double reach)
        : source_(source),
          planes_(planes),
          rule_(rule),
          run_(run),
          reach_(reach),
          lane_count_(divide_up(planes.layout.planes, 16) * 16),
          numbers_((3 + block) * lane_count_),
          taken_(block * lane_count_ / 64) {}

    /// Whether it is the quicker way, at this rate of updates. In steps of the kernel's inner loop,
    /// a full visit with an update costs about 200, and floats cost half as much again to widen.
    [[nodiscard]] bool pays(std::size_t updates, std::size_t rows) const {
        const std::size_t steps =
            planes_.layout.features * (sizeof(T) == sizeof(float) ? 3 : 2) / 2 + 12;
        return 200 * updates > rows * divide_up(rule_.problems().size(), 8) * steps;
    }

    /// Visits a block of listed rows, and returns how many updates they caused. Visits none if a
    /// number might overflow or a class run out of updates, which only a full visit can deal with.
    std::optional<std::size_t> visit(std::span<const std::size_t> rows) {
        std::array<simd::Offer, block> offers;
        double largest_step = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            prefetch_all(source_.upcoming(&rows[i]).values, planes_.layout.features);
            offers[i] = rule_.offer(
                rows[i], [&] { return plain_squared_norm(row_at(source_.matrix, rows[i])); });
            largest_step = std::max(largest_step, offers[i].steps[1] - offers[i].steps[0]);
        }

        double* biases = numbers_.data();
        double* is_open = biases + lane_count_;
        std::fill_n(is_open, lane_count_, 0);
        double peak = 0;
        for (const Problem* problem : rule_.problems()) {
            if (problem->updates_left <= rows.size()) return std::nullopt;
            const auto& plane = planes_.each[problem->first_plane];
            biases[problem->first_plane] = plane.bias;
            is_open[problem->first_plane] = 1;
            peak = std::max({peak, plane.peak, std::abs(plane.bias)});
        }
        if (!((peak + block * largest_step * reach_) * reach_ <
              std::numeric_limits<T>::max() / 1024))
            return std::nullopt;

        const std::size_t width = planes_.layout.width;
        const simd::Lanes<T> lanes = {planes_.weights.data(),
                                      width,
                                      planes_.layout.stride(),
                                      rule_.problems().front()->first_plane / width * width,
                                      rule_.problems().back()->first_plane + 1,
                                      biases,
                                      is_open,
                                      is_open + lane_count_,
                                      run_.options.learn_bias.value() ? 1.0 : 0.0};
        const std::size_t places =
            make_offers_(source_.matrix, rows, offers.data(), lanes, {scores(), taken_.data()});
        take_back(biases);
        return tell_rule(rows, offers.data(), lanes.first, static_cast<std::uint32_t>(places));
    }

private:
    [[nodiscard]] double* scores() { return &numbers_[3 * lane_count_]; }

    std::size_t tell_rule(std::span<const std::size_t> rows, const simd::Offer* offers,
                          std::size_t first_plane, std::uint32_t places_in_a_row) {
        std::size_t updates = 0;
        for (std::uint32_t start = 0; start < rows.size() * places_in_a_row; start += 64) {
            for (std::uint64_t bits = taken_[start / 64]; bits != 0; bits &= bits - 1, ++updates) {
                const std::uint32_t place =
                    start + static_cast<std::uint32_t>(std::countr_zero(bits));
                const std::size_t i = place / places_in_a_row;
                const std::size_t k = first_plane + place % places_in_a_row;
                const double step = rule_.record_taken(offers[i], k, scores()[place]);
                if (step != 0) run_.tell_step(rows[i], k, step);
            }
        }
        return updates;
    }

    /// The planes of a panel share one bound on their weights.
    void take_back(const double* biases) {
        const WeightLayout& layout = planes_.layout;
        std::size_t panel = layout.panels();
        double peak = 0;
        for (const Problem* problem : rule_.problems()) {
            const std::size_t k = problem->first_plane;
            if (std::exchange(panel, k / layout.width) != k / layout.width)
                peak = kernels_.peak(planes_.weights.view().subspan(
                    panel * layout.stride(), layout.features * layout.width));
            planes_.each[k].bias = biases[k];
            planes_.each[k].peak = peak;
        }
    }

    const Lookahead<Dense<T>>& source_;
    Planes<T>& planes_;
    Rule<Scorer<DenseRow<T>>>& rule_;
    Run& run_;
    double reach_;
    std::size_t lane_count_;
    /// The arrays that the kernel works on, one after another.
    Buffer<double> numbers_;
    Buffer<std::uint64_t> taken_;
    simd::ElementKernels<T> kernels_ = simd::element_kernels<T>();
    simd::MakeOffers<T> make_offers_ = simd::lockstep_kernel<T>();
};

}  // namespace rosenblatt
