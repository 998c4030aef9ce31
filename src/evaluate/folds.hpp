#pragma once

#include <cstdint>
#include <vector>

#include "learn/random.hpp"
#include "rosenblatt/rows.hpp"

namespace rosenblatt {

/// Each row's fold. The rows of each class are dealt out in a random order, so every fold gets its
/// share of each. Rows of weight 0 get `folds`, which is none.
std::vector<std::uint32_t> deal_folds(const Examples& examples, std::size_t classes,
                                      std::size_t folds, std::uint64_t seed);

/// Here and below, rows of weight 0 are as if absent.
std::vector<std::size_t> rows_of_each_class(const Examples& examples, std::size_t classes);

/// In rising order: so many of each class's rows, at random. `counts` is rows_of_each_class.
std::vector<std::size_t> choose_from_each_class(const Examples& examples,
                                                std::vector<std::size_t> counts,
                                                std::vector<std::size_t> wanted, Random random);

/// This share of each class's rows, rounded up, but never a class's last row.
std::vector<std::size_t> rows_to_hold_out(const Examples& examples, std::size_t classes,
                                          double share, std::uint64_t seed);

}  // namespace rosenblatt
