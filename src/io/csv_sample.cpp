#include "io/csv_sample.hpp"

#include <algorithm>
#include <map>

namespace rosenblatt {
namespace {

/// How well one delimiter cuts the sample.
struct Cut {
    char delimiter = ',';
    /// The share of rows with the usual width, if that is more than 1.
    double evenness = 0;
    /// For each such row, on average.
    double numbers = 0;
    double words = 0;
    /// Those words, one after another.
    std::string text = {};
    /// The median, which a header doesn't move.
    std::size_t usual_words = 0;
};

Cut try_delimiter(std::string_view text, char delimiter) {
    Cut cut = {delimiter};
    const std::vector<SampleRow> sample = take_sample(text, delimiter, 64);
    const std::size_t width = usual_width(sample);
    if (width < 2) return cut;
    std::vector<std::size_t> words;
    for (const SampleRow& row : sample) {
        if (row.cells.size() != width) continue;
        words.push_back(0);
        for (std::size_t i = 0; i < width; ++i) {
            if (row.numeric[i]) {
                ++cut.numbers;
            } else if (!row.cells[i].empty()) {
                ++cut.words;
                ++words.back();
                cut.text += row.cells[i];
            }
        }
    }
    std::ranges::sort(words);
    const auto rows = static_cast<double>(words.size());
    return {delimiter,           rows / static_cast<double>(sample.size()),
            cut.numbers / rows,  cut.words / rows,
            std::move(cut.text), words[(words.size() - 1) / 2]};
}

bool is_better(const Cut& challenger, const Cut& holder) {
    // A title, or a header without the data's decimal commas, makes a few rows differ.
    constexpr double nearly = 0.8;
    if (challenger.evenness == 0 || challenger.evenness < nearly * holder.evenness) return false;
    if (holder.evenness < nearly * challenger.evenness && challenger.delimiter != ' ') return true;
    if (holder.evenness == 0) return true;
    // Names and prose hold spaces too, so spaces win only by bringing numbers to light, and
    // not by taking one off the front of "27 kg,0,no".
    if (challenger.delimiter == ' ') {
        if (challenger.evenness <= holder.evenness &&
            challenger.text.find(holder.delimiter) != std::string::npos)
            return false;
        return challenger.numbers > holder.numbers && challenger.usual_words < holder.usual_words;
    }
    return challenger.numbers * holder.words > holder.numbers * challenger.words &&
           challenger.evenness >= holder.evenness;
}

struct Votes {
    std::size_t point = 0;
    std::size_t comma = 0;

    [[nodiscard]] DecimalMark winner(DecimalMark otherwise) const {
        if (point + comma == 0) return otherwise;
        return comma > point ? DecimalMark::comma : DecimalMark::point;
    }
};

}  // namespace

std::vector<SampleRow> take_sample(std::string_view text, char delimiter, std::size_t most_rows) {
    constexpr std::size_t fewest_rows = 8;
    const std::size_t most_bytes = 256 * most_rows;
    const Dialect dialect = {delimiter};
    RecordReader reader(text, dialect);
    std::vector<SampleRow> sample;
    try {
        while (sample.size() < fewest_rows ||
               (sample.size() < most_rows && reader.position() < text.data() + most_bytes)) {
            const auto record = reader.next();
            if (!record) break;
            SampleRow& row = sample.emplace_back(SampleRow{*record, {}, {}});
            for (const Cell& cell : reader.split(*record)) {
                row.cells.emplace_back(cell.text);
                row.numeric.push_back(cell.is_number() || resembles_number(cell.text));
            }
        }
    } catch (const UnclosedQuote&) {
        // If this is the right delimiter, the real reading reports the quote.
        return sample;
    }
    return sample;
}

std::size_t usual_width(Sample sample) {
    std::map<std::size_t, std::size_t> counts;
    std::size_t usual = 0;
    for (const SampleRow& row : sample) {
        if (++counts[row.cells.size()] >= counts[usual]) usual = row.cells.size();
    }
    return usual;
}

char find_delimiter(std::string_view text) {
    Cut best;
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
        Cut cut = try_delimiter(text, delimiter);
        if (is_better(cut, best)) best = std::move(cut);
    }
    return best.delimiter;
}

std::vector<DecimalMark> find_decimal_marks(Sample rows, const Dialect& dialect) {
    std::vector<Votes> votes(dialect.width);
    std::vector<std::size_t> words(dialect.width);
    for (const SampleRow& row : rows) {
        for (std::size_t i = 0; i < std::min(dialect.width, row.cells.size()); ++i) {
            const std::string& cell = row.cells[i];
            if (!row.numeric[i] && !is_missing_number(cell)) ++words[i];
            if (cell.find_first_of(".,") == std::string::npos) continue;
            const auto reads_with = [&](DecimalMark mark) {
                return parse_formatted(cell, mark) || parse_quantity(cell, mark);
            };
            const bool point = reads_with(DecimalMark::point);
            const bool comma = reads_with(DecimalMark::comma);
            if (point != comma) ++(point ? votes[i].point : votes[i].comma);
        }
    }
    Votes all;
    for (std::size_t i = 0; i < dialect.width; ++i) {
        if (2 * words[i] > rows.size()) continue;
        all = {all.point + votes[i].point, all.comma + votes[i].comma};
    }
    // Files are separated by semicolons mostly where the comma is the decimal mark.
    const DecimalMark usual = all.winner(dialect.delimiter == ','   ? DecimalMark::point
                                         : dialect.delimiter == ';' ? DecimalMark::unknown
                                                                    : DecimalMark::likely_point);
    std::vector<DecimalMark> marks;
    marks.reserve(votes.size());
    for (const Votes& column : votes) marks.push_back(column.winner(usual));
    return marks;
}

}  // namespace rosenblatt
