#pragma once

// Arithmetic on plain arrays of doubles. Results may differ between CPUs by rounding.

#include <cstddef>
#include <cstdint>

namespace rosenblatt::simd {

struct VectorKernels {
    double (*dot)(const double* a, const double* b, std::size_t size);
    /// y += factor·x.
    void (*add_scaled)(double factor, const double* x, double* y, std::size_t size);
    /// (a, b) = (c·a + s·b, c·b − s·a).
    void (*rotate)(double c, double s, double* a, double* b, std::size_t size);
    /// Sets bit k unless (s·a[k] − error)·scale + s·b[k] > limit, where s is 1 for k = own and
    /// otherwise −1. The size is a multiple of 8, up to 64. This one is the same on every CPU.
    std::uint64_t (*not_above)(const double* a, const double* b, std::size_t size,
                               std::ptrdiff_t own, double error, double scale, double limit);
    /// Adds the bias to each dot. Its sign is 1 if the sum is above 0 for any dot within the error,
    /// 0 if for none, and −1 if that is open or the dot isn't finite. Returns whether none is −1.
    bool (*find_signs)(double* dots, std::size_t size, double bias, double error,
                       std::int32_t* signs);
    /// Replaces each value, which is at most 0, by about its exponential.
    void (*exponentials)(double* values, std::size_t size);
};

VectorKernels vector_kernels();

}  // namespace rosenblatt::simd
