#pragma once

// What to tell a user whose command line can't be what they meant.

#include <string>
#include <vector>

#include "arguments.hpp"

namespace rosenblatt::cli {

/// A command, and the names of its options with their dashes.
struct Syntax {
    std::string command;
    std::vector<std::string> options;
};

/// Why a word has no place on the command line, and what may have been meant. `command` is empty
/// if the word comes before any.
std::string explain_stray(const std::string& word, const std::string& command,
                          const std::vector<Syntax>& all);

/// Throws OptionError if an output's name promises another kind of file than it would get.
void check_output_names(const Arguments& given);

}  // namespace rosenblatt::cli
