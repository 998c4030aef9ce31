#include "io/csv.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/record_finder.hpp"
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
    /// Settles the layout from the first piece. Either way, `take_rows` must follow.
    CsvTable(Bytes text, const DataFile& file, const CsvHints& hints) : file_(std::move(text)) {
        source = file_.name;
        std::string_view rest = file_.view;
        require_few_columns(rest);
        const std::optional<char> declared = take_declared_delimiter(rest);
        dialect_.delimiter = file.delimiter ? *file.delimiter
                             : declared     ? *declared
                                            : find_delimiter(rest);
        body_ = read_top(rest, file, hints);
        format = fmt::format("separated by {}, {} a header", describe(dialect_.delimiter),
                             has_header ? "with" : "without");
    }

    /// The layout alone, for the piece that follows this one.
    [[nodiscard]] CsvTable successor() const {
        CsvTable next = *this;
        next.first_row += std::exchange(next.rows, 0);
        next.block_starts_.clear();
        next.lines.clear();
        next.file_ = {};
        return next;
    }

    void look_at(Bytes text) {
        file_ = std::move(text);
        body_ = file_.view;
    }

    /// Takes as many rows as are sure to be whole. Returns false if more must be read first.
    bool take_rows(TextPieces& text, const Workers& workers) {
        const std::size_t notes_before = notes.size();
        const char* end = index_blocks(text, workers.threads_for_bytes(body_.size()));
        const bool is_last = end == nullptr;
        if (!is_last && rows == 0) return false;
        file_ = text.take(is_last ? file_.view.size()
                                  : static_cast<std::size_t>(end - file_.view.data()));
        bytes = file_.view.size();
        if (is_last) check_count(first_row + rows);
        return rows != 0 || notes.size() != notes_before;
    }

    void read_block(std::size_t block, const RowVisitor& visit) const override {
        RecordReader reader = reader_at(block);
        for (std::size_t row = 0; row < rows_in(block); ++row) {
            const std::string_view record = reader.next().value();
            const std::span<const Cell> cells = reader.split(record);
            if (cells.size() != dialect_.width) check_width(record, cells);
            visit(block * block_rows + row, cells.first(dialect_.width));
        }
    }

private:
    /// Before the cells of such a line can fill the memory.
    void require_few_columns(std::string_view text) const {
        const std::string_view line(text.data(), LineEnds(text).find(text.data()));
        if (line.size() <= most_columns || line.find('"') != std::string_view::npos) return;
        for (const char delimiter : {',', ';', '\t'})
            check_columns(1 + static_cast<std::size_t>(std::ranges::count(line, delimiter)));
    }

    void check_columns(std::size_t count) const {
        if (count <= most_columns) return;
        throw InputError(fmt::format("{} has {} columns; the limit is {}", source, grouped(count),
                                     grouped(most_columns)));
    }

    void check_count(std::size_t count) const {
        if (count == 0) throw InputError(fmt::format("{} has no rows of data", source));
        if (promised_rows_ && *promised_rows_ != static_cast<double>(count)) {
            throw InputError(
                fmt::format("{}: the first line says that {} rows follow, but there {} {}", source,
                            *promised_rows_, count == 1 ? "is" : "are", grouped(count)));
        }
    }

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
        check_columns(top.width);
        const std::size_t lines_above = top.notes + (top.has_header ? 1 : 0) + top.units;
        dialect_.width = top.width;
        dialect_.marks = find_decimal_marks(Sample(sample).subspan(lines_above), dialect_);
        if (file.decimal_mark) {
            dialect_.marks.assign(
                top.width, file.decimal_mark == ',' ? DecimalMark::comma : DecimalMark::point);
        }
        marks = dialect_.marks;
        auto header = top.has_header ? names_in(sample[top.notes]) : std::vector<std::string>();
        if (top.skips_first) header.emplace(header.begin());
        name_columns(std::move(header), top.width);
        if (top.notes > 0) {
            notes.push_back(fmt::format("passed over {} above the table, starting {}",
                                        counted(top.notes, "line"), in_quotes(sample[0].record)));
        }
        if (top.units > 0) {
            notes.push_back(fmt::format("passed over {} of units under the header, starting {}",
                                        counted(top.units, "line"),
                                        in_quotes(sample[top.notes + 1].record)));
        }
        if (lines_above == 0) return text;
        const std::string_view above = sample[lines_above - 1].record;
        return from(above.data() + above.size());
    }

    [[nodiscard]] std::vector<std::string> names_in(const SampleRow& header) const {
        for (const std::string& name : header.cells) {
            if (!is_utf8(name)) reject_encoding(locate_line(file_, header.record.data()), name);
        }
        std::vector<std::string> found = header.cells;
        if (found[0].starts_with("# ")) found[0].erase(0, 2);
        return found;
    }

    /// Returns where the last row to take ends, or null if the rows run to the end of the file.
    const char* index_blocks(const TextPieces& text, unsigned threads) {
        const bool sees_end = text.input().has_ended();
        // What a quote means can depend on the lines after it.
        const char* limit = body_.data() + body_.size() - (text.is_full() ? body_.size() / 16 : 0);
        const std::size_t into_block = text.portion().eager ? 0 : first_row % block_rows;
        const std::size_t most = into_block == 0 ? SIZE_MAX : block_rows - into_block;
        const auto end_of = [](std::string_view record) { return record.data() + record.size(); };
        const std::size_t first_line = file_.lines_before + line_number(file_.view, body_.data());
        std::string_view last = body_.substr(0, 0);
        const char* before_last = body_.data();
        const char* before_block = body_.data();
        bool stopped = false;
        try {
            RecordFinder(body_, dialect_, threads)
                .for_each([&](const RecordFinder::Record& record) {
                    stopped = rows == most || end_of(record.text) > limit;
                    if (stopped) return false;
                    before_last = end_of(std::exchange(last, record.text));
                    note_line(first_line + record.lines_above);
                    if (rows++ % block_rows == 0) {
                        block_starts_.push_back(last.data());
                        before_block = before_last;
                    }
                    return true;
                });
        } catch (const UnclosedQuote& quote) {
            stopped = !sees_end;
            if (!stopped) {
                throw InputError(locate_line(file_, quote.place) +
                                 ": a quote opens a value here, and none closes it");
            }
        }
        if (!stopped && rows != 0 && first_row + rows > 2 && is_total(last)) {
            --rows;
            // It is one only if nothing follows.
            if (!sees_end) return before_last;
            notes.push_back(
                fmt::format("passed over the last line, which has totals: {}", in_quotes(last)));
        }
        if (!stopped && sees_end) return nullptr;
        if (text.portion().eager || rows < block_rows || rows % block_rows == 0)
            return end_of(last);
        rows -= rows % block_rows;
        return before_block;
    }

    /// Of the row that comes next.
    void note_line(std::size_t line) {
        if (lines.empty() || line - rows != lines.back().line - lines.back().row)
            lines.push_back({rows, line});
    }

    /// A spreadsheet's sums: a word such as Total that no row above has, and otherwise only
    /// numbers.
    [[nodiscard]] bool is_total(std::string_view record) const {
        RecordReader own(record, dialect_);
        const std::span<const Cell> cells = own.split(record);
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
    /// The text from the first row on.
    std::string_view body_;
    Dialect dialect_;
    std::optional<double> promised_rows_;
    std::vector<const char*> block_starts_;
};

}  // namespace

std::function<std::optional<std::unique_ptr<Table>>()> csv_reader(TextPieces& text,
                                                                  const DataFile& file,
                                                                  const CsvHints& hints,
                                                                  const Workers& workers) {
    return [&text, file, hints, workers, layout = std::optional<CsvTable>(),
            is_fresh = true]() mutable -> std::optional<std::unique_ptr<Table>> {
        while (is_fresh || !text.is_used_up()) {
            if (!std::exchange(is_fresh, false)) text.read_more();
            auto table = layout ? std::make_unique<CsvTable>(*layout)
                                : std::make_unique<CsvTable>(text.lines(), file, hints);
            if (layout) table->look_at(text.lines());
            if (!table->take_rows(text, workers)) continue;
            if (!text.is_used_up()) layout = table->successor();
            return table;
        }
        return std::nullopt;
    };
}

}  // namespace rosenblatt
