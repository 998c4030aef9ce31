#pragma once

#include <string>

#include "rosenblatt/error.hpp"

namespace rosenblatt::cli {

/// The error's message, and then its advice in terms of the command's options.
std::string with_advice(const Error& error);

}  // namespace rosenblatt::cli
