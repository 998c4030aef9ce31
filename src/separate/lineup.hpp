#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "separate/triangle.hpp"
#include "simd/tile.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

/// Dense constraints that wait to become active, with their coordinates in the span of the active
/// ones. Finding those for many at once reads the active rows once, and not once for each.
class Lineup {
public:
    static constexpr std::size_t lanes = simd::tile_rows<double>;
    static constexpr std::size_t most = lanes - 1;

    Lineup(std::span<const Constraint<double>> waiting, std::span<const Constraint<double>> active,
           const Triangle<double>& factor);

    struct Pick {
        std::size_t index;
        std::vector<double> coordinates;
        /// w·a.
        double score;
    };

    /// Of those that score less than `enough`, takes the one that would lengthen w most.
    std::optional<Pick> take_best(double enough);

    // The changes to the factor, which the coordinates must follow.
    void rotate(std::size_t i, double c, double s);
    void drop_last() { --size_; }
    /// For the constraint last taken.
    void append(const std::vector<double>& column, double diagonal);

private:
    using Line = std::array<double, lanes>;

    [[nodiscard]] double* line(std::size_t i) { return &coordinates_[i * lanes]; }
    [[nodiscard]] std::vector<double> lane(std::size_t index) const;
    [[nodiscard]] simd::Tile<double> first_lines(std::size_t count) const {
        return {coordinates_.data(), count, lanes};
    }
    /// The sum of the lines, each times its factor.
    [[nodiscard]] Line combine(const std::vector<double>& factors) const;
    void substitute_forward(const Triangle<double>& factor);

    simd::TileKernels<double> kernels_ = simd::tile_kernels<double>();
    Arithmetic<double> math_;
    std::size_t size_;
    /// A line for each active constraint, and in it a lane for each waiting one.
    Buffer<double> coordinates_;
    /// The products of the waiting constraints with one another.
    Buffer<double> gram_;
    std::vector<std::size_t> left_;
    std::size_t taken_ = 0;
};

}  // namespace rosenblatt
