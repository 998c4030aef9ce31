#include "encode/column_kinds.hpp"

#include <algorithm>
#include <map>

#include "encode/quantities.hpp"
#include "encode/words.hpp"
#include "io/dates.hpp"
#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// Of words or categories, in one column.
constexpr std::size_t most_names = 200'000;

/// A stray word must not turn a column of numbers into categories, so a column is of numbers if
/// 95% of its filled cells are, or 80% and the rest are a few words, or most and the rest are one.
/// Encoding then reports the first of the others.
bool holds_numbers(const ColumnProfile& column) {
    double numbers = column.numbers.count;
    auto words = static_cast<double>(column.forgotten);
    std::size_t distinct_words = column.forgotten;
    for (const auto& [text, count] : column.words) {
        if (is_missing_number(text)) continue;
        const bool is_word = !resembles_number(text);
        (is_word ? words : numbers) += static_cast<double>(count);
        distinct_words += is_word ? 1 : 0;
    }
    return numbers > 0 && (numbers >= 19 * words || (numbers >= 4 * words && distinct_words <= 3) ||
                           (numbers > words && distinct_words == 1));
}

void describe_numbers(Column& column, const Moments& numbers, Scale scale) {
    if (numbers.count == 0) return;
    // Near the ends of the doubles the sums overflow or vanish, and the range does instead.
    const double half_range = numbers.highest / 2 - numbers.lowest / 2;
    const double deviation = std::sqrt(numbers.squares / numbers.count);
    column.fill = std::isfinite(numbers.mean) ? numbers.mean : numbers.lowest + half_range;
    if (scale == Scale::none) return;
    column.center = *column.fill;
    if (std::isnormal(half_range)) column.scale = std::isnormal(deviation) ? deviation : half_range;
}

struct Filled {
    std::size_t cells = 0;
    std::size_t distinct = 0;
};

Filled filled_in(const TextMap& texts) {
    Filled filled;
    for (const auto& [text, count] : texts) {
        if (!is_missing(text)) filled = {filled.cells + count, filled.distinct + 1};
    }
    return filled;
}

bool holds_dates(const ColumnProfile& column) {
    const double cells = static_cast<double>(filled_in(column.words).cells) + column.numbers.count;
    double others = column.numbers.count;
    for (const auto& [text, count] : column.words) {
        if (!is_missing_number(text) && !read_date(text).is_date())
            others += static_cast<double>(count);
        if (20 * others > cells) return false;
    }
    return std::any_of(column.words.begin(), column.words.end(),
                       [](const auto& entry) { return read_date(entry.first).is_date(); });
}

/// Several words in a cell, and too many different cells for categories.
bool holds_text(const ColumnProfile& column) {
    const Filled filled = filled_in(column.words);
    if (2 * filled.distinct <= filled.cells && filled.distinct <= 200) return false;
    WordSplitter splitter;
    std::size_t words = 0;
    for (const auto& [text, count] : column.words) {
        // Codes such as A-12-345 have several parts but no spaces, and names of places are short.
        const auto spaces = static_cast<std::size_t>(std::count(text.begin(), text.end(), ' '));
        words += count * (display_width(text) == text.size()
                              ? 1 + spaces
                              : std::max(1 + spaces, splitter.split(text).size() / 4));
    }
    return 2 * words >= 5 * (filled.cells + static_cast<std::size_t>(column.numbers.count));
}

/// Of the numbers that `read` finds in the texts.
template <class Read>
Moments moments_of(const TextMap& texts, Read read) {
    // In rising order, so that the sums don't depend on how the numbers are spelt.
    std::map<double, double> counts;
    for (const auto& [text, count] : texts) {
        if (const std::optional<double> number = read(text))
            counts[*number] += static_cast<double>(count);
    }
    Moments moments;
    for (const auto& [number, count] : counts) moments.merge({count, number, 0, number, number});
    return moments;
}

Moments moments_of_dates(const TextMap& texts, std::optional<bool>& day_first) {
    DateOrderVotes votes;
    for (const auto& [text, count] : texts) votes.add(read_date(text), count);
    if (!day_first) day_first = votes.is_day_first();
    return moments_of(texts,
                      [&](std::string_view text) { return read_date(text).in_order(day_first); });
}

Moments moments_of_numbers(const ColumnProfile& found, const std::string& unit) {
    if (unit.empty()) return found.numbers;
    return moments_of(found.words, [&](std::string_view text) {
        return number_with_unit(text, unit, found.mark);
    });
}

/// A word that comes once teaches nothing about other rows, unless the rows are very few.
std::vector<std::string> useful_words(TextMap counts, std::size_t rows) {
    counts.erase_if([&](const auto& entry) { return entry.second == 1 && rows >= 200; });
    keep_commonest(counts, most_names);
    std::vector<std::string> words;
    for (const auto& [word, count] : counts) words.push_back(word);
    std::sort(words.begin(), words.end());
    return words;
}

bool are_distinct_whole_numbers(std::vector<double>& values) {
    std::sort(values.begin(), values.end());
    return values.size() > 1 && std::adjacent_find(values.begin(), values.end()) == values.end() &&
           std::all_of(values.begin(), values.end(),
                       [](double value) { return value == std::floor(value); });
}

}  // namespace

ColumnType type_of(const ColumnProfile& found) {
    if (holds_numbers(found)) return {ColumnKind::number};
    if (holds_dates(found)) return {ColumnKind::date};
    if (std::string unit = unit_of(found); !unit.empty())
        return {ColumnKind::number, std::move(unit)};
    return {holds_text(found) ? ColumnKind::text : ColumnKind::category};
}

bool is_named_like_identifier(const TableOutline& table, std::size_t column) {
    if (!table.has_header) return false;
    const std::string name = normalised(table.names[column], true);
    const auto is_any = [&](std::initializer_list<std::string_view> words) {
        return std::count(words.begin(), words.end(), name) != 0;
    };
    if (column == 0 && (table.first_is_unnamed || is_any({"index", "#", "no", "no."}))) return true;
    if (is_any({"rownames", "编号", "序号"}) || name.starts_with("id_") ||
        name.starts_with("unnamed: "))
        return true;
    // Whatever its case or spacing, as in CUSTOMERID, unless that ends an ordinary word.
    const std::string_view last_word = std::string_view(name).substr(name.find_last_of(" _-.") + 1);
    const auto ordinary = {"paid",   "valid", "acid",  "grid",  "hybrid", "fluid",
                           "liquid", "solid", "lipid", "humid", "oid"};
    return name.ends_with("id") && last_word.size() != 3 &&
           std::none_of(ordinary.begin(), ordinary.end(),
                        [&](const char* word) { return name.ends_with(word); });
}

std::optional<std::string> why_useless(ColumnKind kind, ColumnProfile& found,
                                       bool may_be_identifier) {
    const Filled filled = filled_in(found.words);
    if (kind == ColumnKind::number) {
        if (may_be_identifier && are_distinct_whole_numbers(found.values))
            return "it is an identifier";
        return std::nullopt;
    }
    if (filled.cells == 0) return "it is empty";
    if (kind == ColumnKind::category && may_be_identifier &&
        filled.cells >= (found.is_candidate ? 2 : 20) &&
        20 * (filled.distinct + found.forgotten) >= 19 * (filled.cells + found.forgotten)) {
        return "it is an identifier, with a different text in nearly every row";
    }
    return std::nullopt;
}

void describe(Column& column, const ColumnProfile& found, std::size_t rows, Scale scale) {
    if (column.kind == ColumnKind::number)
        describe_numbers(column, moments_of_numbers(found, column.unit), scale);
    if (column.kind == ColumnKind::date)
        describe_numbers(column, moments_of_dates(found.words, column.day_first), scale);
    if (column.kind == ColumnKind::text) column.categories = useful_words(found.words, rows);
    if (column.kind != ColumnKind::category) return;
    TextMap filled = found.words;
    filled.erase_if([](const auto& entry) { return is_missing(entry.first); });
    keep_commonest(filled, most_names);
    column.categories = distinct_names(filled, rows);
}

}  // namespace rosenblatt
