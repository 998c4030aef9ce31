#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "rosenblatt/progress.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

/// One run of the rule, with its own end. `ovr` has a problem for each plane; otherwise there is
/// one for all. Each is well apart from the next, since threads work on different ones at once.
struct alignas(4 * cache_line) Problem {
    std::size_t first_plane = 0;
    std::size_t planes = 1;
    std::optional<StopReason> stopped = {};

    std::uint64_t updates_left = std::numeric_limits<std::uint64_t>::max();

    struct Epoch {
        std::uint64_t updates = 0;
        double loss = 0;
        /// The loss with each term rounded, so that it is the same on every CPU.
        double coarse_loss = 0;
    } epoch = {};
};

}  // namespace rosenblatt
