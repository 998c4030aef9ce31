#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace rosenblatt {

enum class Algorithm : std::uint8_t {
    averaged,  ///< the mean of the weights after each row visit
    primal,    ///< the last weights, as in the textbook
};

enum class Order : std::uint8_t { cyclic, shuffle };

enum class Multiclass : std::uint8_t {
    joint,  ///< one problem: the true class against its best rival
    ovr,    ///< a problem for each class, against the rest
};

/// Adds l1·‖w‖₁ + l2·‖w‖²/2 to the loss of each row.
struct Penalty {
    double l1 = 0;
    double l2 = 0;

    [[nodiscard]] bool applies() const { return l1 > 0 || l2 > 0; }
};

/// Stops once the mean loss has failed to improve by `tolerance` for `patience` epochs running.
struct Plateau {
    double tolerance = 1e-3;
    std::uint64_t patience = 5;
};

/// How to learn. What is left unset takes the algorithm's default:
///
///     algorithm  order    margin  multiclass  epochs
///     averaged   shuffle  1       joint       20,000 / rows, kept within 10 to 1,000
///     primal     cyclic   0       ovr         about a second's work, and at least 10
struct Options {
    Algorithm algorithm = Algorithm::averaged;
    std::optional<std::uint64_t> epochs = {};
    /// Counted for each class in `ovr`. On its own, it replaces the default limit on epochs.
    std::optional<std::uint64_t> max_updates = {};
    double rate = 1;
    std::optional<double> margin = {};
    std::optional<Order> order = {};
    std::uint64_t seed = 0;
    std::optional<Multiclass> multiclass = {};
    /// One for each class, or empty for all ones.
    std::vector<double> class_weights = {};
    /// Weighs each class by rows / (classes × its rows), in place of `class_weights`.
    bool balance_classes = false;
    bool learn_bias = true;
    /// For `primal` with two classes or `ovr`.
    Penalty penalty = {};
    std::optional<Plateau> plateau = {};
    /// The most threads to use, or 0 for the cores available. The model doesn't depend on it.
    unsigned threads = 0;
};

/// Returns the options with order, margin and multiclass filled in, or throws OptionError.
Options resolve(Options options);

}  // namespace rosenblatt
