#pragma once

#include <array>
#include <cstdint>

namespace rosenblatt {

/// A number as most files write it, such as -12.50, in 32 bits: a sign, the count of places after
/// the mark, and all the digits as one whole number. Both its value and its spelling follow.
class ShortDecimal {
public:
    static constexpr unsigned digit_bits = 27;
    static constexpr std::uint32_t most_digits = (1U << digit_bits) - 1;
    static constexpr unsigned most_places = 12;
    /// No number has these bits or higher ones.
    static constexpr std::uint32_t first_unused = (most_places + 1) << (digit_bits + 1);

    /// No number.
    ShortDecimal() = default;
    explicit ShortDecimal(std::uint32_t bits) : bits_(bits) {}
    ShortDecimal(bool negative, std::uint32_t digits, unsigned places)
        : bits_((2 * places + static_cast<unsigned>(negative)) << digit_bits | digits) {}

    explicit operator bool() const { return bits_ < first_unused; }
    [[nodiscard]] std::uint32_t bits() const { return bits_; }
    [[nodiscard]] std::uint32_t digits() const { return bits_ & most_digits; }
    [[nodiscard]] unsigned places() const { return bits_ >> (digit_bits + 1); }

    /// Correctly rounded, since it is one division of two exact doubles (Clinger, 1990).
    [[nodiscard]] double value() const { return digits() / divisors[bits_ >> digit_bits]; }

private:
    static constexpr auto divisors = [] {
        std::array<double, 2 * std::size_t{most_places + 1}> powers = {1, -1};
        for (std::size_t i = 2; i < powers.size(); ++i) powers[i] = 10 * powers[i - 2];
        return powers;
    }();

    std::uint32_t bits_ = first_unused;
};

}  // namespace rosenblatt
