#pragma once

#include <cmath>
#include <variant>
#include <vector>

#include "model/weight_layout.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/linear_model.hpp"
#include "simd/kernels.hpp"

namespace rosenblatt {

[[noreturn]] inline void throw_weight_not_finite() {
    throw InputError("a weight is NaN, infinite, or too large for the rows' type");
}

/// The planes (w, b) of a linear model, laid out for the kernels.
template <class T>
struct Planes {
    /// Each is well apart from the next, since threads update different planes at once.
    struct alignas(4 * cache_line) Plane {
        std::size_t start = 0;
        std::size_t spacing = 1;
        double bias = 0;
        /// No |weight| is larger. The bound on rounding errors rests on this.
        double peak = 0;
    };

    WeightLayout layout;
    Buffer<T> weights;
    std::vector<Plane> each;

    explicit Planes(const WeightLayout& shape)
        : layout(shape), weights(resident_buffer<T>(shape.size())), each(shape.planes) {
        for (std::size_t k = 0; k < each.size(); ++k)
            each[k] = {layout.start(k), layout.spacing(k)};
    }

    Planes(const WeightLayout& shape, const LinearView& model, unsigned threads = 1)
        : Planes(shape) {
        const auto lay_out = [&]<class Given>(std::span<const Given> given) {
            // Adding zero turns −0 into 0, which a dense update would do and a sparse not.
            layout.for_each_weight(
                [to = weights.data(), given](std::size_t here, std::size_t there) {
                    to[here] = static_cast<T>(given[there]) + T{0};
                },
                threads);
            parallel_runs(
                each.size(), threads_for(given.size(), 1U << 19U, threads),
                [&](std::size_t first, std::size_t last) {
                    for (std::size_t k = first; k < last; ++k) {
                        const auto own = given.subspan(k * layout.features, layout.features);
                        each[k].peak = static_cast<T>(simd::element_kernels<Given>().peak(own));
                    }
                });
        };
        std::visit(lay_out, model.weights);
        for (std::size_t k = 0; k < each.size(); ++k) {
            each[k].bias = model.bias[k];
            if (!std::isfinite(each[k].peak) || !std::isfinite(each[k].bias))
                throw_weight_not_finite();
        }
    }
};

}  // namespace rosenblatt
