#pragma once

#include <array>

#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// An algorithm's defaults, for all three interfaces.
struct LearnerDefaults {
    Order order;
    double margin;
    Multiclass multiclass;
    /// A practical learner makes 20,000 visits, and at least so many epochs. It scales a file's
    /// numbers and holds them as float32. A textbook one, with 0 here, takes them as they are, and
    /// goes on until its work or its updates run out.
    std::uint64_t fewest_epochs;
    std::uint64_t updates;

    [[nodiscard]] bool is_textbook() const { return fewest_epochs == 0; }
};

inline const LearnerDefaults& defaults_of(Algorithm algorithm) {
    static constexpr std::array<LearnerDefaults, 6> table = {{
        /* averaged */ {Order::shuffle, 1, Multiclass::joint, 10, 0},
        /* primal */ {Order::cyclic, 0, Multiclass::ovr, 0, 0},
        /* dual */ {Order::cyclic, 0, Multiclass::ovr, 0, 0},
        /* pocket */ {Order::random_mistake, 0, Multiclass::ovr, 0, 1000},
        /* voted */ {Order::shuffle, 0, Multiclass::ovr, 1, 0},
        /* kernel */ {Order::shuffle, 0.2, Multiclass::joint, 2, 0},
    }};
    return table.at(static_cast<std::size_t>(algorithm));
}

/// Whether an epoch is one search for a mistake, and so ends at its first update.
inline bool searches(const Options& options) {
    return options.order == Order::restart || options.order == Order::random_mistake;
}

}  // namespace rosenblatt
