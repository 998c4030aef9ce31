// The kernel of lockstep.hpp. Highway includes this once for each target.

#if defined(ROSENBLATT_SIMD_LOCKSTEP) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_LOCKSTEP
#undef ROSENBLATT_SIMD_LOCKSTEP
#else
#define ROSENBLATT_SIMD_LOCKSTEP
#endif

#include <bit>
#include <utility>

#include "simd/lanes-inl.hpp"
#include "simd/lockstep.hpp"
#include "simd/row.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

/// Makes the offers of one row after another. A row's additions wait in the scratch, and are made
/// in the loop that scores the next row.
template <std::size_t most_lanes, class T>
class OfferMaker {
    using Wide = Tag<double, most_lanes * sizeof(double)>;
    using Narrow = hn::Rebind<T, Wide>;
    static constexpr std::size_t step = lanes_of<Wide>;

public:
    HWY_INLINE OfferMaker(const Lanes<T>& lanes, std::size_t columns, Outcomes outcomes)
        : lanes_(lanes), columns_(columns), outcomes_(outcomes) {
        std::fill(lanes.scratch + lanes.first,
                  lanes.scratch + divide_up(lanes.last, lanes.width) * lanes.width, 0);
    }

    /// Without an offer, only makes the additions.
    HWY_INLINE void visit(const T* before, const T* x, const Offer* offer) {
        std::size_t k = lanes_.first;
        for (; k + 3 * step < lanes_.last; k += 4 * step) visit_lanes<4>(k, before, x, offer);
        if (k + 2 * step < lanes_.last) return visit_lanes<3>(k, before, x, offer);
        if (k + step < lanes_.last) return visit_lanes<2>(k, before, x, offer);
        if (k < lanes_.last) visit_lanes<1>(k, before, x, offer);
    }

    [[nodiscard]] std::size_t places() const { return place_; }

private:
    /// Each sum must go in column order, so only the sums of several vectors can overlap.
    template <std::size_t vectors>
    HWY_INLINE void visit_lanes(std::size_t first, const T* before, const T* x,
                                const Offer* offer) {
        const Wide wide;
        const Narrow tag;
        const auto panel_shift = static_cast<unsigned>(std::countr_zero(lanes_.width));
        T* w[vectors];
        hn::Vec<Narrow> sizes[vectors];
        hn::Vec<Wide> sums[vectors];
#pragma GCC unroll 4
        for (std::size_t v = 0; v < vectors; ++v) {
            const std::size_t k = first + v * step;
            w[v] = lanes_.weights + (k >> panel_shift) * lanes_.stride + (k & (lanes_.width - 1));
            sizes[v] = convert_to(tag, hn::Load(wide, lanes_.scratch + k));
            sums[v] = hn::Zero(wide);
        }
#pragma GCC unroll 2
        for (std::size_t j = 0, at = 0; j < columns_; ++j, at += lanes_.width) {
            const auto added = hn::Set(tag, before[j]);
            const auto value = hn::Set(wide, x[j]);
#pragma GCC unroll 4
            for (std::size_t v = 0; v < vectors; ++v) {
                const auto weight = hn::Add(hn::Load(tag, w[v] + at), hn::Mul(sizes[v], added));
                hn::Store(weight, tag, w[v] + at);
                sums[v] = hn::Add(sums[v], hn::Mul(convert_to(wide, weight), value));
            }
        }
        if (offer == nullptr) return;
#pragma GCC unroll 4
        for (std::size_t v = 0; v < vectors; ++v) decide(first + v * step, sums[v], *offer);
    }

    HWY_INLINE void decide(std::size_t k, hn::Vec<Wide> sum, const Offer& offer) {
        const Wide wide;
        const auto is_own =
            hn::Eq(hn::Iota(wide, 0), hn::Set(wide, offer.own - static_cast<Label>(k)));
        const auto bias = hn::Load(wide, lanes_.biases + k);
        const auto score =
            hn::Xor(hn::Add(sum, bias), hn::IfThenZeroElse(is_own, hn::SignBit(wide)));
        const auto takes = hn::And(hn::Le(score, hn::Set(wide, offer.limit)),
                                   hn::Gt(hn::Load(wide, lanes_.is_open + k), hn::Zero(wide)));
        const auto size = hn::IfThenElseZero(
            takes,
            hn::IfThenElse(is_own, hn::Set(wide, offer.steps[1]), hn::Set(wide, offer.steps[0])));
        hn::Store(size, wide, lanes_.scratch + k);
        hn::Store(hn::Add(bias, hn::Mul(size, hn::Set(wide, lanes_.bias_share))), wide,
                  lanes_.biases + k);

        std::uint8_t bytes[8];
        hn::StoreMaskBits(wide, takes, bytes);
        bits_ = (place_ % 64 == 0 ? 0 : bits_) | std::uint64_t{bytes[0]} << place_ % 64;
        outcomes_.taken[place_ / 64] = bits_;
        hn::StoreU(score, wide, outcomes_.scores + place_);
        place_ += step;
    }

    const Lanes<T> lanes_;
    const std::size_t columns_;
    const Outcomes outcomes_;
    std::size_t place_ = 0;
    std::uint64_t bits_ = 0;
};

template <std::size_t most_lanes, class T>
HWY_FLATTEN std::size_t make_offers_by(const Dense<T> matrix, std::span<const std::size_t> rows,
                                       const Offer* offers, const Lanes<T>& lanes,
                                       Outcomes outcomes) {
    OfferMaker<most_lanes, T> maker(lanes, matrix.columns, outcomes);
    const T* before = row_at(matrix, rows[0]).values;
    // One more round, on the last row again, makes that row's additions.
    for (std::size_t i = 0; i <= rows.size(); ++i) {
        const T* x = row_at(matrix, rows[std::min(i, rows.size() - 1)]).values;
        maker.visit(std::exchange(before, x), x, i < rows.size() ? &offers[i] : nullptr);
    }
    return maker.places() / rows.size();
}

/// A panel has at least four lanes here, since there are at least three vectors.
template <class T>
std::size_t make_offers(const Dense<T>& matrix, std::span<const std::size_t> rows,
                        const Offer* offers, const Lanes<T>& lanes, Outcomes outcomes) {
    return lanes.width == 4 ? make_offers_by<4>(matrix, rows, offers, lanes, outcomes)
                            : make_offers_by<8>(matrix, rows, offers, lanes, outcomes);
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
