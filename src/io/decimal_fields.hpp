#pragma once

#include <algorithm>

#include "io/short_decimal.hpp"
#include "simd/decimals.hpp"

namespace rosenblatt {

/// A shortcut for readers of text: it knows which fields of a line are short decimals. It may miss
/// any, so a reader must be able to do without it.
class DecimalFields {
public:
    struct Field {
        ShortDecimal number;
        /// If there is a number: a delimiter, or the end of the line.
        const char* end;
    };

    class Line {
    public:
        Line(DecimalFields& text, const char* end) : text_(text), end_(end) {}

        /// The field that starts here. Each call must be further on than the one before it.
        Field at(const char* start) {
            const simd::Fields& found = text_.found_;
            while (next_ != count_ && stretch_ + found.ends[next_] < start) ++next_;
            if (next_ == count_) [[unlikely]] {
                stretch_ = start;
                next_ = 0;
                count_ = text_.read(start, end_);
                if (count_ == 0) return {{}, nullptr};
            }
            const ShortDecimal number(static_cast<std::uint32_t>(found.decimals[next_]));
            if (number) return {number, stretch_ + found.ends[next_++]};
            // It stays at this field, since the next call may be for a place within it.
            ++text_.misses_;
            return {{}, nullptr};
        }

    private:
        DecimalFields& text_;
        const char* end_;
        const char* stretch_ = nullptr;
        std::size_t next_ = 0;
        std::size_t count_ = 0;
    };

    DecimalFields(const char* text_end, simd::Punctuation punctuation)
        : text_end_(text_end), punctuation_(punctuation) {}

private:
    static_assert(simd::Fields::digit_bits == ShortDecimal::digit_bits);

    /// Returns how many whole fields it has found.
    std::size_t read(const char* start, const char* line_end) {
        if (is_resting()) return 0;
        const auto rest = static_cast<std::size_t>(line_end - start);
        const std::size_t size = std::min(rest, simd::Fields::most_bytes);
        if (static_cast<std::size_t>(text_end_ - start) < size + simd::Fields::overreach) return 0;
        const std::size_t count = read_fields_(start, size, punctuation_, found_);
        fields_ += count;
        return size < rest ? count - 1 : count;
    }

    /// Where many fields are words or long numbers, looking costs more than it saves.
    bool is_resting() {
        if (fields_ >= 64) {
            if (5 * misses_ > 2 * fields_) calls_to_rest_ = 4096;
            fields_ = misses_ = 0;
        }
        if (calls_to_rest_ == 0) return false;
        --calls_to_rest_;
        return true;
    }

    const char* text_end_;
    simd::Punctuation punctuation_;
    simd::ReadFields read_fields_ = simd::field_reader();
    std::size_t fields_ = 0;
    std::size_t misses_ = 0;
    std::size_t calls_to_rest_ = 0;
    simd::Fields found_;
};

}  // namespace rosenblatt
