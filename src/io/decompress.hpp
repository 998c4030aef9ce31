#pragma once

#include "io/input.hpp"

namespace rosenblatt {

/// Unpacks gzip, bzip2 or xz as it is read, and passes anything else on untouched.
Input decompress(Input input, unsigned threads);

[[nodiscard]] bool is_compressed(std::string_view start);

}  // namespace rosenblatt
