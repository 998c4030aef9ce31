#pragma once

#include <vector>

#include "learn/batch.hpp"

namespace rosenblatt {

/// Where the training rows lie, and how widely.
struct Spread {
    std::vector<double> means;
    std::vector<double> variances = {};
    /// The sum of the columns' variances.
    double within_columns = 0;
    /// The variance of all the values taken together.
    double overall = 0;
};

class SpreadSums {
public:
    void add(const Batch& batch);
    [[nodiscard]] Spread result() const;

private:
    /// Sums about the first row keep their digits when the rows lie far from zero.
    std::vector<double> origin_;
    std::vector<double> sums_;
    std::vector<double> squares_;
    std::size_t rows_ = 0;
};

Spread spread_of(const Batch& batch);

}  // namespace rosenblatt
