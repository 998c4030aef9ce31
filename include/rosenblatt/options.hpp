#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "rosenblatt/kernel_model.hpp"

namespace rosenblatt {

/// Like the command line, parse_choice<Algorithm> finds any learner by its name.
enum class Algorithm : std::uint8_t {
    averaged,  ///< the mean of the weights after each row visit
    primal,    ///< the last weights, as in the textbook
    dual,      ///< the same, and how much each row has added to them
    pocket,    ///< the weights with the fewest training errors so far
    voted,     ///< every weight vector, voting by how long it survived
    kernel,    ///< the dual form with a kernel
};

/// With the last two, an epoch is one search for a mistake.
enum class Order : std::uint8_t {
    cyclic,          ///< the rows as they stand
    shuffle,         ///< a new random order for each epoch
    restart,         ///< back to the first row after each update
    random_mistake,  ///< any of the misclassified rows, each as likely
};

enum class Init : std::uint8_t {
    zeros,
    ones,    ///< w = 1, b = 0
    random,  ///< w and b from N(0, 0.01²)
    given,   ///< Options::given_weights
};

/// Which of the kernel learner's weight vectors predict.
enum class Vote : std::uint8_t { last, averaged, voted };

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

/// How to learn. What is left unset takes the algorithm's default, from docs/algorithm.md.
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
    /// The default is true, but for the RBF kernel, which is more accurate without.
    std::optional<bool> learn_bias = {};
    /// Not for `kernel`, which starts from zero.
    Init init = Init::zeros;
    /// w₁, w₂, …, b: for each plane in turn, or once for all.
    std::vector<double> given_weights = {};
    /// These two are for `kernel`.
    Kernel kernel = {};
    Vote vote = Vote::averaged;
    /// Whether the report lists every update.
    bool trace = false;
    /// For `primal` with two classes or `ovr`.
    Penalty penalty = {};
    std::optional<Plateau> plateau = {};
    /// The most threads to use, or 0 for the cores available. The model doesn't depend on it.
    unsigned threads = 0;
};

/// Returns the options with the algorithm's defaults filled in, or throws OptionError.
Options resolve(Options options);

}  // namespace rosenblatt
