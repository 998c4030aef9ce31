#pragma once

#include <string>
#include <string_view>

namespace rosenblatt::cli {

/// What follows the options in a command's help, or for "" in the program's.
std::string help_footer(std::string_view command);

}  // namespace rosenblatt::cli
