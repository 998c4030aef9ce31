// A shuffled epoch is a Feistel permutation (Luby and Rackoff, 1988; Black and Rogaway, 2002). A
// position is split into a high and a low part of about √count values each, and then, twice,
//
//     high = (high + F[low]) mod height,     low = low xor G[high]
//
// with fresh random tables F and G. Results of count or more are skipped. Unlike shuffling an
// array, this takes next to no memory and no cache misses.

#include "learn/row_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "learn/random.hpp"
#include "support/memory.hpp"

namespace rosenblatt {
namespace {

constexpr unsigned rounds = 2;
/// Smaller tables would leave some orders of a few rows likelier than others.
constexpr unsigned fewest_bits = 3;

}  // namespace

RowOrder::RowOrder(std::size_t count, Order order, std::uint64_t seed, std::uint64_t epoch)
    : count_(count), remaining_(count) {
    if (order == Order::cyclic || order == Order::restart) return;
    low_bits_ = std::max(fewest_bits, static_cast<unsigned>(std::bit_width(count)) / 2);
    const std::size_t width = std::size_t{1} << low_bits_;
    height_ = std::max(1U << fewest_bits, static_cast<std::uint32_t>(divide_up(count, width)));

    Random random(seed, epoch);
    tables_.reserve(rounds * (width + height_));
    const auto draw = [&](std::size_t entries, std::size_t limit) {
        for (std::size_t i = 0; i < entries; ++i) {
            tables_.push_back(static_cast<std::uint32_t>(random.below(limit)));
        }
    };
    for (unsigned round = 0; round < rounds; ++round) {
        draw(width, height_);
        draw(height_, width);
    }
}

std::size_t RowOrder::next(std::span<std::size_t> out) {
    const std::size_t wanted = std::min(out.size(), remaining_);
    remaining_ -= wanted;
    if (!is_shuffled()) {
        std::iota(out.data(), out.data() + wanted, position_);
        position_ += wanted;
        return wanted;
    }
    return draw(position_, positions(), out.first(wanted));
}

std::size_t RowOrder::stretches(std::size_t length) const { return divide_up(positions(), length); }

std::span<std::size_t> RowOrder::stretch(std::size_t nth, std::span<std::size_t> room) const {
    std::size_t position = nth * room.size();
    return room.first(draw(position, std::min(positions(), position + room.size()), room));
}

std::size_t RowOrder::draw(std::size_t& next_position, std::size_t end,
                           std::span<std::size_t> out) const {
    // Copies, because a write to `out` might otherwise change the members.
    const std::size_t count = count_;
    const std::size_t width = std::size_t{1} << low_bits_;
    std::size_t position = next_position;
    std::size_t filled = 0;
    for (; filled < out.size() && position < end; ++position) {
        auto high = static_cast<std::uint32_t>(position >> low_bits_);
        auto low = static_cast<std::uint32_t>(position & (width - 1));
        const std::uint32_t* table = tables_.data();
        for (unsigned round = 0; round < rounds; ++round, table += width + height_) {
            high += table[low];
            high = std::min(high, high - height_);
            low ^= table[width + high];
        }
        const std::size_t row = (std::size_t{high} << low_bits_) | low;
        out[filled] = row;
        filled += row < count ? 1 : 0;
    }
    next_position = position;
    return filled;
}

}  // namespace rosenblatt
