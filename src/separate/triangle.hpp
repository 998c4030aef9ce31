#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "separate/arithmetic.hpp"

namespace rosenblatt {

/// The upper triangular R with RᵀR = AAᵀ, kept up to date as rows of A come and go.
template <class Real>
class Triangle {
public:
    [[nodiscard]] std::size_t size() const { return rows_.size(); }

    /// The entries to its right follow it.
    [[nodiscard]] const Real& at(std::size_t row, std::size_t column) const {
        return rows_[row][column - row];
    }

    /// v = R⁻ᵀv.
    void solve_transposed(std::vector<Real>& v) const {
        for (std::size_t i = 0; i < size(); ++i) {
            v[i] /= rows_[i][0];
            math_.add_scaled(-v[i], rows_[i].data() + 1, v.data() + i + 1, size() - i - 1);
        }
    }

    /// v = R⁻¹v. The long sums of a block of rows don't wait for one another.
    void solve(std::vector<Real>& v) const {
        constexpr std::size_t block = 8;
        for (std::size_t last = size(), first = 0; last > 0; last = first) {
            first = last - std::min(block, last);
            for (std::size_t i = first; i < last && last < size(); ++i)
                v[i] -= math_.dot(&at(i, last), &v[last], size() - last);
            for (std::size_t i = last; i-- > first;) {
                Real rest = v[i];
                for (std::size_t j = last; --j > i;) rest -= at(i, j) * v[j];
                v[i] = rest / at(i, i);
            }
        }
    }

    void append(const std::vector<Real>& column, Real diagonal) {
        for (std::size_t i = 0; i < size(); ++i) rows_[i].push_back(column[i]);
        rows_.push_back({diagonal});
    }

    /// Removes column k, and restores the shape by Givens rotations, which `column` undergoes too.
    /// Returns the entry that falls off its end. `on_rotation` gets each one's first row, c and s.
    template <class OnRotation>
    Real remove(std::size_t k, std::vector<Real>& column, OnRotation on_rotation) {
        for (std::size_t i = 0; i <= k; ++i)
            rows_[i].erase(rows_[i].begin() + static_cast<std::ptrdiff_t>(k - i));
        for (std::size_t i = k; i + 1 < size(); ++i) {
            std::vector<Real>& upper = rows_[i];
            std::vector<Real>& lower = rows_[i + 1];
            const Real length = std::sqrt(upper[0] * upper[0] + lower[0] * lower[0]);
            const Real c = upper[0] / length;
            const Real s = lower[0] / length;
            math_.rotate(c, s, upper.data(), lower.data(), upper.size());
            math_.rotate(c, s, &column[i], &column[i + 1], 1);
            on_rotation(i, c, s);
            lower.erase(lower.begin());
        }
        rows_.pop_back();
        const Real fallen = column.back();
        column.pop_back();
        return fallen;
    }

private:
    /// Each from its diagonal on.
    std::vector<std::vector<Real>> rows_;
    Arithmetic<Real> math_;
};

}  // namespace rosenblatt
