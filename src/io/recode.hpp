#pragma once

#include "io/input.hpp"

namespace rosenblatt {

/// Converts text from the named encoding to UTF-8 as it is read.
Input to_utf8(Input text, const std::string& encoding);

}  // namespace rosenblatt
