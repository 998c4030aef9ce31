#pragma once

// Options' values. CLI11 would take 010 for 8, −1 for a huge count and nan for a number.
// Each function throws OptionError.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rosenblatt/options.hpp"

namespace rosenblatt::cli {

/// Such as 1000, 1,000 or 1e3.
std::uint64_t parse_count(const std::string& text, std::uint64_t most);

double parse_real(const std::string& text);

/// Whether the text is the first of two words.
bool parse_either(const std::string& text, std::string_view first, std::string_view second);

char parse_delimiter(const std::string& text);

/// Adds to the items. They are separated by commas, and one that holds a comma goes in double
/// quotes.
void parse_list(const std::string& text, std::vector<std::string>& items);

void parse_start(const std::string& text, Options& learner);

}  // namespace rosenblatt::cli
