#include "io/csv.hpp"

#include <fmt/core.h>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

std::string describe(char delimiter) {
    switch (delimiter) {
        case ',':
            return "commas";
        case ';':
            return "semicolons";
        case '\t':
            return "tabs";
        case ' ':
            return "spaces";
        default:
            return in_quotes({&delimiter, 1});
    }
}

/// Takes Excel's `sep=;` line from the front of the text.
std::optional<char> take_declared_delimiter(std::string_view& text) {
    const std::size_t quotes = text.starts_with('"') ? 1 : 0;
    const std::size_t length = 5 + 2 * quotes;
    if (text.size() <= length || !equals_ignoring_case(text.substr(quotes, 4), "sep=") ||
        (text[length] != '\n' && text[length] != '\r')) {
        return std::nullopt;
    }
    const char delimiter = text[quotes + 4];
    text.remove_prefix(length);
    return delimiter;
}

/// Exercises often start with a line that has only the number of rows.
std::optional<double> count_line(Sample sample) {
    const std::string& first = sample[0].cells[0];
    if (sample.size() < 2 || sample[0].cells.size() != 1 || usual_width(sample) < 2 ||
        first.find_first_not_of("0123456789") != std::string::npos) {
        return std::nullopt;
    }
    return parse_number(first);
}

class CsvTable final : public Table {
public:
    CsvTable(Bytes text, const DataFile& file, const CsvHints& hints) : file_(std::move(text)) {
        source = file_.name;
        bytes = file_.view.size();
        std::string_view rest = file_.view;
        const std::optional<char> declared = take_declared_delimiter(rest);
        dialect_.delimiter = file.delimiter ? *file.delimiter
                             : declared     ? *declared
                                            : find_delimiter(rest);
        index_blocks(read_top(rest, file, hints));
        if (rows == 0) throw InputError(fmt::format("{} has no rows of data", source));
        if (promised_rows_ && *promised_rows_ != static_cast<double>(rows)) {
            throw InputError(
                fmt::format("{}: the first line says that {} rows follow, but there {} {}", source,
                            *promised_rows_, rows == 1 ? "is" : "are", grouped(rows)));
        }
        format = fmt::format("separated by {}, {} a header", describe(dialect_.delimiter),
                             has_header ? "with" : "without");
    }

    void read_block(std::size_t block, const RowVisitor& visit) const override {
        RecordReader reader = reader_at(block);
        const std::size_t last = std::min(rows, (block + 1) * block_rows);
        for (std::size_t row = block * block_rows; row < last; ++row) {
            const std::string_view record = reader.next().value();
            const std::span<const Cell> cells = reader.split(record);
            if (cells.size() != dialect_.width) check_width(record, cells);
            visit(row, cells.first(dialect_.width));
        }
    }

    [[nodiscard]] std::string locate_row(std::size_t row) const override {
        RecordReader reader = reader_at(row / block_rows);
        for (std::size_t i = 0; i < row % block_rows; ++i) reader.next();
        return locate_line(file_, reader.next().value().data());
    }

private:
    [[nodiscard]] std::string_view from(const char* start) const {
        return file_.view.substr(static_cast<std::size_t>(start - file_.view.data()));
    }

    [[nodiscard]] RecordReader reader_at(std::size_t block) const {
        return {from(block_starts_[block]), dialect_};
    }

    /// Settles the dialect and the names, and returns the text from the first row on.
    std::string_view read_top(std::string_view text, const DataFile& file, const CsvHints& hints) {
        const std::vector<SampleRow> sample = take_sample(text, dialect_.delimiter, 1024);
        if (sample.empty()) return text;
        if (const auto count = count_line(sample); count && !promised_rows_) {
            promised_rows_ = count;
            return read_top(from(sample[1].record.data()), file, hints);
        }
        const Top top = find_top(file_, sample, file.header, hints);
        if (top.width > most_columns) {
            throw InputError(fmt::format("{} has {} columns; the limit is {}", source,
                                         grouped(top.width), grouped(most_columns)));
        }
        const std::size_t first_row = top.notes + (top.has_header ? 1 : 0);
        dialect_.width = top.width;
        dialect_.marks = find_decimal_marks(Sample(sample).subspan(first_row), dialect_);
        if (file.decimal_mark) {
            dialect_.marks.assign(
                top.width, file.decimal_mark == ',' ? DecimalMark::comma : DecimalMark::point);
        }
        auto header = top.has_header ? names_in(sample[top.notes]) : std::vector<std::string>();
        if (top.skips_first) header.emplace(header.begin());
        name_columns(std::move(header), top.width);
        if (top.notes > 0) {
            notes.push_back(fmt::format("passed over {} above the table, starting {}",
                                        counted(top.notes, "line"), in_quotes(sample[0].record)));
        }
        if (first_row == 0) return text;
        const std::string_view above = sample[first_row - 1].record;
        return from(above.data() + above.size());
    }

    [[nodiscard]] std::vector<std::string> names_in(const SampleRow& header) const {
        for (const std::string& name : header.cells) {
            if (is_utf8(name)) continue;
            throw InputError(locate_line(file_, header.record.data()) + ": " +
                             not_utf8_message(name));
        }
        std::vector<std::string> found = header.cells;
        if (found[0].starts_with("# ")) found[0].erase(0, 2);
        return found;
    }

    void index_blocks(std::string_view text) {
        RecordReader reader(text, dialect_);
        std::string_view last;
        try {
            while (const auto record = reader.next()) {
                last = *record;
                if (rows++ % block_rows == 0) block_starts_.push_back(record->data());
            }
        } catch (const UnclosedQuote& quote) {
            throw InputError(locate_line(file_, quote.place) +
                             ": a quote opens a value here, and none closes it");
        }
        if (rows > 2 && is_total(reader.split(last))) {
            --rows;
            notes.push_back(
                fmt::format("passed over the last line, which has totals: {}", in_quotes(last)));
        }
    }

    /// A spreadsheet's sums: a word such as Total that no row above has, and otherwise only
    /// numbers.
    [[nodiscard]] bool is_total(std::span<const Cell> cells) const {
        const auto words = {"total", "totals", "total:", "grand total", "sum", "合计", "总计"};
        if (std::count(words.begin(), words.end(), normalised(cells[0].text, true)) == 0 ||
            !std::all_of(cells.begin() + 1, cells.end(),
                         [](const Cell& cell) { return cell.is_number() || cell.text.empty(); })) {
            return false;
        }
        RecordReader reader = reader_at(0);
        for (std::size_t row = 0; row + 1 < std::min<std::size_t>(rows, 10'000); ++row) {
            if (reader.split(reader.next().value())[0].text == cells[0].text) return false;
        }
        return true;
    }

    /// Empty cells after the last column do no harm.
    void check_width(std::string_view record, std::span<const Cell> cells) const {
        const auto is_empty = [](const Cell& cell) { return cell.text.empty(); };
        if (cells.size() > dialect_.width &&
            std::all_of(cells.data() + dialect_.width, cells.data() + cells.size(), is_empty)) {
            return;
        }
        const std::string cause =
            cells.size() < dialect_.width
                ? fmt::format("the line ends before {}", describe_column(cells.size()))
                : "a value that holds the separator needs quotes around it";
        throw InputError(fmt::format(
            "{}: expected {} separated by {}, found {}\n  ({})", locate_line(file_, record.data()),
            counted(dialect_.width, "value"), describe(dialect_.delimiter), cells.size(), cause));
    }

    Bytes file_;
    Dialect dialect_;
    std::optional<double> promised_rows_;
    std::vector<const char*> block_starts_;
};

}  // namespace

std::unique_ptr<Table> open_csv(Bytes text, const DataFile& file, const CsvHints& hints) {
    return std::make_unique<CsvTable>(std::move(text), file, hints);
}

}  // namespace rosenblatt
