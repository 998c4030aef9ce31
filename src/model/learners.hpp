#pragma once

#include <array>
#include <string_view>

#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// An algorithm's name and defaults, for all three interfaces.
struct LearnerDefaults {
    const char* name;
    /// What its model is. Help and reports print this.
    const char* returns;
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

/// The only list of the learners. An Algorithm is a place in it, so a new row goes at the end.
inline constexpr auto learner_table = std::to_array<LearnerDefaults>({
    {"averaged", "the mean of the weights on the way, or the last if they separate the classes",
     Order::shuffle, 1, Multiclass::joint, 10, 0},
    {"primal", "the last weights", Order::cyclic, 0, Multiclass::ovr, 0, 0},
    {"dual", "the last weights, as a sum of rows", Order::cyclic, 0, Multiclass::ovr, 0, 0},
    {"pocket", "the weights that made the fewest errors on the way", Order::random_mistake, 0,
     Multiclass::ovr, 0, 1000},
    {"voted", "a vote of all the weights on the way, or the last if they separate the classes",
     Order::shuffle, 0, Multiclass::ovr, 1, 0},
    {"kernel", "a sum of kernels, which can draw a curved boundary", Order::shuffle, 0.2,
     Multiclass::joint, 2, 0},
});

inline const LearnerDefaults& defaults_of(Algorithm algorithm) {
    return learner_table.at(static_cast<std::size_t>(algorithm));
}

/// A name that isn't in the table doesn't compile.
consteval Algorithm named(std::string_view name) {
    std::uint8_t place = 0;
    while (learner_table.at(place).name != name) ++place;
    return Algorithm{place};
}

/// Whether an epoch is one search for a mistake, and so ends at its first update.
inline bool searches(const Options& options) {
    return options.order == Order::restart || options.order == Order::random_mistake;
}

}  // namespace rosenblatt
