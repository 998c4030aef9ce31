#pragma once

// Arithmetic on plain arrays of doubles. Results may differ between CPUs by rounding.

#include <cstddef>

namespace rosenblatt::simd {

struct VectorKernels {
    double (*dot)(const double* a, const double* b, std::size_t size);
    /// y += factor·x.
    void (*add_scaled)(double factor, const double* x, double* y, std::size_t size);
    /// (a, b) = (c·a + s·b, c·b − s·a).
    void (*rotate)(double c, double s, double* a, double* b, std::size_t size);
};

VectorKernels vector_kernels();

}  // namespace rosenblatt::simd
