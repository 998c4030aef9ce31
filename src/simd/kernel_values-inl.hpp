// From a tile's products to kernel values and their weighted sums. Highway includes this once for
// each target.

#if defined(ROSENBLATT_SIMD_KERNEL_VALUES) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_KERNEL_VALUES
#undef ROSENBLATT_SIMD_KERNEL_VALUES
#else
#define ROSENBLATT_SIMD_KERNEL_VALUES
#endif

#include <hwy/contrib/math/math-inl.h>

#include "simd/lanes-inl.hpp"
#include "simd/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

template <class T>
HWY_FLATTEN void gaussian(T* products, std::span<const double> line_norms, const T* lane_norms,
                          std::size_t rows, T gamma) {
    const Tag<T> tag;
    // Below this the result is nothing beside any other, and its arithmetic would be slow.
    const auto lowest = hn::Set(tag, sizeof(T) == sizeof(float) ? -80 : -690);
    for (std::size_t lane = 0; lane < rows; lane += lanes_of<Tag<T>>) {
        const auto own_norms = hn::Load(tag, lane_norms + lane);
        for (std::size_t i = 0; i < line_norms.size(); ++i) {
            T* place = products + i * tile_rows<T> + lane;
            const auto norms = hn::Add(own_norms, hn::Set(tag, static_cast<T>(line_norms[i])));
            const auto distance = hn::NegMulAdd(hn::Set(tag, 2), hn::Load(tag, place), norms);
            const auto exponent = hn::Mul(hn::Max(distance, hn::Zero(tag)), hn::Set(tag, -gamma));
            hn::Store(hn::Exp(tag, hn::Max(exponent, lowest)), tag, place);
        }
    }
}

template <class T>
void polynomial(T* products, std::size_t lines, T gamma, T offset, unsigned degree) {
    const Tag<T> tag;
    for (std::size_t at = 0; at < lines * tile_rows<T>; at += lanes_of<Tag<T>>) {
        auto base =
            hn::MulAdd(hn::Load(tag, products + at), hn::Set(tag, gamma), hn::Set(tag, offset));
        auto power = hn::Set(tag, 1);
        for (unsigned left = degree; left != 0; left >>= 1U, base = hn::Mul(base, base)) {
            if ((left & 1U) != 0) power = hn::Mul(power, base);
        }
        hn::Store(power, tag, products + at);
    }
}

template <class T>
HWY_FLATTEN void add_terms(const T* values, std::span<const Term> terms, std::size_t rows,
                           double* sums, double* signs) {
    const Tag<double> wide;
    const hn::Rebind<T, Tag<double>> tag;
    for (const Term& term : terms) {
        const T* line = values + term.vector * tile_rows<T>;
        const std::size_t start = term.plane * tile_rows<T>;
        const auto coefficient = hn::Set(wide, term.coefficient);
        const auto bias = hn::Set(wide, term.bias);
        const auto votes = hn::Set(wide, term.votes);
        for (std::size_t lane = 0; lane < rows; lane += lanes_of<Tag<double>>) {
            const auto part =
                hn::Add(hn::Mul(coefficient, convert_to(wide, hn::Load(tag, line + lane))), bias);
            const auto sum = hn::Add(hn::Load(wide, sums + start + lane), part);
            hn::Store(sum, wide, sums + start + lane);
            if (signs == nullptr) continue;
            const auto vote = hn::IfThenElse(hn::Gt(sum, hn::Zero(wide)), votes, hn::Neg(votes));
            hn::Store(hn::Add(hn::Load(wide, signs + start + lane), vote), wide,
                      signs + start + lane);
        }
    }
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
