#include "encode/table_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "encode/profile.hpp"
#include "encode/quantities.hpp"
#include "encode/words.hpp"
#include "io/dates.hpp"
#include "io/numbers.hpp"
#include "support/memory_limit.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// What one thread has met on its way.
struct Oddities {
    std::vector<std::size_t> missing;
    std::vector<std::size_t> unseen;
    TextMap unknown_labels = {};
};

/// One thread's room for the words of a cell.
struct WordFinder {
    WordSplitter splitter;
    std::vector<std::size_t> words;
};

std::string what_it_holds(const Column& column) {
    if (column.kind == ColumnKind::date) return "a date";
    if (column.unit == unit_of_times) return "a time of day or a number of hours";
    return column.unit.empty() ? "a number" : "a number in " + in_quotes(column.unit);
}

class CellEncoder {
public:
    CellEncoder(TableSchema schema, ColumnRoles roles, RowEncoding encoding, unsigned threads)
        : columns_(std::move(schema.columns)),
          roles_(std::move(roles)),
          encoding_(std::move(encoding)) {
        for (const Column& column : columns_) {
            plans_.push_back({column.kind, roles_.features[plans_.size()], features_, column.center,
                              column.scale});
            features_ += column.features();
        }
        parallel_for(
            columns_.size(), threads_for(features_, 1U << 14U, threads),
            [&](std::size_t i, unsigned /*worker*/) { index_names(plans_[i], columns_[i]); });
        for (const Plan& plan : plans_) {
            if (plan.categories && plan.categories->spellings().is_large()) large_.push_back(&plan);
        }
    }

    Dataset encode(const Table& table, const Workers& workers) {
        table_ = &table;
        workers_ = &workers;
        for (std::size_t i = 0; i < plans_.size(); ++i) {
            Plan& plan = plans_[i];
            if (plan.kind != ColumnKind::number) table.spell_out(roles_.features[i]);
            if (plan.kind == ColumnKind::date && !plan.day_first) plan.day_first = date_order(i);
        }
        if (roles_.label) table.spell_out(*roles_.label);
        dataset_.format = table.format;
        dataset_.notes = table.notes;
        if (encoding_.labels) dataset_.labels = large_vector<Label>(table.rows);
        if (roles_.weight) dataset_.weights = large_vector<double>(table.rows);
        with_value_type(encoding_.precision, [&]<class T>(T /*type*/) {
            features_ <= 4 * columns_.size() ? encode_dense<T>() : encode_sparse<T>();
        });
        left_out_.leave_out(dataset_);
        return std::exchange(dataset_, {});
    }

private:
    struct Plan {
        ColumnKind kind;
        std::size_t position;
        std::size_t first_feature;
        double center;
        double scale;
        std::optional<bool> day_first = {};
        std::unique_ptr<Vocabulary> categories = {};
        std::unique_ptr<TextMap> words = {};
    };

    static void index_names(Plan& plan, Column& column) {
        const std::vector<std::string> names = std::exchange(column.categories, {});
        if (column.kind == ColumnKind::category)
            plan.categories = std::make_unique<Vocabulary>(names);
        if (column.kind != ColumnKind::text) return;
        plan.words = std::make_unique<TextMap>();
        for (const std::string& word : names) plan.words->emplace(word, plan.words->size());
    }

    /// A new file may have been saved in another country, so its own dates speak first.
    [[nodiscard]] std::optional<bool> date_order(std::size_t i) const {
        if (encoding_.training) return columns_[i].day_first;
        if (encoding_.day_first) return encoding_.day_first;
        DateOrderVotes votes;
        for (std::size_t block = 0; block < table_->blocks() && !votes.is_day_first(); ++block) {
            table_->read_block(block, [&](std::size_t /*row*/, std::span<const Cell> cells) {
                votes.add(read_date(cells[roles_.features[i]].text));
            });
        }
        return votes.is_day_first() ? votes.is_day_first() : columns_[i].day_first;
    }

    template <class T>
    void encode_dense() {
        const auto values = dataset_.allocate<T>(table_->rows * features_);
        encode_rows<T>([&](std::size_t row) {
            return [own = &values[row * features_]](std::size_t feature, T value) {
                own[feature] = value;
            };
        });
        dataset_.rows = Dense<T>{values, table_->rows, features_};
    }

    template <class T>
    void encode_sparse() {
        struct alignas(cache_line) Block {
            std::vector<T> values;
            std::vector<std::uint32_t> features;
        };
        std::vector<Block> blocks(table_->blocks());
        std::vector<std::size_t> ends(table_->rows + 1);
        encode_rows<T>([&](std::size_t row) {
            return [&block = blocks[row / Table::block_rows], &size = ends[row + 1]](
                       std::size_t feature, T value) {
                block.values.push_back(value);
                block.features.push_back(static_cast<std::uint32_t>(feature));
                ++size;
            };
        });
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        with_index_type(std::max(ends.back(), features_), [&]<class Index>(Index /*type*/) {
            const auto values = dataset_.allocate<T>(ends.back());
            const auto indices = dataset_.allocate<Index>(ends.back());
            const auto offsets = dataset_.allocate<Index>(ends.size());
            const auto as_index = [](std::size_t number) { return static_cast<Index>(number); };
            std::transform(ends.begin(), ends.end(), offsets.begin(), as_index);
            for (std::size_t i = 0; i < blocks.size(); ++i) {
                if (i % 256 == 255) release_freed_memory();
                const Block block = std::move(blocks[i]);
                const std::size_t start = ends[i * Table::block_rows];
                std::copy(block.values.begin(), block.values.end(), values.data() + start);
                std::transform(block.features.begin(), block.features.end(), indices.data() + start,
                               as_index);
            }
            dataset_.rows = Csr<T, Index>{values, indices, offsets, table_->rows, features_};
        });
    }

    /// Calls writer_of(row) for each row that is used, and the result with each feature and value.
    template <class T, class WriterOf>
    void encode_rows(WriterOf writer_of) {
        const unsigned threads = workers_->threads_for_bytes(table_->bytes);
        const std::vector<std::size_t> zeros(columns_.size());
        if (met_.size() < threads) met_.resize(threads, {zeros, zeros});
        workers_->run(
            "encoding", table_->blocks(), threads, [&](std::size_t block, unsigned worker) {
                Oddities& met = met_[worker];
                WordFinder finder;
                table_->read_block(block, [&](std::size_t row, std::span<const Cell> cells) {
                    if (encode_label(row, cells, met))
                        encode_cells<T>(row, cells, met, finder, writer_of(row));
                });
            });
        report();
    }

    /// Calls put(feature, value), in rising order of feature.
    template <class T, class Put>
    void encode_cells(std::size_t row, std::span<const Cell> cells, Oddities& met,
                      WordFinder& finder, Put put) const {
        for (const Plan* plan : large_)
            plan->categories->spellings().expect(cells[plan->position].text);
        for (const Plan& plan : plans_) {
            const Cell& cell = cells[plan.position];
            const auto put_number = [&](double number) {
                const double value = (number - plan.center) / plan.scale;
                if (!fits_in<T>(value)) reject_size(row, plan, number);
                put(plan.first_feature, static_cast<T>(value));
            };
            if (plan.kind == ColumnKind::number && cell.is_number()) [[likely]] {
                put_number(cell.number);
                continue;
            }
            const auto i = static_cast<std::size_t>(&plan - plans_.data());
            if (plan.categories) {
                if (const auto found = find_category(row, i, cell, met))
                    put(plan.first_feature + *found, 1);
            } else if (plan.words) {
                find_words(row, plan, cell, finder);
                const auto share =
                    static_cast<T>(1 / std::sqrt(static_cast<double>(finder.words.size())));
                for (const std::size_t word : finder.words) put(plan.first_feature + word, share);
            } else {
                put_number(other_number(row, i, cells, met));
            }
        }
    }

    /// The cell's distinct words that the schema knows.
    void find_words(std::size_t row, const Plan& plan, const Cell& cell, WordFinder& finder) const {
        auto& [splitter, words] = finder;
        words.clear();
        if (is_missing(cell.text)) return;
        table_->require_utf8(row, plan.position, cell.text);
        const TextMap& known = *plan.words;
        for (const std::string_view word : splitter.split(cell.text)) {
            if (const std::size_t* found = known.find(word)) words.push_back(*found);
        }
        std::sort(words.begin(), words.end());
        words.erase(std::unique(words.begin(), words.end()), words.end());
    }

    /// Returns whether the row is used.
    bool encode_label(std::size_t row, std::span<const Cell> cells, Oddities& met) {
        if (roles_.weight) {
            dataset_.weights[row] = weight_in(*table_, roles_, row, cells);
            if (dataset_.weights[row] == 0) return false;
        }
        if (!encoding_.labels) return true;
        const std::string_view text = cells[roles_.label.value()].text;
        const Label label = dataset_.labels[row] = encoding_.labels->encode(text);
        if (label == encoding_.labels->unknown()) {
            table_->require_utf8(row, roles_.label.value(), text);
            tally(met.unknown_labels, text);
        }
        return label >= 0;
    }

    std::optional<std::size_t> find_category(std::size_t row, std::size_t i, const Cell& cell,
                                             Oddities& met) const {
        if (is_missing(cell.text)) {
            ++met.missing[i];
            return std::nullopt;
        }
        const auto found = plans_[i].categories->find(cell.text);
        if (!found) {
            table_->require_utf8(row, roles_.features[i], cell.text);
            ++met.unseen[i];
        }
        return found;
    }

    /// A date, a number with its unit, or what stands in for a missing value. Anything else is an
    /// error.
    double other_number(std::size_t row, std::size_t i, std::span<const Cell> cells,
                        Oddities& met) const {
        const Plan& plan = plans_[i];
        const Cell& cell = cells[plan.position];
        const Column& column = columns_[i];
        if (column.fill && is_missing_number(cell.text)) {
            ++met.missing[i];
            return *column.fill;
        }
        const std::optional<double> number =
            plan.kind == ColumnKind::date
                ? read_date(cell.text).in_order(plan.day_first)
                : number_with_unit(cell.text, column.unit, table_->mark_of(plan.position));
        if (!number) reject_cell(row, i, cells);
        return *number;
    }

    [[nodiscard]] std::ptrdiff_t words_among_numbers(std::span<const Cell> cells) const {
        return std::ranges::count_if(plans_, [&](const Plan& plan) {
            const Cell& cell = cells[plan.position];
            return plan.kind == ColumnKind::number && !cell.is_number() &&
                   !is_missing_number(cell.text) && !is_digit(cell.text[0]);
        });
    }

    [[noreturn]] void reject_cell(std::size_t row, std::size_t i,
                                  std::span<const Cell> cells) const {
        const Plan& plan = plans_[i];
        const std::string_view text = cells[plan.position].text;
        table_->require_utf8(row, plan.position, text);
        const auto error = [&](const std::string& cause, Advice advice = {}) {
            return InputError(table_->locate(row, plan.position) + ": " + cause, std::move(advice));
        };
        const std::string name = table_->has_header ? table_->names[plan.position] : "";
        if (table_->has_header && text == name) {
            throw error(
                "the header comes again here\n  (if files were joined, keep only the first "
                "header)");
        }
        const bool is_date = plan.kind == ColumnKind::date;
        if (is_date && read_date(text).is_date()) {
            throw error(
                in_quotes(text) + (plan.day_first ? " has its day and month the other way round"
                                                  : " could have the day or the month first"),
                {Remedy::date_order});
        }
        if (!is_date && is_ambiguous_number(text)) {
            throw error(fmt::format("the mark in {} could come before decimals or before thousands",
                                    in_quotes(text)),
                        {Remedy::decimal_mark});
        }
        const std::string cause =
            fmt::format("expected {}, found {}", what_it_holds(columns_[i]), in_quotes(text));
        if (table_->first_row + row == 0 && words_among_numbers(cells) > 1)
            throw error(cause + "\n  (if this row gives the columns' units, delete it)");
        throw error(cause,
                    {encoding_.training ? Remedy::categorical : Remedy::none, plan.position, name});
    }

    [[noreturn]] void reject_size(std::size_t row, const Plan& plan, double number) const {
        throw InputError(fmt::format("{}: {} is too large for the model's arithmetic",
                                     table_->locate(row, plan.position), number));
    }

    void report() {
        const auto note_on = [&](auto counts, std::string_view what, std::string_view plural,
                                 std::string_view outcome) {
            std::size_t total = 0;
            std::vector<std::string> names;
            for (std::size_t i = 0; i < columns_.size(); ++i) {
                const std::size_t before = total;
                for (Oddities& part : met_) total += (part.*counts)[i];
                if (total > before) names.push_back(columns_[i].name);
            }
            return total == 0 ? ""
                              : fmt::format("{} in {}: {}", counted(total, what, plural),
                                            some_of(names, 4), outcome);
        };
        const std::string missing = note_on(&Oddities::missing, "missing value", "",
                                            "taken as the training mean, or as no category");
        const std::string unseen = note_on(&Oddities::unseen, "unseen category",
                                           "unseen categories", "taken as no category");
        if (!missing.empty()) dataset_.notes.push_back(missing);
        if (!unseen.empty()) dataset_.note_unseen(unseen);
        for (Oddities& part : met_) {
            for (const auto& [text, count] : std::exchange(part.unknown_labels, {}))
                tally(dataset_.unknown_labels, text, count);
        }
    }

    std::vector<Column> columns_;
    ColumnRoles roles_;
    RowEncoding encoding_;
    std::vector<Plan> plans_;
    /// Those with very many categories.
    std::vector<const Plan*> large_;
    std::size_t features_ = 0;
    std::vector<Oddities> met_;
    LeftOut left_out_;

    /// These are for the piece at hand.
    const Table* table_ = nullptr;
    const Workers* workers_ = nullptr;
    Dataset dataset_;
};

}  // namespace

TableEncoder table_encoder(TableSchema schema, ColumnRoles roles, RowEncoding encoding,
                           const Workers& workers) {
    return std::bind_front(
        &CellEncoder::encode,
        std::make_shared<CellEncoder>(std::move(schema), std::move(roles), std::move(encoding),
                                      workers.requested_threads));
}

}  // namespace rosenblatt
