#include "encode/table_schema.hpp"

#include <fmt/core.h>

#include "encode/profile.hpp"
#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// A stray word must not turn a column of numbers into categories, so a column is of numbers if
/// 95% of its filled cells are, or if most are and the rest are one word. Encoding then reports
/// the first of the others.
bool holds_numbers(const ColumnProfile& column) {
    double numbers = column.numbers.count;
    double words = 0;
    std::size_t distinct_words = 0;
    for (const auto& [text, count] : column.words) {
        if (is_missing_number(text)) continue;
        const bool is_word = !resembles_number(text);
        (is_word ? words : numbers) += static_cast<double>(count);
        distinct_words += is_word ? 1 : 0;
    }
    return numbers > 0 && (numbers >= 19 * words || (numbers > words && distinct_words == 1));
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

/// Returns why the column is of no use, if it isn't.
std::optional<std::string> describe_categories(Column& column, TextMap words, std::size_t rows,
                                               bool asked_for) {
    std::erase_if(words, [](const auto& entry) { return is_missing(entry.first); });
    if (words.empty()) return "it is empty";
    std::size_t filled = 0;
    for (const auto& [text, count] : words) filled += count;
    if (!asked_for && filled >= 20 && 20 * words.size() >= 19 * filled) {
        return "nearly every row has a different text";
    }
    column.kind = ColumnKind::category;
    column.categories = distinct_names(words, rows);
    return std::nullopt;
}

class SchemaLearner {
public:
    SchemaLearner(const Table& table, const DataOptions& options, std::size_t fewest_classes,
                  const Workers& workers)
        : table_(table), workers_(workers), roles_(choose_roles(table, options)) {
        std::vector<bool> categorical(table.names.size());
        for (const std::size_t column : find_columns(table, options.categorical)) {
            categorical[column] = true;
        }
        for (const std::size_t column : roles_.features)
            asked_for_.push_back(categorical[column] ? 1 : 0);
        as_words_ = asked_for_;
        profile_ = profile_table(table, roles_, as_words_, nullptr, workers);
        classes_ =
            choose_classes(profile_.labels, options, fewest_classes,
                           table.source + ", " + table.describe_column(roles_.label.value()));

        // Which rows count, and which numbers are really categories, is known only after a pass.
        const LabelEncoder encoder(classes_);
        const bool rows_differ =
            std::any_of(profile_.labels.begin(), profile_.labels.end(), [&](auto& entry) {
                return (encoder.encode(entry.first) < 0) != is_missing(entry.first);
            });
        if (rows_differ) profile_again(encoder);
        if (mark_mixed_columns()) profile_again(encoder);
    }

    LearntSchema finish(Scale scale) && {
        const std::size_t label = roles_.label.value();
        LearntSchema learnt = {
            {{}, table_.has_header, table_.names.size(), label, table_.names[label]},
            std::move(classes_),
            {{}, label, roles_.weight},
            {}};
        for (std::size_t i = 0; i < roles_.features.size(); ++i) {
            const std::size_t position = roles_.features[i];
            ColumnProfile& found = profile_.columns[i];
            Column column = {table_.names[position], position};
            if (as_words_[i] == 0 && holds_numbers(found)) {
                describe_numbers(column, found.numbers, scale);
            } else if (const auto fault = describe_categories(column, std::move(found.words),
                                                              profile_.rows, asked_for_[i] != 0)) {
                learnt.notes.push_back(
                    fmt::format("left out {}: {}", table_.describe_column(position), *fault));
                continue;
            }
            learnt.schema.columns.push_back(std::move(column));
            learnt.roles.features.push_back(position);
        }
        if (learnt.schema.columns.empty()) {
            throw InputError(
                fmt::format("{}: no column is left to learn from{}", table_.source,
                            learnt.notes.empty() ? "" : "\n  (" + learnt.notes[0] + ")"));
        }
        return learnt;
    }

private:
    void profile_again(const LabelEncoder& encoder) {
        profile_ = profile_table(table_, roles_, as_words_, &encoder, workers_);
    }

    bool mark_mixed_columns() {
        bool any = false;
        for (std::size_t i = 0; i < as_words_.size(); ++i) {
            if (profile_.columns[i].numbers.count == 0 || holds_numbers(profile_.columns[i]))
                continue;
            as_words_[i] = 1;
            any = true;
        }
        return any;
    }

    const Table& table_;
    const Workers& workers_;
    ColumnRoles roles_;
    std::vector<std::uint8_t> asked_for_;
    std::vector<std::uint8_t> as_words_;
    Profile profile_;
    Classes classes_;
};

}  // namespace

LearntSchema learn_table_schema(const Table& table, const DataOptions& options, const Needs& needs,
                                const Workers& workers) {
    return SchemaLearner(table, options, needs.fewest_classes, workers).finish(needs.scale);
}

}  // namespace rosenblatt
