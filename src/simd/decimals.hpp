#pragma once

// Reads the short decimals of a line of text, several at a time.

#include <array>
#include <cstddef>
#include <cstdint>

namespace rosenblatt::simd {

struct Punctuation {
    /// Either ends a field. They may be the same.
    std::array<char, 2> delimiters;
    /// The decimal mark, or a digit if only whole numbers are to be read.
    char mark;
};

/// What a stretch of text is cut into.
struct Fields {
    static constexpr std::size_t most_bytes = 512;
    /// How far past the stretch's end the memory must be readable.
    static constexpr std::size_t overreach = 64;
    static constexpr std::size_t room = most_bytes + 16;
    static constexpr unsigned digit_bits = 27;

    /// From the start of the stretch.
    std::array<std::uint64_t, room> ends;
    /// (2·places + is negative) << digit_bits | digits, for a field that has only an optional minus
    /// and one to eight digits, with the mark between two of them or without it. The 0 of 0.5 isn't
    /// counted, and that of 05 isn't allowed. Any other field has all the higher bits set.
    std::array<std::uint64_t, room> decimals;
};

/// Returns the number of fields. The last is ended by the stretch's end.
using ReadFields = std::size_t (*)(const char* text, std::size_t size, Punctuation, Fields& found);

ReadFields field_reader();

}  // namespace rosenblatt::simd
