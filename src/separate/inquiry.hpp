#pragma once

#include "separate/sides.hpp"

namespace rosenblatt {

/// Answers one question. The verdict's `question` is left for the caller to fill in.
Verdict inquire(const Sides& sides, bool with_margin, Effort& effort);

}  // namespace rosenblatt
