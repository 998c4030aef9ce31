#pragma once

#include <string>
#include <string_view>

namespace rosenblatt {

/// Whether the name is that of a spreadsheet or a CSV file.
bool is_table_name(const std::string& path);

/// Throws OptionError if an output's name promises another kind of file than `writing` says it
/// gets.
void require_fitting_name(const std::string& path, std::string_view writing,
                          bool may_be_table = false);

}  // namespace rosenblatt
