#pragma once

#include <span>
#include <string_view>

namespace rosenblatt::cli {

/// A script is lines of prose, which start with #, and of shell commands. The commands are
/// `rosenblatt …`, and these four ways to make a file:
///
///     rosenblatt demo NAME --data > FILE      printf 'TEXT' > FILE
///     sed -n 'FIRST,LASTp;…' FILE > FILE      paste -d, FILE FILE > FILE
struct Demo {
    std::string_view name;
    std::string_view about;
    /// Which of its trainings --report is about, from 1.
    std::size_t reported;
    std::string_view data;
    std::string_view script;
};

std::span<const Demo> demos();

}  // namespace rosenblatt::cli
