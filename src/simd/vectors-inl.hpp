// Kernels on plain arrays of doubles. Highway includes this once for each target.

#if defined(ROSENBLATT_SIMD_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_VECTORS
#undef ROSENBLATT_SIMD_VECTORS
#else
#define ROSENBLATT_SIMD_VECTORS
#endif

#include <hwy/contrib/math/math-inl.h>

#include "simd/lanes-inl.hpp"
#include "simd/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

constexpr std::size_t double_lanes = lanes_of<Tag<double>>;

inline double dot_vectors(const double* a, const double* b, std::size_t size) {
    const Tag<double> tag;
    hn::Vec<Tag<double>> sums[4] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    std::size_t at = 0;
    while (at + 4 * double_lanes <= size) {
        for (auto& sum : sums) {
            sum = hn::MulAdd(hn::LoadU(tag, a + at), hn::LoadU(tag, b + at), sum);
            at += double_lanes;
        }
    }
    for (; at + double_lanes <= size; at += double_lanes) {
        sums[0] = hn::MulAdd(hn::LoadU(tag, a + at), hn::LoadU(tag, b + at), sums[0]);
    }
    sums[1] = hn::MulAdd(load_rest(tag, a, at, size), load_rest(tag, b, at, size), sums[1]);
    return sum_of(tag, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
}

inline void add_scaled(double factor, const double* x, double* y, std::size_t size) {
    const Tag<double> tag;
    std::size_t at = 0;
    for (; at + double_lanes <= size; at += double_lanes) {
        hn::StoreU(hn::MulAdd(hn::Set(tag, factor), hn::LoadU(tag, x + at), hn::LoadU(tag, y + at)),
                   tag, y + at);
    }
    for (; at < size; ++at) y[at] += factor * x[at];
}

inline void rotate(double c, double s, double* a, double* b, std::size_t size) {
    const auto turn = [=](auto tag, std::size_t at) HWY_ATTR {
        const auto first = hn::LoadU(tag, a + at);
        const auto second = hn::LoadU(tag, b + at);
        hn::StoreU(hn::MulAdd(hn::Set(tag, s), second, hn::Mul(hn::Set(tag, c), first)), tag,
                   a + at);
        hn::StoreU(hn::NegMulAdd(hn::Set(tag, s), first, hn::Mul(hn::Set(tag, c), second)), tag,
                   b + at);
    };
    std::size_t at = 0;
    for (; at + double_lanes <= size; at += double_lanes) turn(Tag<double>(), at);
    for (; at < size; ++at) turn(Tag<double, sizeof(double)>(), at);
}

inline std::uint64_t not_above(const double* a, const double* b, std::size_t size,
                               std::ptrdiff_t own, double error, double scale, double limit) {
    const Tag<double> tag;
    auto places = hn::Iota(tag, static_cast<double>(-own));
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < size; at += double_lanes) {
        const auto flip = hn::IfThenZeroElse(hn::Eq(places, hn::Zero(tag)), hn::SignBit(tag));
        const auto least = hn::Sub(hn::Xor(hn::LoadU(tag, a + at), flip), hn::Set(tag, error));
        const auto low =
            hn::Add(hn::Mul(least, hn::Set(tag, scale)), hn::Xor(hn::LoadU(tag, b + at), flip));
        std::uint8_t bytes[8];
        hn::StoreMaskBits(tag, hn::Not(hn::Gt(low, hn::Set(tag, limit))), bytes);
        bits |= std::uint64_t{bytes[0]} << at;
        places = hn::Add(places, hn::Set(tag, double_lanes));
    }
    return bits;
}

inline bool find_signs(double* dots, std::size_t size, double bias, double error,
                       std::int32_t* signs) {
    bool clear = true;
    const auto find = [&](auto tag, std::size_t at) HWY_ATTR {
        const auto dot = hn::LoadU(tag, dots + at);
        const auto score = hn::Add(dot, hn::Set(tag, bias));
        const auto low = hn::Add(hn::Sub(dot, hn::Set(tag, error)), hn::Set(tag, bias));
        const auto high = hn::Add(hn::Add(dot, hn::Set(tag, error)), hn::Set(tag, bias));
        const auto above = hn::Gt(low, hn::Zero(tag));
        const auto known = hn::And(hn::IsFinite(dot), hn::Or(above, hn::Le(high, hn::Zero(tag))));
        const auto sign =
            hn::IfThenElse(known, hn::IfThenElseZero(above, hn::Set(tag, 1)), hn::Set(tag, -1));
        const hn::Rebind<std::int32_t, decltype(tag)> narrow;
        hn::StoreU(hn::DemoteTo(narrow, sign), narrow, signs + at);
        hn::StoreU(score, tag, dots + at);
        clear &= hn::AllTrue(tag, known);
    };
    std::size_t at = 0;
    for (; at + double_lanes <= size; at += double_lanes) find(Tag<double>(), at);
    for (; at < size; ++at) find(Tag<double, sizeof(double)>(), at);
    return clear;
}

inline HWY_FLATTEN void exponentials(double* values, std::size_t size) {
    const Tag<double> tag;
    std::size_t at = 0;
    for (; at + double_lanes <= size; at += double_lanes)
        hn::StoreU(hn::Exp(tag, hn::LoadU(tag, values + at)), tag, values + at);
    HWY_ALIGN double rest[double_lanes];
    hn::Store(hn::Exp(tag, load_rest(tag, values, at, size)), tag, rest);
    std::copy_n(rest, size - at, values + at);
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
