#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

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

/// Reads an optional minus and up to eight digits, which may have the mark among them but no
/// needless zero in front. Returns where they end, though a longer number may go on there. Returns
/// null for anything else, and within ten bytes of `end`.
///
/// It takes the eight bytes at once, since a loop over them mispredicts wherever lengths vary.
inline const char* scan_short_decimal(const char* at, const char* end, char mark,
                                      ShortDecimal& number) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    const auto values_at = [](const char* bytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes, sizeof word);
        return word ^ ('0' * each_byte);
    };
    const auto leading_digits = [](std::uint64_t values) {
        const std::uint64_t above_nine = (values + 0x76 * each_byte) | values;
        return static_cast<unsigned>(std::countr_zero(above_nine & (0x80 * each_byte))) / 8;
    };
    if (end - at <= 10) return nullptr;
    const bool negative = *at == '-';
    at += static_cast<int>(negative);
    std::uint64_t values = values_at(at);
    const unsigned whole = leading_digits(values);
    if (whole != 1 && (whole == 0 || *at == '0')) return nullptr;
    unsigned count = whole;
    if (whole < 8 && at[whole] == mark) {
        const std::uint64_t after_mark = ~std::uint64_t{0} << (8 * whole);
        values = (values & ~after_mark) | (values_at(++at) & after_mark);
        count = leading_digits(values);
        if (count == whole) return nullptr;
    }
    // Neighbours are joined into pairs, fours and the whole.
    values <<= 8 * (8 - count);
    values = (values * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    values = (values * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    values = values * (1 + (std::uint64_t{10'000} << 32)) >> 32;
    number = {negative, static_cast<std::uint32_t>(values), count - whole};
    return at + count;
}

}  // namespace rosenblatt
