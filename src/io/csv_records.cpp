#include "io/csv_records.hpp"

#include <limits>

#include "support/text.hpp"

namespace rosenblatt {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// The mark that needs no second look. Where there is none, only whole numbers need none.
std::optional<char> plain_mark(DecimalMark mark, char delimiter) {
    const char plain = mark == DecimalMark::comma ? ',' : '.';
    return mark == DecimalMark::unknown || plain == delimiter ? std::nullopt : std::optional(plain);
}

DecimalMark mark_of(const Dialect& dialect, std::size_t column) {
    return column < dialect.marks.size() ? dialect.marks[column] : DecimalMark::likely_point;
}

/// It has a mark only if that is plain in every column.
simd::Punctuation punctuation_of(const Dialect& dialect) {
    const char delimiter = dialect.delimiter;
    const auto mark = plain_mark(mark_of(dialect, 0), delimiter);
    const bool is_shared = std::ranges::all_of(
        dialect.marks, [&](DecimalMark own) { return plain_mark(own, delimiter) == mark; });
    return {{delimiter, delimiter == ' ' ? '\t' : delimiter}, is_shared ? mark.value_or('0') : '0'};
}

}  // namespace

RecordReader::RecordReader(std::string_view text, const Dialect& dialect)
    : dialect_(dialect),
      delimiter_(dialect.delimiter),
      at_(text.data()),
      end_(text.data() + text.size()),
      line_ends_(text),
      quotes_('"', text),
      decimals_(end_, punctuation_of(dialect)) {}

std::optional<std::string_view> RecordReader::next() {
    while (at_ != end_) {
        lines_above_ = lines_passed_++;
        const std::string_view record(at_, end_of_record(at_));
        at_ = line_ends_.step_over(record.data() + record.size());
        if (!is_blank(record)) return record;
    }
    return std::nullopt;
}

const char* RecordReader::end_of_record(const char* start) {
    const char* line_end = line_ends_.find(start);
    for (const char* at = start; (at = quotes_.find(at, line_end)) != line_end; ++at) {
        if (!starts_field(start, at)) continue;
        bool ends_field = false;
        const char* close = closing_quote(at, end_, ends_field);
        if (close >= line_end) {
            if (delimiter_ == '\t' && (!ends_field || swallows_a_row(line_end, close))) continue;
            if (!ends_field) throw UnclosedQuote{at};
            lines_passed_ += line_number({line_end, close + 1}, close) - 1;
            line_end = line_ends_.find(close);
        }
        if (ends_field) at = close;
    }
    return line_end;
}

bool RecordReader::starts_field(const char* record, const char* quote) const {
    while (quote != record && !is_delimiter(quote[-1]) && is_padding(quote[-1])) --quote;
    return quote == record || is_delimiter(quote[-1]);
}

/// The next quote that isn't doubled, or `limit`.
const char* RecordReader::closing_quote(const char* open, const char* limit,
                                        bool& ends_field) const {
    const char* close = std::find(open + 1, limit, '"');
    while (limit - close > 1 && close[1] == '"') close = std::find(close + 2, limit, '"');
    ends_field = false;
    if (close == limit) return limit;
    const char* after = close + 1;
    while (after != limit && !is_delimiter(*after) && is_padding(*after)) ++after;
    ends_field = after == limit || is_delimiter(*after) || is_line_end(*after);
    return close;
}

/// Two bare quotes in tab-separated prose can pair up by chance, and then the line after the first
/// has all the tabs of a row, with one of them inside the pair.
bool RecordReader::swallows_a_row(const char* line_end, const char* close) const {
    const char* start = std::find_if_not(line_end, close, is_line_end);
    const char* end = std::find_if(start, end_, is_line_end);
    return std::find(start, close, '\t') != close &&
           static_cast<std::size_t>(std::count(start, end, '\t')) + 1 >= dialect_.width;
}

bool RecordReader::is_blank(std::string_view record) const {
    // Old DOS programs end a file with Ctrl-Z.
    return std::all_of(record.begin(), record.end(), [&](char c) {
        return c == delimiter_ || c == ' ' || c == '\t' || c == '"' || c == '\x1a';
    });
}

std::span<const Cell> RecordReader::split(std::string_view record) {
    if (!unescaped_.empty()) unescaped_.clear();
    if (delimiter_ == ' ') record = trim(record);
    const char* at = record.data();
    const char* end = at + record.size();
    DecimalFields::Line fields(decimals_, end);
    Cell* cell = cells_.data();
    const Cell* room_end = cell + cells_.size();
    for (;; ++at, ++cell) {
        if (cell == room_end) [[unlikely]] {
            const std::size_t column = cells_.size();
            cells_.resize(std::max(2 * column, dialect_.width) + 16);
            cell = &cells_[column];
            room_end = cells_.data() + cells_.size();
        }
        if (const auto [number, after] = fields.at(at); number) [[likely]] {
            cell->set({at, after}, number.value(), number);
            at = after;
        } else {
            at = read_cell(at, end, static_cast<std::size_t>(cell - cells_.data()), *cell);
        }
        if (at == end) return {cells_.data(), cell + 1};
    }
}

/// Returns where the cell ends.
const char* RecordReader::read_cell(const char* at, const char* end, std::size_t column,
                                    Cell& cell) {
    while (at != end && *at <= ' ' && is_padding(*at)) ++at;
    // A plain number is read where it stands, with no search for the end of its cell.
    const DecimalMark mark = mark_of(dialect_, column);
    double number = 0;
    const char* after = scan_number(at, end, number, plain_mark(mark, delimiter_).value_or('\n'));
    if (after == nullptr || (after != end && !is_delimiter(*after)))
        return read_text(at, end, mark, cell);
    cell.set({at, after}, number);
    return after;
}

const char* RecordReader::read_text(const char* at, const char* end, DecimalMark mark, Cell& cell) {
    bool quoted = false;
    const char* close = at != end && *at == '"' ? closing_quote(at, end, quoted) : end;
    const char* after =
        std::find_if(quoted ? close : at, end, [&](char c) { return is_delimiter(c); });
    const std::string_view text =
        trim(quoted ? unescape({at + 1, close}) : std::string_view(at, after));
    cell.set(text, parse_formatted(text, mark).value_or(std::numeric_limits<double>::quiet_NaN()));
    return after;
}

/// Undoubles the quotes, and makes every line break \n.
std::string_view RecordReader::unescape(std::string_view text) {
    if (std::none_of(text.begin(), text.end(), [](char c) { return c == '"' || c == '\r'; })) {
        return text;
    }
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < text.size(); ++i) {
        plain += text[i] == '\r' ? '\n' : text[i];
        if (text[i] == '"' || text.substr(i, 2) == "\r\n") ++i;
    }
    return plain;
}

}  // namespace rosenblatt
