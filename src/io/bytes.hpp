#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace rosenblatt {

/// The content of a file or of a piece of one, mapped or in memory. Copies share it.
struct Bytes {
    std::string_view view;
    std::shared_ptr<const void> owner = {};
    /// What to call it in messages.
    std::string name = {};
    /// The line ends in the file before this piece.
    std::size_t lines_before = 0;
};

/// Reads a file as it is, or standard input for "-".
Bytes read_bytes(const std::string& path);

/// Throws a FileError for errno, as "cannot ACTION NAME: cause".
[[noreturn]] void throw_errno(std::string_view action, std::string_view name);

}  // namespace rosenblatt
