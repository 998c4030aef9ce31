#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {

/// Where each weight lies in memory: in the panels that simd::Panels describes.
struct WeightLayout {
    std::size_t planes = 0;
    std::size_t features = 0;
    std::size_t width = 1;
    /// Then the last of several panels is no wider than its planes need, to take less of the cache.
    bool is_trimmed = false;

    /// The layout that scores such rows fastest. A sparse or short row is best multiplied with
    /// many planes at once, and a long dense one with each plane along its length.
    template <class T>
    static WeightLayout best_for(std::size_t planes, std::size_t features, bool sparse) {
        if (planes == 1 || (!sparse && features > std::min<std::size_t>(4 * planes, 48))) {
            return {planes, features, 1};
        }
        return side_by_side<T>(planes, features, sparse);
    }

    template <class T>
    static WeightLayout side_by_side(std::size_t planes, std::size_t features, bool is_trimmed) {
        const std::size_t bytes = std::bit_ceil(planes * sizeof(T));
        return {planes, features, std::clamp<std::size_t>(bytes, 16, cache_line) / sizeof(T),
                is_trimmed};
    }

    [[nodiscard]] std::size_t panels() const { return divide_up(planes, width); }

    [[nodiscard]] std::size_t last_width() const {
        if (!is_trimmed || panels() == 1) return width;
        return std::max(std::bit_ceil(planes - (panels() - 1) * width), width / 4);
    }

    [[nodiscard]] std::size_t spacing(std::size_t plane) const {
        return plane / width + 1 == panels() ? last_width() : width;
    }

    [[nodiscard]] std::size_t stride() const { return panel_size(width); }
    [[nodiscard]] std::size_t size() const {
        return (panels() - 1) * stride() + panel_size(last_width());
    }

    /// Weight j of the plane is at start(plane) + j * spacing(plane).
    [[nodiscard]] std::size_t start(std::size_t plane) const {
        return plane / width * stride() + plane % width;
    }

    /// Calls visit(place here, place in a LinearModel) for each weight, a cache-sized block
    /// at a time, and for different features on up to so many threads.
    template <class Visit>
    void for_each_weight(Visit visit, unsigned threads = 1) const {
        const auto visit_features = [&](std::size_t begin, std::size_t end) {
            const std::size_t block = width == 1 ? features : 256;
            for (std::size_t first = begin; first < end; first += block) {
                const std::size_t last = std::min(end, first + block);
                for (std::size_t plane = 0; plane < planes; ++plane) {
                    const std::size_t here = start(plane);
                    const std::size_t there = plane * features;
                    const std::size_t step = spacing(plane);
                    for (std::size_t j = first; j < last; ++j) visit(here + j * step, there + j);
                }
            }
        };
        parallel_runs(features, threads_for(planes * features, 1U << 18U, threads), visit_features);
    }

    bool operator==(const WeightLayout&) const = default;

private:
    /// An odd number of lines, so that panels don't compete for the same places in the cache.
    [[nodiscard]] std::size_t panel_size(std::size_t panel_width) const {
        constexpr std::size_t line = cache_line / sizeof(float);
        return (divide_up(features * panel_width, line) | 1U) * line;
    }
};

}  // namespace rosenblatt
