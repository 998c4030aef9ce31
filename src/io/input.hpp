#pragma once

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

#include "io/bytes.hpp"
#include "io/open_file.hpp"

namespace rosenblatt {

/// Bytes that come in order: from a file, a pipe, or a decoder.
class Stream {
public:
    virtual ~Stream() = default;

    /// Waits for at least one byte, and returns 0 only at the end. The room has 16 bytes or more.
    virtual std::size_t read(std::span<char> room) = 0;
    /// Whether there is something to read, or the end, within so long.
    virtual bool is_ready(std::chrono::milliseconds patience) = 0;
};

/// A stream, and those of its bytes that have been read but not yet used.
class Input {
public:
    static constexpr std::size_t everything = SIZE_MAX;

    Input(std::unique_ptr<Stream> stream, std::string name, std::size_t expected_size = 0);
    /// Each Input on a regular file reads it from its start.
    static Input reading(const OpenFile& file);
    /// Holds everything at once, if the file can be mapped.
    static Input mapped(const OpenFile& file);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string_view held() const { return held_; }
    /// Whether nothing follows what is held.
    [[nodiscard]] bool has_ended() const { return !stream_; }
    [[nodiscard]] bool is_ready(std::chrono::milliseconds patience) const {
        return has_ended() || stream_->is_ready(patience);
    }
    /// How many bytes have been dropped or taken.
    [[nodiscard]] std::uint64_t position() const { return position_; }

    /// Reads once, towards holding so many bytes. Throws rather than outgrow the machine's memory.
    void read_more(std::size_t wanted);
    /// Reads until it holds so many, or the end.
    void hold(std::size_t wanted);
    /// The same, but a whole line is enough, since more may not come until that is answered.
    void hold_start(std::size_t wanted);

    void drop(std::size_t count);
    /// Views of the bytes taken stay valid.
    Bytes take(std::size_t count);

private:
    void make_room(std::size_t wanted);

    std::unique_ptr<Stream> stream_;
    std::string name_;
    std::size_t expected_size_;
    std::uint64_t position_ = 0;
    std::string_view held_;
    /// What is held lies in one of these two.
    std::shared_ptr<const void> map_;
    std::unique_ptr<char, void (*)(void*)> memory_ = {nullptr, &std::free};
    std::size_t capacity_ = 0;
};

}  // namespace rosenblatt
