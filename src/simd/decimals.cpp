// A lane of 64 bits holds eight bytes of one field, the first in its lowest byte, so that a field's
// digits are checked and joined by a few shifts and sums, with no branch.

#include "simd/decimals.hpp"

#include <bit>
#include <cstring>

// As in kernels.cpp, so that both choose the same target.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/decimals.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little);

using Words = hn::CappedTag<std::uint64_t, 8>;
using Word = hn::Vec<Words>;

HWY_INLINE Word all(std::uint64_t word) { return hn::Set(Words(), word); }
HWY_INLINE Word each_byte(unsigned char byte) { return all(0x0101010101010101U * byte); }

/// word·factor, since most targets can't multiply such lanes.
template <unsigned factor>
HWY_INLINE Word times(Word word) {
    constexpr unsigned rest = factor & (factor - 1);
    const Word part = hn::ShiftLeft<std::countr_zero(factor)>(word);
    if constexpr (rest == 0) {
        return part;
    } else {
        return hn::Add(part, times<rest>(word));
    }
}

/// Joins each two neighbouring numbers of so many bits, of which the first is worth `factor` times
/// as much.
template <int bits, unsigned factor>
HWY_INLINE Word join_pairs(Word word) {
    const Word firsts = all(~std::uint64_t{0} / ((std::uint64_t{1} << bits) + 1));
    return hn::And(hn::Add(times<factor>(word), hn::ShiftRight<bits>(word)), firsts);
}

/// Nothing, or else the top bit of the first byte that is above 9 and perhaps those of later ones.
HWY_INLINE Word above_nine(Word values) {
    return hn::And(hn::Or(hn::Add(values, each_byte(0x76)), values), each_byte(0x80));
}

/// The first 16 bytes of some fields, less '0' in a manner that keeps digits' values, and the sizes.
struct Texts {
    Word front;
    Word back;
    Word size;

    [[nodiscard]] HWY_INLINE Word after_first() const {
        return hn::Or(hn::ShiftRight<8>(front), hn::ShiftLeft<56>(back));
    }

    HWY_INLINE void drop_first(hn::Mask<Words> where) {
        front = hn::IfThenElse(where, after_first(), front);
        back = hn::IfThenElse(where, hn::ShiftRight<8>(back), back);
        size = hn::Add(size, hn::VecFromMask(Words(), where));
    }
};

HWY_INLINE Word decimals_of(Texts text, char mark_byte) {
    const Word zero = hn::Zero(Words());
    const auto mark = static_cast<unsigned char>(mark_byte ^ '0');
    const auto starts_with = [&](std::uint64_t bytes, std::uint64_t wanted) HWY_ATTR {
        return hn::Eq(hn::And(text.front, all(bytes)), all(wanted));
    };
    const auto is_negative = starts_with(0xff, '-' ^ '0');
    text.drop_first(is_negative);
    const auto starts_well = hn::Eq(hn::And(above_nine(text.front), all(0x80)), zero);
    text.drop_first(starts_with(0xffff, mark > 9 ? std::uint64_t{mark} << 8U : ~std::uint64_t{0}));
    const auto has_needless_zero = hn::AndNot(hn::Eq(text.size, all(1)), starts_with(0xff, 0));

    // The bytes of the whole part, and the one after them.
    const Word others = above_nine(text.front);
    const Word stop = hn::ShiftRight<7>(hn::And(others, hn::Sub(zero, others)));
    const Word whole = hn::Sub(stop, all(1));
    const auto has_mark = hn::AndNot(
        hn::Eq(stop, zero),
        hn::Eq(hn::And(hn::Xor(text.front, each_byte(mark)), hn::Sub(hn::ShiftLeft<8>(stop), stop)),
               zero));
    const Word count = hn::Add(text.size, hn::VecFromMask(Words(), has_mark));
    const Word unused = hn::Sub(all(8), count);
    const Word shift = hn::And(hn::ShiftLeft<3>(unused), all(63));
    const Word fraction = hn::IfThenElseZero(has_mark, hn::Not(whole));
    const Word digits = hn::Shl(
        hn::Or(hn::AndNot(fraction, text.front), hn::And(fraction, text.after_first())), shift);
    const Word ones = hn::And(hn::Shl(fraction, shift), each_byte(1));
    const Word places = join_pairs<32, 1>(join_pairs<16, 1>(join_pairs<8, 1>(ones)));

    const Word faults = hn::Or(above_nine(digits), hn::ShiftRight<3>(unused));
    const auto is_odd = hn::Or(has_needless_zero, hn::And(has_mark, hn::Eq(places, zero)));
    const auto is_decimal = hn::AndNot(is_odd, hn::And(starts_well, hn::Eq(faults, zero)));
    const Word form = hn::Sub(hn::Add(places, places), hn::VecFromMask(Words(), is_negative));
    const Word number = join_pairs<32, 10'000>(join_pairs<16, 100>(join_pairs<8, 10>(digits)));
    return hn::IfThenElse(is_decimal, hn::Or(hn::ShiftLeft<Fields::digit_bits>(form), number),
                          hn::Not(zero));
}

/// A bit for each of 64 bytes.
HWY_INLINE std::uint64_t delimiters_in(const char* text, std::array<char, 2> delimiters) {
    const hn::CappedTag<std::uint8_t, 64> tag;
    std::uint64_t found = 0;
    for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
        const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text) + i);
        const auto are = [&](char byte) HWY_ATTR {
            return hn::Eq(bytes, hn::Set(tag, static_cast<std::uint8_t>(byte)));
        };
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, hn::Or(are(delimiters[0]), are(delimiters[1])),
                          reinterpret_cast<std::uint8_t*>(&bits));
        found |= bits << i;
    }
    return found;
}

std::size_t read_fields(const char* text, std::size_t size, Punctuation punctuation, Fields& found) {
    const Words tag;
    std::array<std::uint64_t, 2 * Fields::room> bytes;
    std::array<std::uint64_t, Fields::room> sizes;
    std::size_t count = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= size; at += 64) {
        std::uint64_t ends = delimiters_in(text + at, punctuation.delimiters);
        if (size - at < 64) {
            const std::uint64_t last = std::uint64_t{1} << (size - at);
            ends = (ends & (last - 1)) | last;
        }
        for (; ends != 0; ends &= ends - 1, ++count) {
            const std::size_t end = at + hwy::Num0BitsBelowLS1Bit_Nonzero64(ends);
            std::memcpy(&bytes[2 * count], text + start, 16);
            sizes[count] = end - start;
            found.ends[count] = end;
            start = end + 1;
        }
    }
    // The last vector is filled up.
    std::memset(&bytes[2 * count], 0, 2 * sizeof(Word));
    std::memset(&sizes[count], 0, sizeof(Word));
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
        Word front;
        Word back;
        hn::LoadInterleaved2(tag, &bytes[2 * i], front, back);
        const Texts texts = {hn::Xor(front, each_byte('0')), hn::Xor(back, each_byte('0')),
                             hn::LoadU(tag, &sizes[i])};
        hn::StoreU(decimals_of(texts, punctuation.mark), tag, &found.decimals[i]);
    }
    return count;
}

ReadFields reader() { return read_fields; }

}  // namespace
}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rosenblatt::simd {

HWY_EXPORT(reader);

ReadFields field_reader() { return HWY_DYNAMIC_DISPATCH(reader)(); }

}  // namespace rosenblatt::simd
#endif
