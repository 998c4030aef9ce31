#pragma once

#include <cstdint>

#include "learn/batch.hpp"

namespace rosenblatt {

/// The limit on epochs: the one in the options, or else the algorithm's default for these rows.
/// It counts work and never time, and is the same for dense and sparse storage.
std::uint64_t epoch_limit(const Options& options, const Batch& batch, std::size_t planes);

}  // namespace rosenblatt
