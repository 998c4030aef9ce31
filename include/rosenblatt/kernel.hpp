#pragma once

#include <cstdint>
#include <optional>

namespace rosenblatt {

enum class KernelKind : std::uint8_t {
    linear,  ///< x·z
    poly,    ///< (gamma·x·z + coef0)^degree
    rbf,     ///< exp(−gamma·‖x − z‖²)
};

struct Kernel {
    KernelKind kind = KernelKind::rbf;
    std::uint32_t degree = 3;
    /// The default is 1 / (features × the variance of all the training values).
    std::optional<double> gamma = {};
    double coef0 = 1;
};

/// One part of a plane's score: coefficient·K(support vector, x) + bias.
struct Term {
    std::uint32_t vector = 0;
    std::uint32_t plane = 0;
    double coefficient = 0;
    double bias = 0;
    /// In a model that votes, the weight of the vote that is cast once this term is added.
    double votes = 0;
};

}  // namespace rosenblatt
