#pragma once

#include <string>
#include <string_view>

namespace rosenblatt {

/// Users' text as one field of a CSV file. Text that a spreadsheet would run as a formula gets an
/// apostrophe in front; numbers and bare signs don't.
std::string csv_field(std::string_view text);

}  // namespace rosenblatt
