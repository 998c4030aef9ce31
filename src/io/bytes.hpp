#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace rosenblatt {

/// The content of a file, mapped or in memory. Copies share it.
struct Bytes {
    std::string_view view;
    std::shared_ptr<const void> owner = {};
    /// What to call it in messages.
    std::string name = {};
};

/// Collects output of unknown length.
class GrowingBytes {
public:
    GrowingBytes(std::string name, std::size_t expected_size);

    /// Room for at least one more byte. Throws rather than outgrow the machine's memory.
    std::span<char> room();
    void grew_by(std::size_t count) { size_ += count; }
    void append(std::string_view bytes);
    Bytes finish() &&;

private:
    std::string name_;
    std::unique_ptr<char, void (*)(void*)> memory_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    std::size_t expected_size_;
};

/// Reads a file as it is, or standard input for "-".
Bytes read_bytes(const std::string& path);

/// Converts text from the named encoding to UTF-8.
Bytes to_utf8(const Bytes& text, const std::string& encoding);

/// Throws a FileError for errno, as "cannot ACTION NAME: cause".
[[noreturn]] void throw_errno(std::string_view action, std::string_view name);

}  // namespace rosenblatt
