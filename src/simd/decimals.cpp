// A lane of 64 bits holds eight bytes of one field, the first in its lowest byte, so that a field's
// digits are checked and joined by a few shifts and sums, with no branch.

#include "simd/decimals.hpp"

#include <bit>
#include <cstring>

#include "simd/targets.hpp"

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

/// The fields of a stretch, on their way to being numbers.
struct Work {
    using Array = std::array<std::uint64_t, Fields::room>;

    /// The first 16 bytes of each field.
    std::array<std::uint64_t, 2 * Fields::room> texts;
    Array sizes;
    /// Eight bytes, each less '0'; and the eight that start one further on.
    Array values;
    Array later_values;
    /// 2·places + is negative, or all bits for a field that has failed.
    Array forms;
};

HWY_INLINE Word get(const Work::Array& array, std::size_t i) {
    return hn::LoadU(Words(), &array[i]);
}
HWY_INLINE void set(Work::Array& array, std::size_t i, Word word) {
    hn::StoreU(word, Words(), &array[i]);
}
HWY_INLINE Word all_bits_if(hn::Mask<Words> holds) { return hn::VecFromMask(Words(), holds); }
HWY_INLINE hn::Mask<Words> is_zero(Word word) { return hn::Eq(word, hn::Zero(Words())); }

/// Drops the minus, and a 0 that stands alone before the mark.
HWY_INLINE void drop_starts(Work& work, std::size_t i, unsigned char mark) {
    Word front;
    Word back;
    hn::LoadInterleaved2(Words(), &work.texts[2 * i], front, back);
    front = hn::Xor(front, each_byte('0'));
    back = hn::Xor(back, each_byte('0'));
    const Word from_1 = hn::Or(hn::ShiftRight<8>(front), hn::ShiftLeft<56>(back));
    const Word from_2 = hn::Or(hn::ShiftRight<16>(front), hn::ShiftLeft<48>(back));
    const Word from_3 = hn::Or(hn::ShiftRight<24>(front), hn::ShiftLeft<40>(back));

    const auto has_minus = hn::Eq(hn::And(front, all(0xff)), all('-' ^ '0'));
    const Word first = hn::IfThenElse(has_minus, from_1, front);
    const Word second = hn::IfThenElse(has_minus, from_2, from_1);
    const Word third = hn::IfThenElse(has_minus, from_3, from_2);
    const Word size = hn::Add(get(work.sizes, i), all_bits_if(has_minus));

    const auto drops_zero = hn::Eq(hn::And(first, all(0xffff)),
                                   all(mark > 9 ? std::uint64_t{mark} << 8U : ~std::uint64_t{0}));
    const auto has_needless_zero =
        hn::AndNot(hn::Or(drops_zero, hn::Eq(size, all(1))), is_zero(hn::And(first, all(0xff))));
    const auto fails = hn::Or(has_needless_zero, hn::TestBit(above_nine(first), all(0x80)));
    set(work.values, i, hn::IfThenElse(drops_zero, second, first));
    set(work.later_values, i, hn::IfThenElse(drops_zero, third, second));
    set(work.sizes, i, hn::Add(size, all_bits_if(drops_zero)));
    set(work.forms, i, hn::Or(hn::IfThenElseZero(has_minus, all(1)), all_bits_if(fails)));
}

/// Closes the gap of the mark, and moves the last digit to the top. `later_values` then has a 1 for
/// each digit after the mark.
HWY_INLINE void drop_mark(Work& work, std::size_t i, unsigned char mark) {
    const Word values = get(work.values, i);
    const Word others = above_nine(values);
    // The lowest bit of the first byte that is no digit.
    const Word stop = hn::ShiftRight<7>(hn::AndNot(hn::Sub(others, all(1)), others));
    const auto has_mark = hn::AndNot(
        is_zero(others),
        is_zero(hn::And(hn::Xor(values, each_byte(mark)), hn::Sub(hn::ShiftLeft<8>(stop), stop))));
    const Word fraction = hn::IfThenElseZero(has_mark, hn::Sub(hn::Zero(Words()), stop));
    const Word unused = hn::Sub(hn::Sub(all(8), get(work.sizes, i)), all_bits_if(has_mark));
    const Word shift = hn::And(hn::ShiftLeft<3>(unused), all(63));
    const Word digits =
        hn::Or(hn::AndNot(fraction, values), hn::And(fraction, get(work.later_values, i)));
    const Word places = hn::Shl(hn::And(fraction, each_byte(1)), shift);
    const auto fails =
        hn::Or(hn::Not(is_zero(hn::ShiftRight<3>(unused))), hn::And(has_mark, is_zero(places)));
    set(work.values, i, hn::Shl(digits, shift));
    set(work.later_values, i, places);
    set(work.forms, i, hn::Or(get(work.forms, i), all_bits_if(fails)));
}

HWY_INLINE Word join_digits(const Work& work, std::size_t i) {
    const Word digits = get(work.values, i);
    const Word number = join_pairs<32, 10'000>(join_pairs<16, 100>(join_pairs<8, 10>(digits)));
    const Word places =
        join_pairs<32, 1>(join_pairs<16, 1>(join_pairs<8, 1>(get(work.later_values, i))));
    const Word form = hn::Or(hn::Add(places, places), get(work.forms, i));
    return hn::Or(hn::Or(hn::ShiftLeft<Fields::digit_bits>(form), number),
                  all_bits_if(hn::Not(is_zero(above_nine(digits)))));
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

std::size_t read_fields(const char* text, std::size_t size, Punctuation punctuation,
                        Fields& found) {
    Work work;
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
            std::memcpy(&work.texts[2 * count], text + start, 16);
            work.sizes[count] = end - start;
            found.ends[count] = end;
            start = end + 1;
        }
    }
    // The last vector is filled up.
    std::memset(&work.texts[2 * count], 0, 2 * sizeof(Word));
    std::memset(&work.sizes[count], 0, sizeof(Word));
    // A loop for each step, since the CPU overlaps the turns of short loops far better.
    const std::size_t lanes = hn::Lanes(Words());
    const auto mark = static_cast<unsigned char>(punctuation.mark ^ '0');
    for (std::size_t i = 0; i < count; i += lanes) drop_starts(work, i, mark);
    for (std::size_t i = 0; i < count; i += lanes) drop_mark(work, i, mark);
    for (std::size_t i = 0; i < count; i += lanes) set(found.decimals, i, join_digits(work, i));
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
