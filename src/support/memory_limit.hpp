#pragma once

#include <cstddef>

namespace rosenblatt {

/// The most bytes that this process may use: the machine's, its container's, or what ulimit allows.
std::size_t memory_limit();

/// The part of that which the process's own resource limits set. It counts reserved memory too.
std::size_t address_limit();

/// Hands small blocks that have been freed back to the system, which the allocator would keep.
void release_freed_memory();

}  // namespace rosenblatt
