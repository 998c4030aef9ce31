#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/decimal_fields.hpp"
#include "io/lines.hpp"
#include "io/numbers.hpp"
#include "io/table.hpp"

namespace rosenblatt {

struct Dialect {
    /// A space stands for any run of spaces and tabs.
    char delimiter = ',';
    /// The number of columns, or 0 while that is still to be found out.
    std::size_t width = 0;
    /// For each column. Any further ones are DecimalMark::likely_point.
    std::vector<DecimalMark> marks = {};
};

/// Thrown for a quote that opens a field and is never closed.
struct UnclosedQuote {
    const char* place;
};

/// Cuts delimited text into records, and those into cells.
///
/// A quote opens a field only at the field's start, and only if a quote later ends the field.
/// Any other is an ordinary character, as in 5'11" or in tab-separated prose.
class RecordReader {
public:
    RecordReader(std::string_view text, const Dialect& dialect);

    /// The next record that has something in it. One is a line, unless quotes hold line breaks.
    std::optional<std::string_view> next();

    /// The line ends in the text before that record.
    [[nodiscard]] std::size_t lines_above() const { return lines_above_; }

    /// The cells stay valid until the next call.
    std::span<const Cell> split(std::string_view record);

    [[nodiscard]] const char* position() const { return at_; }
    /// The lines before that position.
    [[nodiscard]] std::size_t lines_passed() const { return lines_passed_; }

private:
    [[nodiscard]] bool is_padding(char c) const {
        return c == ' ' || (c == '\t' && delimiter_ != '\t');
    }
    [[nodiscard]] bool is_delimiter(char c) const {
        return c == delimiter_ || (c == '\t' && delimiter_ == ' ');
    }

    const char* end_of_record(const char* start);
    [[nodiscard]] bool starts_field(const char* record, const char* quote) const;
    [[nodiscard]] const char* closing_quote(const char* open, const char* limit,
                                            bool& ends_field) const;
    [[nodiscard]] bool swallows_a_row(const char* line_end, const char* close) const;
    [[nodiscard]] bool is_blank(std::string_view record) const;
    const char* read_cell(const char* at, const char* end, std::size_t column, Cell& cell);
    const char* read_text(const char* at, const char* end, DecimalMark mark, Cell& cell);
    std::string_view unescape(std::string_view text);

    const Dialect& dialect_;
    char delimiter_;
    const char* at_;
    const char* end_;
    std::size_t lines_above_ = 0;
    std::size_t lines_passed_ = 0;
    LineEnds line_ends_;
    ByteFinder quotes_;
    DecimalFields decimals_;
    std::vector<Cell> cells_;
    std::deque<std::string> unescaped_;
};

}  // namespace rosenblatt
