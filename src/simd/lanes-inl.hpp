// Small steps that the kernels share. Highway includes this once for each target.

#if defined(ROSENBLATT_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_LANES
#undef ROSENBLATT_SIMD_LANES
#else
#define ROSENBLATT_SIMD_LANES
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "support/memory.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vector that fits in `bytes`.
template <class T, std::size_t bytes = cache_line>
using Tag = hn::CappedTag<T, bytes / sizeof(T)>;

template <class D>
constexpr std::size_t lanes_of = hn::MaxLanes(D());

/// Loads values[at, size), which is less than a vector, and zeros. Where it can, it takes the last
/// whole vector and moves that down: even a masked load waits for the cache line past the end.
template <class D>
HWY_INLINE hn::Vec<D> load_rest(D tag, const hn::TFromD<D>* values, std::size_t at,
                                std::size_t size) {
    constexpr std::size_t lanes = lanes_of<D>;
    const std::size_t count = size - at;
    if constexpr (lanes == 1) {
        return hn::Set(tag, count == 0 ? 0 : values[at]);
    } else if (HWY_LIKELY(size >= lanes)) {
        const hn::RebindToSigned<D> signed_tag;
        using Lane = hn::TFromD<decltype(signed_tag)>;
        const auto moved =
            hn::Add(hn::Iota(signed_tag, 0), hn::Set(signed_tag, static_cast<Lane>(lanes - count)));
        const auto order = hn::IndicesFromVec(tag, hn::And(moved, hn::Set(signed_tag, lanes - 1)));
        return hn::IfThenElseZero(
            hn::FirstN(tag, count),
            hn::TableLookupLanes(hn::LoadU(tag, values + size - lanes), order));
    }
#if HWY_MEM_OPS_MIGHT_FAULT
    HWY_ALIGN hn::TFromD<D> copy[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) copy[lane] = lane < count ? values[lane] : 0;
    return hn::Load(tag, copy);
#else
    return hn::MaskedLoad(hn::FirstN(tag, count), tag, values);
#endif
}

template <class D>
HWY_INLINE double sum_of(D tag, hn::Vec<D> vector) {
    return hn::GetLane(hn::SumOfLanes(tag, vector));
}

/// Sets totals[k] to the sum of the lanes of vector k, and spoils the vectors. `totals` is aligned
/// and a whole number of vectors long. Summing them together takes under half the shuffles.
template <std::size_t count, std::size_t lanes_each = 0, class D>
HWY_INLINE void sum_each(D tag, hn::Vec<D>* vectors, hn::TFromD<D>* totals) {
    constexpr std::size_t spread = lanes_each == 0 ? lanes_of<D> : lanes_each;
    if constexpr (lanes_each == 0 && count <= 2) {
        for (std::size_t k = 0; k < count; ++k)
            totals[k] = hn::GetLane(hn::SumOfLanes(tag, vectors[k]));
    } else if constexpr (spread == 1) {
        for (std::size_t k = 0; k < count; ++k)
            hn::Store(vectors[k], tag, totals + k * lanes_of<D>);
    } else {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < count; k += 2) {
            const auto low = vectors[k];
            const auto high = vectors[std::min(k + 1, count - 1)];
            // Unqualified, since the target with one lane has neither.
            vectors[k / 2] = hn::Add(ConcatEven(tag, high, low), ConcatOdd(tag, high, low));
        }
        sum_each<divide_up(count, 2), spread / 2>(tag, vectors, totals);
    }
}

/// Converts between float and double lanes, or passes on a vector that has the type already.
template <class D, class V>
HWY_INLINE hn::Vec<D> convert_to([[maybe_unused]] D tag, V vector) {
    if constexpr (std::is_same_v<hn::Vec<D>, V>) {
        return vector;
    } else if constexpr (std::is_same_v<hn::TFromD<D>, double>) {
        return hn::PromoteTo(tag, vector);
    } else {
        return hn::DemoteTo(tag, vector);
    }
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
