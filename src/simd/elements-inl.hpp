// Kernels that work element by element. Highway includes this once for each target.

#if defined(ROSENBLATT_SIMD_ELEMENTS) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_ELEMENTS
#undef ROSENBLATT_SIMD_ELEMENTS
#else
#define ROSENBLATT_SIMD_ELEMENTS
#endif

#include "simd/kernels.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

/// Lanes of T, as many as there are in a vector of doubles.
template <class T>
using BesideDoubles = hn::Rebind<T, Tag<double>>;

template <class T>
HWY_FLATTEN T add(const DenseRow<T>& x, T step, T* w, double* sums, double age) {
    const Tag<T> tag;
    const Tag<double> wide;
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    const auto steps = hn::Set(tag, step);
    const auto ages = hn::Set(wide, age);
    auto largest = hn::Zero(tag);

    const auto add_at = [&](std::size_t at, auto values) HWY_ATTR {
        // Never MulAdd: the rule rounds the product before it adds.
        const auto change = hn::Mul(steps, values);
        const auto updated = hn::Add(hn::Load(tag, w + at), change);
        hn::Store(updated, tag, w + at);
        largest = hn::Max(largest, hn::Abs(updated));
        if (sums == nullptr) return;
        HWY_ALIGN T changes[lanes];
        hn::Store(change, tag, changes);
        for (std::size_t lane = 0; lane < lanes; lane += lanes_of<Tag<double>>) {
            const auto part = convert_to(wide, hn::Load(BesideDoubles<T>(), changes + lane));
            double* sum = sums + at + lane;
            hn::Store(hn::Add(hn::Load(wide, sum), hn::Mul(ages, part)), wide, sum);
        }
    };
    const auto [values, size] = x;
    std::size_t at = 0;
    for (; at + lanes <= size; at += lanes) add_at(at, hn::LoadU(tag, values + at));
    if (at < size) add_at(at, load_rest(tag, values, at, size));
    return hn::GetLane(hn::MaxOfLanes(tag, largest));
}

template <class T>
void shrink(T* w, double* paid, std::size_t size, double owed, double scale) {
    const Tag<double> wide;
    const BesideDoubles<T> tag;
    const auto scales = hn::Set(wide, scale);
    const auto inverses = hn::Set(wide, 1 / scale);
    for (std::size_t at = 0; at < size; at += lanes_of<Tag<double>>) {
        const auto before = convert_to(wide, hn::Load(tag, w + at));
        const auto so_far = hn::Load(wide, paid + at);
        const auto signed_paid = hn::Xor(so_far, hn::And(before, hn::SignBit(wide)));
        const auto due = hn::Mul(hn::Add(hn::Set(wide, owed), signed_paid), inverses);
        const auto move = hn::CopySign(hn::Min(hn::Abs(before), due), before);
        hn::Store(convert_to(tag, hn::Sub(before, move)), tag, w + at);
        hn::Store(hn::Sub(so_far, hn::Mul(move, scales)), wide, paid + at);
    }
}

template <class T>
T peak(std::span<const T> values) {
    const Tag<T> tag;
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    // x − x is zero, with no bit set, unless x is NaN or infinite.
    auto bits = hn::Zero(tag);
    auto largest = hn::Zero(tag);
    const auto take = [&](auto part) HWY_ATTR {
        bits = hn::Or(bits, hn::Sub(part, part));
        largest = hn::Max(largest, hn::Abs(part));
    };
    std::size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) take(hn::LoadU(tag, values.data() + at));
    take(load_rest(tag, values.data(), at, values.size()));
    return static_cast<T>(sum_of(tag, bits)) + hn::GetLane(hn::MaxOfLanes(tag, largest));
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
