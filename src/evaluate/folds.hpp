#pragma once

#include <cstdint>
#include <vector>

#include "rosenblatt/rows.hpp"

namespace rosenblatt {

/// Each row's fold. The rows of each class are dealt out in a random order, so every fold gets its
/// share of each. Rows of weight 0 get `folds`, which is none.
std::vector<std::uint32_t> deal_folds(const Examples& examples, std::size_t classes,
                                      std::size_t folds, std::uint64_t seed);

}  // namespace rosenblatt
