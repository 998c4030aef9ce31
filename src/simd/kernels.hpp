#pragma once

// Vector arithmetic, compiled for each instruction set. A caller asks for a kernel once per pass,
// and gets a pointer to the version that suits this CPU and the shape of the job.

#include <cstddef>
#include <optional>
#include <span>

#include "simd/lookahead.hpp"

namespace rosenblatt::simd {

/// Weight vectors, interleaved `width` at a time. Weight j of vector k is at
///
///     weights[k / width * stride + j * width + k % width]
///
/// The width is 1, or fills 16, 32 or 64 bytes. Each panel starts on a cache line, and is padded
/// with zeros to the end of its last one.
template <class T>
struct Panels {
    const T* weights = nullptr;
    std::size_t width = 1;
    std::size_t stride = 0;
    /// The panels to work on.
    std::span<const std::size_t> chosen;
    /// The last panel may be narrower, but it too fills 16 bytes or more.
    std::size_t last = 0;
    std::size_t last_width = width;
    /// So many of the chosen, from the first on, are a cache line wide and too large to stay in the
    /// cache. With any, a kernel fetches the weights that the upcoming row needs, and not the row.
    std::size_t uncached = 0;
};

/// Up to this many values, a plain loop is quicker than vectors.
constexpr std::size_t tiny_row = 6;

/// A row clears this if it has at most `longest` entries and, for each vector k of the chosen
/// panels,
///
///     sign·(wₖ·x + offsets[k])  >  slope·‖x‖² + heights[k],
///
/// where the sign is 1 if the row's label is first_label + k, and otherwise −1.
struct Hurdle {
    /// Both start on a cache line, and have a place for each lane of each panel.
    const double* offsets;
    const double* heights;
    double slope;
    Label first_label;
    std::size_t longest;
};

/// How many rows in a run clear a hurdle. If the next was scored, this has its ‖x‖².
struct Cleared {
    std::size_t rows;
    std::optional<double> next_squared_norm;
};

template <class Row>
struct DotKernel {
    /// Sets dots[k] to about wₖ·x for each vector of the chosen panels, and returns about ‖x‖².
    /// Meanwhile it starts to fetch `upcoming` from memory.
    double (*run)(const Row& x, const Row& upcoming, const Panels<typename Row::Value>& panels,
                  double* dots);
    /// The most roundings in the row's type that any one product passes through, or 0 if the only
    /// limit is the row's size plus `extra_roundings`. Further sums may be taken in double.
    std::size_t roundings;
    /// Puts the listed rows to the hurdle by the same sums, and leaves the dots of the first that
    /// fails. Null if several panels of width 1 are chosen.
    Cleared (*count_clear)(const Lookahead<typename Row::Matrix>& source,
                           std::span<const std::size_t> rows,
                           const Panels<typename Row::Value>& panels, const Hurdle& hurdle,
                           double* dots) = nullptr;
    /// Sets dots[i] as `run` would for row first + i, and returns the largest of their ‖x‖². Null
    /// unless one vector is chosen.
    double (*run_on_each)(const typename Row::Matrix& matrix, std::size_t first,
                          const Panels<typename Row::Value>& panels,
                          std::span<double> dots) = nullptr;
};

constexpr std::size_t extra_roundings = 8;

template <class Row>
DotKernel<Row> dot_kernel(const Panels<typename Row::Value>& panels, std::size_t columns);

/// These work element by element, so their results are the same on every CPU.
template <class T>
struct ElementKernels {
    /// w += step·x and, unless `sums` is null, sums += age·(step·x). Returns the largest |w|.
    /// `w` and `sums` are panels of width 1.
    T (*add)(const DenseRow<T>& x, T step, T* w, double* sums, double age);
    /// Moves each scale·w towards zero, but not past it, by owed + sign(w)·paid, and adds the move
    /// to `paid`. Both are panels of width 1.
    void (*shrink)(T* w, double* paid, std::size_t size, double owed, double scale);
    /// The largest magnitude, or NaN if a value isn't finite.
    T (*peak)(std::span<const T> values);

    [[nodiscard]] bool all_finite(std::span<const T> values) const { return peak(values) >= 0; }
};

template <class T>
ElementKernels<T> element_kernels();

}  // namespace rosenblatt::simd
