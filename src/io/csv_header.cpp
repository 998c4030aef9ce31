#include "io/csv_header.hpp"

#include <fmt/core.h>

#include <set>

#include "io/dates.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t rows_to_compare = 200;

/// How the cells of a first row compare with the columns below them.
struct Evidence {
    std::size_t words_over_numbers = 0;
    std::size_t numbers_over_numbers = 0;
    /// In columns of words: cells that come again below, and cells that don't though others do.
    std::size_t recurring = 0;
    std::size_t novel = 0;
    /// Whether the numbers count up by one, like years or the names that pandas makes up.
    bool counts_up = true;
    /// Whether a number stands over a column that has nothing like it.
    bool out_of_place = false;
};

struct ColumnBelow {
    std::size_t filled = 0;
    std::size_t numbers = 0;
    std::size_t whole_numbers = 0;
    std::set<std::string> distinct;
};

ColumnBelow look_below(Sample rows, std::size_t column) {
    ColumnBelow below;
    for (const SampleRow& row : rows.first(std::min(rows.size(), rows_to_compare))) {
        if (column >= row.cells.size()) continue;
        const std::string& cell = row.cells[column];
        if (is_missing(cell)) continue;
        below.distinct.insert(normalised(cell, true));
        if (is_missing_number(cell)) continue;
        ++below.filled;
        if (!row.numeric[column]) continue;
        ++below.numbers;
        if (cell.find_first_of(".,") == std::string::npos) ++below.whole_numbers;
    }
    return below;
}

Evidence weigh(const SampleRow& first, Sample rows) {
    Evidence evidence;
    std::optional<double> previous;
    for (std::size_t i = 0; i < first.cells.size(); ++i) {
        const std::string& cell = first.cells[i];
        if (is_missing(cell)) continue;
        const ColumnBelow below = look_below(rows, i);
        const bool recurs = below.distinct.contains(normalised(cell, true));
        const bool is_novel =
            !recurs && below.filled >= 4 * below.distinct.size() && below.filled > 0;
        if (first.numeric[i]) {
            const auto value = parse_number(cell);
            evidence.counts_up &= value && cell.find('.') == std::string::npos &&
                                  (!previous || *value == *previous + 1);
            previous = value;
            evidence.out_of_place |= is_novel || (below.numbers >= 8 && below.whole_numbers == 0);
            ++evidence.numbers_over_numbers;
        } else if (2 * below.numbers > below.filled) {
            if (!is_missing_number(cell)) ++evidence.words_over_numbers;
        } else {
            evidence.recurring += recurs ? 1 : 0;
            evidence.novel += is_novel ? 1 : 0;
        }
    }
    return evidence;
}

/// Nothing where the row could be either.
std::optional<bool> looks_like_header(const SampleRow& first, Sample rows) {
    const Evidence seen = weigh(first, rows);
    if (seen.numbers_over_numbers == 0) {
        return seen.words_over_numbers + seen.novel >= seen.recurring;
    }
    const bool numbered = seen.counts_up && seen.numbers_over_numbers > 1 && seen.recurring == 0;
    if (seen.words_over_numbers == 0) {
        return numbered && rows.size() >= 8 && (seen.novel > 0 || seen.out_of_place);
    }
    if (seen.recurring > 0) return false;
    if (numbered || seen.novel > 0 || seen.words_over_numbers > seen.numbers_over_numbers)
        return true;
    return std::nullopt;
}

std::size_t filled_cells(const SampleRow& row) {
    return static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(),
                                                  [](auto& cell) { return !cell.empty(); }));
}

/// The usual width, less any columns at the right that are empty in every row.
std::size_t table_width(Sample sample, std::size_t least) {
    const std::size_t usual = usual_width(sample);
    std::size_t width = std::min(usual, least);
    for (const SampleRow& row : sample) {
        if (row.filled_width() <= usual) width = std::max(width, row.filled_width());
    }
    return width;
}

/// A row of data may start with # too, as colours and ticket numbers do.
bool is_comment(const SampleRow& row, std::size_t width) {
    return row.record.starts_with("# ") || (row.record.starts_with('#') && !row.fits(width));
}

/// A spreadsheet pads a title with empty cells to the width of the table.
bool may_be_note(const SampleRow& row, std::size_t width) {
    if (!row.fits(width) || is_comment(row, width)) return true;
    return !row.numeric[0] && width > 1 && filled_cells(row) < width && row.filled_width() <= 2;
}

/// Without a header below it, a line is passed over only if it can't be a damaged row.
bool is_surely_note(const SampleRow& row, std::size_t width) {
    if (is_comment(row, width)) return true;
    const bool has_number =
        std::find(row.numeric.begin(), row.numeric.end(), true) != row.numeric.end();
    return width > 1 && !has_number &&
           (row.cells.size() == 1 || (width > 2 && row.filled_width() == 1));
}

/// Where the header is, if a model's names or the look of the rows show one.
std::optional<std::size_t> find_header(Sample sample, std::size_t width, std::size_t first_full,
                                       std::optional<bool> header, const CsvHints& hints,
                                       const Bytes& file) {
    if (header == false) return std::nullopt;
    std::optional<bool> hinted;
    for (std::size_t i = 0; i <= first_full && hints.is_header; ++i) {
        hinted = hints.is_header(sample[i]);
        if (hinted == true) return i;
    }
    const SampleRow& first = sample[first_full];
    const auto guess = hinted ? hinted : looks_like_header(first, sample.subspan(first_full + 1));
    if (guess == true) return first_full;
    // NumPy writes its header as a comment, and a header may leave columns unnamed.
    if (first_full > 0 && sample[first_full - 1].fits(width) && !hinted) {
        const SampleRow& above = sample[first_full - 1];
        if (filled_cells(above) > 1 &&
            looks_like_header(above, sample.subspan(first_full)) == true) {
            return first_full - 1;
        }
    }
    if (header == true) return first_full;
    if (guess) return std::nullopt;
    throw InputError(
        fmt::format(
            "{}: this line has both words and numbers above columns of numbers, so it could be the "
            "header or a row with a mistake",
            locate_line(file, first.record.data())),
        {Remedy::header});
}

/// A number, with or without a unit, a date or a time.
bool is_amount(const SampleRow& row, std::size_t column) {
    const std::string& cell = row.cells[column];
    return row.numeric[column] || parse_quantity(cell, DecimalMark::point) ||
           parse_quantity(cell, DecimalMark::comma) || read_date(cell).is_date() ||
           read_time_of_day(cell);
}

bool holds_amounts(Sample rows, std::size_t column) {
    std::ptrdiff_t lead = 0;
    for (const SampleRow& row : rows.first(std::min(rows.size(), rows_to_compare))) {
        if (column < row.cells.size() && !is_missing_number(row.cells[column]))
            lead += is_amount(row, column) ? 1 : -1;
    }
    return lead > 0;
}

/// It has words above amounts, and nothing that a row of data would have. One such word beside
/// other words could be a mistake in a row, unless it is in brackets.
bool gives_units(const SampleRow& row, Sample below) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
        if (is_amount(row, i)) return false;
    }
    std::size_t units = 0;
    bool is_bracketed = false;
    bool has_other_words = row.cells.size() == 1;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
        const std::string& cell = row.cells[i];
        if (is_missing_number(cell)) continue;
        if (look_below(below, i).distinct.contains(normalised(cell, true))) return false;
        if (holds_amounts(below, i)) {
            ++units;
            is_bracketed |= cell.find_first_of("([") == 0;
        } else {
            has_other_words = true;
        }
    }
    return units > 1 || is_bracketed || (units == 1 && !has_other_words);
}

/// Loggers and survey tools write up to three such lines.
std::size_t count_unit_lines(Sample rows) {
    constexpr std::size_t most = 3;
    std::size_t count = 0;
    while (count < std::min(most, rows.size()) && gives_units(rows[count], rows.subspan(count + 1)))
        ++count;
    return count;
}

/// Merged cells that name groups of columns leave gaps, above a line that names every column.
bool names_groups(Sample rows, std::size_t width) {
    const std::vector<std::string>& cells = rows[0].cells;
    return std::count(cells.begin() + 1, cells.end(), "") != 0 && rows.size() > 1 &&
           filled_cells(rows[0]) < width && rows[1].fits(width) &&
           std::none_of(rows[1].cells.data(), rows[1].cells.data() + width, is_missing_number) &&
           gives_units(rows[1], rows.subspan(2));
}

}  // namespace

Top find_top(const Bytes& file, Sample sample, std::optional<bool> header, const CsvHints& hints) {
    std::size_t width = table_width(sample, hints.least_width);
    std::size_t first_full = 0;
    while (first_full < sample.size() && may_be_note(sample[first_full], width)) ++first_full;
    if (first_full == sample.size()) first_full = 0;

    if (header != false && first_full > 0 && sample[first_full].cells[0] == "1" &&
        sample[first_full - 1].record.starts_with('"') &&
        filled_cells(sample[first_full - 1]) + 1 == width) {
        return {first_full - 1, true, width, true};
    }
    if (auto place = find_header(sample, width, first_full, header, hints, file)) {
        const bool is_known = hints.is_header && hints.is_header(sample[*place]) == true;
        if (!is_known && names_groups(sample.subspan(*place), width)) ++*place;
        const SampleRow& names = sample[*place];
        if (!names.fits(width)) width = names.filled_width();
        return {*place, true, width, false, count_unit_lines(sample.subspan(*place + 1))};
    }
    std::size_t notes = 0;
    while (notes < first_full && is_surely_note(sample[notes], width)) ++notes;
    return {notes, false, width};
}

}  // namespace rosenblatt
