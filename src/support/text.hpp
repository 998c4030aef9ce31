#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace rosenblatt {

/// Without spaces, tabs and no-break spaces at either end.
std::string_view trim(std::string_view text);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool equals_ignoring_case(std::string_view text, std::string_view other);

bool is_utf8(std::string_view text);

/// In Unicode normal form C or, `loosely`, in form KC and without case, which also merges
/// full-width letters and no-break spaces. Text that isn't UTF-8 is returned as it is.
std::string normalised(std::string_view text, bool loosely = false);

/// With control characters and stray bytes as escapes, so that a terminal shows it as text.
std::string printable(std::string_view text);

/// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

/// Users' text for a message: printable, cut short if it is long, and in quotes.
std::string in_quotes(std::string_view text);

/// The first few, in quotes: "a", "b" and 3 more.
std::string some_of(std::span<const std::string> texts, std::size_t most = 6);

/// 12345 as "12,345".
std::string grouped(std::size_t number);

/// "1 row", "2,000 rows". The plural defaults to the singular and an s.
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});

}  // namespace rosenblatt
