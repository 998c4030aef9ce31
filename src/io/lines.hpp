#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace rosenblatt {

/// Finds a byte again and again as a reader moves forward, looking at no stretch twice.
class ByteFinder {
public:
    /// Small enough that the searches for different bytes share the cache.
    static constexpr std::ptrdiff_t window = 4096;

    ByteFinder(char byte, std::string_view text)
        : byte_(byte), end_(text.data() + text.size()), clear_until_(text.data()) {}

    /// The first place from `from` that holds the byte, or `limit` if there is none before it.
    /// `from` must never go back.
    const char* find(const char* from, const char* limit) {
        clear_until_ = std::max(clear_until_, from);
        while (clear_until_ < limit && *clear_until_ != byte_) {
            const auto reach = static_cast<std::size_t>(std::min(end_ - clear_until_, window));
            const auto* found = static_cast<const char*>(std::memchr(clear_until_, byte_, reach));
            clear_until_ = found != nullptr ? found : clear_until_ + reach;
        }
        return std::min(clear_until_, limit);
    }

private:
    char byte_;
    const char* end_;
    const char* clear_until_;
};

/// Finds where lines end: at \n, \r\n or \r.
class LineEnds {
public:
    explicit LineEnds(std::string_view text)
        : end_(text.data() + text.size()), feeds_('\n', text), returns_('\r', text) {}

    const char* find(const char* from) {
        const char* found = returns_.find(from, feeds_.find(from, end_));
        // The searches run ahead in bursts, and would wait for memory while nothing else is done.
        constexpr std::ptrdiff_t lead = 2 * ByteFinder::window;
        const std::ptrdiff_t length = std::min({found - from, lead, end_ - from - lead});
        for (std::ptrdiff_t i = 0; i < length; i += 64) __builtin_prefetch(from + lead + i, 0, 2);
        return found;
    }

    /// The start of the next line, given the end of this one.
    [[nodiscard]] const char* step_over(const char* line_end) const {
        if (line_end == end_) return end_;
        return line_end +
               (end_ - line_end > 1 && line_end[0] == '\r' && line_end[1] == '\n' ? 2 : 1);
    }

private:
    const char* end_;
    ByteFinder feeds_;
    ByteFinder returns_;
};

/// Takes at least so many bytes from the front of the text, or all, up to the start of a line.
inline std::string_view take_lines(std::string_view& text, std::size_t size) {
    const std::string_view after = text.substr(std::min(size, text.size()));
    LineEnds ends(after);
    const std::string_view taken(text.data(), ends.step_over(ends.find(after.data())));
    text.remove_prefix(taken.size());
    return taken;
}

/// Calls visit(line) for each line, as long as that returns true.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
    LineEnds ends(text);
    for (const char* at = text.data(); at != text.data() + text.size();) {
        const char* end = ends.find(at);
        if (!visit(std::string_view(at, end))) return;
        at = ends.step_over(end);
    }
}

/// The line, from 1, that holds a place in the text. It counts from the top, so keep it for errors.
inline std::size_t line_number(std::string_view text, const char* place) {
    std::size_t number = 0;
    for_each_line(text, [&](std::string_view line) {
        ++number;
        return line.data() + line.size() < place;
    });
    return std::max<std::size_t>(number, 1);
}

/// Such as "loans.csv, line 412".
inline std::string locate_line(const Bytes& file, const char* place) {
    return file.name + ", line " +
           std::to_string(file.lines_before + line_number(file.view, place));
}

}  // namespace rosenblatt
