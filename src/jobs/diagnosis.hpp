#pragma once

#include "rosenblatt/results.hpp"

namespace rosenblatt {

/// For the textbook's rule: why it didn't converge or, on small data, how many updates it could
/// have needed. Nothing where that doesn't apply.
std::optional<Diagnosis> diagnose(const Examples& examples, std::size_t classes,
                                  const Options& options, const Report& report,
                                  const ProgressCallback& progress);

}  // namespace rosenblatt
