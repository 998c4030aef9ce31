#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/decimal_mark.hpp"
#include "io/short_decimal.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

struct Cell {
    /// Without quotes and surrounding spaces.
    std::string_view text;
    /// NaN unless the text is a finite number.
    double number;
    /// The same number, if it is one of these and the reader has happened to find that out.
    ShortDecimal decimal = {};

    [[nodiscard]] bool is_number() const { return !std::isnan(number); }

    /// Member by member, since GCC would build a whole cell on the stack and stall on copying it.
    void set(std::string_view spelling, double value, ShortDecimal as_decimal = {}) {
        text = spelling;
        number = value;
        decimal = as_decimal;
    }
};

/// All that is known of a table without reading its cells.
struct TableOutline {
    /// Blocks are fixed so that statistics merged over them don't depend on threads or on bytes.
    static constexpr std::size_t block_rows = 256;

    /// A row and its line in the file. The rows after it are on the lines after it.
    struct RowLine {
        std::size_t row;
        std::size_t line;
    };

    /// Such as `column "income"`, or `column 3` without a header.
    [[nodiscard]] std::string describe_column(std::size_t column) const;

    [[nodiscard]] bool is_text() const { return !lines.empty(); }
    [[nodiscard]] DecimalMark mark_of(std::size_t column) const {
        return marks.empty() ? DecimalMark::likely_point : marks[column];
    }
    [[nodiscard]] std::size_t blocks() const { return divide_up(rows, block_rows); }
    [[nodiscard]] std::size_t rows_in(std::size_t block) const {
        return std::min(block_rows, rows - block * block_rows);
    }

    std::string source;
    std::string format;
    /// Distinct and not empty. Without a header they are x1, x2 and so on.
    std::vector<std::string> names;
    bool has_header = false;
    /// As the index is that pandas and R write.
    bool first_is_unnamed = false;
    std::size_t rows = 0;
    /// For a piece of a file: the rows before it. Unless it was read eagerly, a piece starts where
    /// a block of the file does, or else ends within that block.
    std::size_t first_row = 0;
    /// About how many bytes a pass goes through.
    std::size_t bytes = 0;
    /// What was passed over on the way to the rows.
    std::vector<std::string> notes;

    /// For text: the first row, and each that isn't on the line after the one before it.
    std::vector<RowLine> lines;
    /// For text: each column's.
    std::vector<DecimalMark> marks;
};

/// Rows of cells under column names, read a block at a time and as often as needed.
class Table : public TableOutline {
public:
    using RowVisitor = std::function<void(std::size_t row, std::span<const Cell> cells)>;

    explicit Table(TableOutline outline = {}) : TableOutline(std::move(outline)) {}
    virtual ~Table() = default;

    /// Visits the rows of a block in order. Threads may read different blocks at once.
    virtual void read_block(std::size_t block, const RowVisitor& visit) const = 0;

    /// Says that a column's numbers will be needed as text too, which not every table has at hand.
    virtual void spell_out(std::size_t /*column*/) const {}

    void require_utf8(std::size_t row, std::size_t column, std::string_view text) const;

    /// For a message, such as `loans.csv, line 412, column "income"`.
    [[nodiscard]] std::string locate(std::size_t row, std::size_t column) const;

protected:
    /// Sets the names from a header, which may be empty or have gaps and repeats.
    void name_columns(std::vector<std::string> header, std::size_t width);
};

/// Throws InputError for a text that is not UTF-8.
[[noreturn]] void reject_encoding(const std::string& place, std::string_view text);

}  // namespace rosenblatt
