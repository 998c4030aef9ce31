// The kernel of lockstep.hpp. Highway includes this once for each target.

#if defined(ROSENBLATT_SIMD_LOCKSTEP) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_LOCKSTEP
#undef ROSENBLATT_SIMD_LOCKSTEP
#else
#define ROSENBLATT_SIMD_LOCKSTEP
#endif

#include <bit>

#include "simd/lanes-inl.hpp"
#include "simd/lockstep.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

/// A row's additions wait in the scratch, and are made in the loop that scores the next row.
template <std::size_t most_lanes, class T>
HWY_FLATTEN std::size_t make_offers_by(const Dense<T> rows, const Offer* offers,
                                       const Lanes<T> lanes, Outcomes outcomes) {
    const Tag<double, most_lanes * sizeof(double)> wide;
    const hn::Rebind<T, decltype(wide)> tag;
    std::fill(lanes.scratch + lanes.first,
              lanes.scratch + divide_up(lanes.last, lanes.width) * lanes.width, 0);
    const auto panel_shift = static_cast<unsigned>(std::countr_zero(lanes.width));
    const T* before = rows.values.data();
    std::size_t place = 0;
    std::uint64_t bits = 0;
    // One more round, on the last row again, makes that row's additions.
    for (std::size_t i = 0; i <= rows.rows; ++i) {
        const T* x = &rows.values[std::min(i, rows.rows - 1) * rows.columns];
        for (std::size_t k = lanes.first; k < lanes.last; k += lanes_of<decltype(wide)>) {
            T* w = lanes.weights + (k >> panel_shift) * lanes.stride + (k & (lanes.width - 1));
            const auto sizes = convert_to(tag, hn::Load(wide, lanes.scratch + k));
            auto sum = hn::Zero(wide);
            for (std::size_t j = 0; j < rows.columns; ++j, w += lanes.width) {
                const auto weight =
                    hn::Add(hn::Load(tag, w), hn::Mul(sizes, hn::Set(tag, before[j])));
                hn::Store(weight, tag, w);
                sum = hn::Add(sum, hn::Mul(convert_to(wide, weight), hn::Set(wide, x[j])));
            }
            if (i == rows.rows) continue;

            const auto number =
                hn::Add(hn::Iota(wide, 0),
                        hn::Set(wide, static_cast<double>(static_cast<std::ptrdiff_t>(k))));
            const auto is_own = hn::Eq(number, hn::Set(wide, offers[i].own));
            const auto bias = hn::Load(wide, lanes.biases + k);
            const auto score =
                hn::Xor(hn::Add(sum, bias), hn::IfThenZeroElse(is_own, hn::SignBit(wide)));
            const auto takes = hn::And(hn::Le(score, hn::Set(wide, offers[i].limit)),
                                       hn::Gt(hn::Load(wide, lanes.is_open + k), hn::Zero(wide)));
            const auto size =
                hn::IfThenElseZero(takes, hn::IfThenElse(is_own, hn::Set(wide, offers[i].own_size),
                                                         hn::Set(wide, -offers[i].other_size)));
            hn::Store(size, wide, lanes.scratch + k);
            hn::Store(hn::Add(bias, hn::Mul(size, hn::Set(wide, lanes.bias_share))), wide,
                      lanes.biases + k);

            std::uint8_t bytes[8];
            hn::StoreMaskBits(wide, takes, bytes);
            bits = (place % 64 == 0 ? 0 : bits) | std::uint64_t{bytes[0]} << place % 64;
            outcomes.taken[place / 64] = bits;
            hn::StoreU(score, wide, outcomes.scores + place);
            place += lanes_of<decltype(wide)>;
        }
        before = x;
    }
    return place / rows.rows;
}

/// A panel has at least four lanes here, since there are at least three vectors.
template <class T>
std::size_t make_offers(const Dense<T>& rows, const Offer* offers, const Lanes<T>& lanes,
                        Outcomes outcomes) {
    return lanes.width == 4 ? make_offers_by<4>(rows, offers, lanes, outcomes)
                            : make_offers_by<8>(rows, offers, lanes, outcomes);
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
