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

    /// Works out all the numbers now, which leaves `next` only to copy them. That takes four bytes
    /// a row, so `count` must be under 2³².
    void draw_all();

    [[nodiscard]] std::size_t remaining() const { return remaining_; }

private:
    std::size_t count_;
    std::size_t remaining_;
    std::size_t position_ = 0;
    unsigned low_bits_ = 0;
    std::uint32_t height_ = 0;
    /// For each of the two rounds: what a low part adds to the high one, and the other way round.
    std::vector<std::uint32_t> tables_;
    std::vector<std::uint32_t> drawn_;
};

}  // namespace rosenblatt
