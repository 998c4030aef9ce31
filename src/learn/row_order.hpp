#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// The numbers from 0 to count − 1 in the order of one epoch, a block at a time.
class RowOrder {
public:
    RowOrder(std::size_t count, Order order, std::uint64_t seed, std::uint64_t epoch);

    /// Writes as many of the next numbers as fit, and returns how many that was.
    std::size_t next(std::span<std::size_t> out);

    /// A shuffled order can also be drawn in stretches, each apart from the others. One has at most
    /// `length` numbers, and for a large count nearly that many.
    [[nodiscard]] std::size_t stretches(std::size_t length) const;
    /// `room` has that length. Returns the part of it that was filled.
    [[nodiscard]] std::span<std::size_t> stretch(std::size_t nth,
                                                 std::span<std::size_t> room) const;

    [[nodiscard]] bool is_shuffled() const { return !tables_.empty(); }
    [[nodiscard]] std::size_t remaining() const { return remaining_; }

private:
    /// Goes on from a position until `out` is full or `end` is reached. Returns how many it wrote.
    std::size_t draw(std::size_t& next_position, std::size_t end, std::span<std::size_t> out) const;
    [[nodiscard]] std::size_t positions() const { return std::size_t{height_} << low_bits_; }

    std::size_t count_;
    std::size_t remaining_;
    std::size_t position_ = 0;
    unsigned low_bits_ = 0;
    std::uint32_t height_ = 0;
    /// For each of the two rounds: what a low part adds to the high one, and the other way round.
    std::vector<std::uint32_t> tables_;
};

}  // namespace rosenblatt
