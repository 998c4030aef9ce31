#pragma once

#include <cstddef>

namespace rosenblatt {

/// The most bytes that this process may use: the machine's, its container's, or what ulimit allows.
std::size_t memory_limit();

}  // namespace rosenblatt
