#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include "simd/vectors.hpp"

namespace rosenblatt {

/// The solver runs in double, and where that isn't enough, in this.
using Extended = long double;

struct OutOfWork {};

/// Counts the work of one question.
class Effort {
public:
    /// `poll` is called now and then, and may throw.
    Effort(std::uint64_t budget, std::function<void()> poll)
        : left_(budget), poll_(std::move(poll)) {}

    /// Throws OutOfWork once the budget is spent.
    void spend(std::uint64_t work) {
        if (work > left_) throw OutOfWork();
        left_ -= work;
        unpolled_ += work;
        if (unpolled_ < 1U << 24U) return;
        unpolled_ = 0;
        poll_();
    }

private:
    std::uint64_t left_;
    std::uint64_t unpolled_ = 0;
    std::function<void()> poll_;
};

/// A row as the solver sees it: y·(x, 1) in some frame, which a plane w must give w·a ≥ 1.
template <class Real>
struct Constraint {
    std::size_t row = 0;
    std::vector<Real> values = {};
    /// Empty if it is dense.
    std::vector<std::uint32_t> indices = {};
    Real squared_norm = 0;
};

/// Vector arithmetic in either precision.
template <class Real>
class Arithmetic {
public:
    static constexpr bool is_fast = std::is_same_v<Real, double>;
    /// What one multiply-add counts for.
    static constexpr std::uint64_t cost = is_fast ? 1 : 8;

    Real dot(const Real* a, const Real* b, std::size_t size) const {
        if constexpr (is_fast) return kernels_.dot(a, b, size);
        Real sum = 0;
        for (std::size_t i = 0; i < size; ++i) sum += a[i] * b[i];
        return sum;
    }

    void add_scaled(Real factor, const Real* x, Real* y, std::size_t size) const {
        if constexpr (is_fast) return kernels_.add_scaled(factor, x, y, size);
        for (std::size_t i = 0; i < size; ++i) y[i] += factor * x[i];
    }

    void rotate(Real c, Real s, Real* a, Real* b, std::size_t size) const {
        if constexpr (is_fast) return kernels_.rotate(c, s, a, b, size);
        for (std::size_t i = 0; i < size; ++i) {
            const Real first = a[i];
            a[i] = c * first + s * b[i];
            b[i] = c * b[i] - s * first;
        }
    }

    [[nodiscard]] Real dot(const Constraint<Real>& a, const std::vector<Real>& w) const {
        if (a.indices.empty()) return dot(a.values.data(), w.data(), w.size());
        Real sum = 0;
        for (std::size_t i = 0; i < a.indices.size(); ++i) sum += a.values[i] * w[a.indices[i]];
        return sum;
    }

    /// w += factor·a, where w may be of a wider type.
    template <class Sum>
    void add_scaled(Sum factor, const Constraint<Real>& a, std::vector<Sum>& w) const {
        if constexpr (std::is_same_v<Sum, Real>) {
            if (a.indices.empty()) return add_scaled(factor, a.values.data(), w.data(), w.size());
        }
        for (std::size_t i = 0; i < a.values.size(); ++i)
            w[a.indices.empty() ? i : a.indices[i]] += factor * a.values[i];
    }

private:
    simd::VectorKernels kernels_ = simd::vector_kernels();
};

}  // namespace rosenblatt
