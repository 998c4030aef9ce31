#pragma once

#include "arguments.hpp"

namespace rosenblatt::cli {

/// Runs a command and prints its result.
void run(const Arguments& given);

/// Lists the demos, or runs one, or prints its data.
void run_demo(const Arguments& given);

}  // namespace rosenblatt::cli
