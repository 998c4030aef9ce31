#pragma once

#include "rosenblatt/jobs.hpp"

namespace rosenblatt {

/// Throws, naming --stream, if the start of a file shows that its rows won't fit in memory.
void require_room_for(const DataFile& file, const DataOptions& data, const Options& options,
                      const Course& course);

}  // namespace rosenblatt
