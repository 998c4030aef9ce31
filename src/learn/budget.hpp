#pragma once

#include <cstdint>
#include <functional>

#include "learn/batch.hpp"

namespace rosenblatt {

/// Work is counted in multiply-adds on a dense row.
constexpr std::uint64_t work_in_a_second = 10'000'000'000;

/// How much there is to learn from.
struct Extent {
    std::size_t rows;
    std::size_t columns;
    /// Called only if needed, since it may take a pass over the values.
    std::function<std::size_t()> nonzeros;
};

Extent extent_of(const Batch& batch);

/// The same for dense and sparse storage.
std::uint64_t epoch_work(const Extent& extent, std::size_t planes);

/// The limit on epochs: the one in the options, or else the algorithm's default for these rows.
/// It counts work and never time, and is the same for dense and sparse storage.
std::uint64_t epoch_limit(const Options& options, const Extent& extent, std::size_t planes);

/// A kernel epoch costs in proportion to its updates. So unless the options set a limit, the kernel
/// learner goes past its usual epochs, to at most this many, while it has made few updates.
std::uint64_t extended_epoch_limit(const Options& options, std::uint64_t usual);
bool has_made_few(std::uint64_t updates, const Batch& batch);

}  // namespace rosenblatt
