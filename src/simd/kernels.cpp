// Compiles the kernels for each target, and picks among them at run time.

#include "simd/kernels.hpp"

#include <cstdint>
#include <tuple>

#include "simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/dot-inl.hpp"
#include "simd/elements-inl.hpp"
#include "simd/kernel_values-inl.hpp"
#include "simd/lockstep-inl.hpp"
#include "simd/tile-inl.hpp"
#include "simd/vectors-inl.hpp"

#ifndef ROSENBLATT_SIMD_TABLE
#define ROSENBLATT_SIMD_TABLE
namespace rosenblatt::simd {

template <class Row>
using ChooseDot = DotKernel<Row> (*)(const Panels<typename Row::Value>&, std::size_t);

template <class T>
using KernelsOf =
    std::tuple<ElementKernels<T>, TileKernels<T>, MakeOffers<T>, ChooseDot<DenseRow<T>>,
               ChooseDot<SparseRow<T, std::int32_t>>, ChooseDot<SparseRow<T, std::int64_t>>>;

/// All that one target offers. Highway can't dispatch templates, so it dispatches this.
struct Table {
    std::tuple<KernelsOf<float>, KernelsOf<double>> kernels;
    VectorKernels vectors;
};

}  // namespace rosenblatt::simd
#endif

namespace rosenblatt::simd::HWY_NAMESPACE {

template <class T>
constexpr KernelsOf<T> kernels_of = {{add<T>, shrink<T>, peak<T>},
                                     {{multiply_dense<true, T>, multiply_sparse<true, T>},
                                      {multiply_dense<false, T>, multiply_sparse<false, T>},
                                      squared_norms<T>,
                                      find_leaders<T>,
                                      gaussian<T>,
                                      polynomial<T>,
                                      add_terms<T>},
                                     make_offers<T>,
                                     choose_dot<DenseRow<T>>,
                                     choose_dot<SparseRow<T, std::int32_t>>,
                                     choose_dot<SparseRow<T, std::int64_t>>};

const Table* table() {
    static constexpr Table table = {
        {kernels_of<float>, kernels_of<double>},
        {dot_vectors, add_scaled, rotate, not_above, find_signs, exponentials}};
    return &table;
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE

#if HWY_ONCE
namespace rosenblatt::simd {

HWY_EXPORT(table);

namespace {

template <class T>
const KernelsOf<T>& dispatch() {
    return std::get<KernelsOf<T>>(HWY_DYNAMIC_DISPATCH(table)()->kernels);
}

}  // namespace

template <class Row>
DotKernel<Row> dot_kernel(const Panels<typename Row::Value>& panels, std::size_t columns) {
    return std::get<ChooseDot<Row>>(dispatch<typename Row::Value>())(panels, columns);
}

template <class T>
ElementKernels<T> element_kernels() {
    return std::get<ElementKernels<T>>(dispatch<T>());
}

template <class T>
TileKernels<T> tile_kernels() {
    return std::get<TileKernels<T>>(dispatch<T>());
}

template <class T>
MakeOffers<T> lockstep_kernel() {
    return std::get<MakeOffers<T>>(dispatch<T>());
}

VectorKernels vector_kernels() { return HWY_DYNAMIC_DISPATCH(table)()->vectors; }

template DotKernel<DenseRow<float>> dot_kernel(const Panels<float>&, std::size_t);
template DotKernel<DenseRow<double>> dot_kernel(const Panels<double>&, std::size_t);
template DotKernel<SparseRow<float, std::int32_t>> dot_kernel(const Panels<float>&, std::size_t);
template DotKernel<SparseRow<double, std::int32_t>> dot_kernel(const Panels<double>&, std::size_t);
template DotKernel<SparseRow<float, std::int64_t>> dot_kernel(const Panels<float>&, std::size_t);
template DotKernel<SparseRow<double, std::int64_t>> dot_kernel(const Panels<double>&, std::size_t);
template ElementKernels<float> element_kernels();
template ElementKernels<double> element_kernels();
template TileKernels<float> tile_kernels();
template TileKernels<double> tile_kernels();
template MakeOffers<float> lockstep_kernel();
template MakeOffers<double> lockstep_kernel();

}  // namespace rosenblatt::simd
#endif
