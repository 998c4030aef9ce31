#include "encode/table_rows.hpp"

#include <fmt/format.h>

#include "encode/profile.hpp"
#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// What one thread has met on its way.
struct Oddities {
    std::vector<std::size_t> missing;
    std::vector<std::size_t> unseen;
    TextMap unknown_labels = {};
};

class TableEncoder {
public:
    TableEncoder(const Table& table, const TableSchema& schema, const ColumnRoles& roles,
                 const RowEncoding& encoding, const Workers& workers)
        : table_(table),
          columns_(schema.columns),
          roles_(roles),
          encoding_(encoding),
          workers_(workers) {
        for (const Column& column : columns_) {
            const bool is_number = column.kind == ColumnKind::number;
            plans_.push_back(
                {features_, column.center, column.scale,
                 is_number ? nullptr : std::make_unique<Vocabulary>(column.categories)});
            features_ += column.features();
        }
        if (encoding.labels != nullptr) dataset_.labels = large_vector<Label>(table.rows);
        if (roles.weight) dataset_.weights = large_vector<double>(table.rows);
    }

    template <class T>
    Dataset encode() && {
        const std::size_t count = columns_.size();
        if (features_ <= 4 * count) {
            const auto values = dataset_.allocate<T>(table_.rows * features_);
            encode_rows<T>([&](std::size_t row, std::size_t /*i*/, std::size_t feature, T value) {
                values[row * features_ + feature] = value;
            });
            dataset_.rows = Dense<T>{values, table_.rows, features_};
        } else {
            with_index_type(std::max(table_.rows * count, features_),
                            [&]<class Index>(Index /*type*/) { encode_sparse<T, Index>(); });
        }
        leave_out_unlabelled(dataset_);
        return std::move(dataset_);
    }

private:
    struct Plan {
        std::size_t first_feature;
        double center;
        double scale;
        std::unique_ptr<Vocabulary> categories;
    };

    /// Each row has one entry for each column, so threads know where to write.
    template <class T, class Index>
    void encode_sparse() {
        const std::size_t count = columns_.size();
        const auto values = dataset_.allocate<T>(table_.rows * count);
        const auto indices = dataset_.allocate<Index>(table_.rows * count);
        const auto offsets = dataset_.allocate<Index>(table_.rows + 1);
        for (std::size_t row = 0; row <= table_.rows; ++row)
            offsets[row] = static_cast<Index>(row * count);
        encode_rows<T>([&](std::size_t row, std::size_t i, std::size_t feature, T value) {
            values[row * count + i] = value;
            indices[row * count + i] = static_cast<Index>(feature);
        });
        dataset_.rows = Csr<T, Index>{values, indices, offsets, table_.rows, features_};
    }

    /// Calls put(row, column of the schema, feature, value) once for each cell.
    template <class T, class Put>
    void encode_rows(Put put) {
        const unsigned threads = workers_.threads_for_bytes(table_.bytes);
        const std::vector<std::size_t> zeros(columns_.size());
        std::vector<Oddities> met(threads, {zeros, zeros});
        workers_.run("encoding", table_.blocks(), threads, [&](std::size_t block, unsigned worker) {
            table_.read_block(block, [&](std::size_t row, std::span<const Cell> cells) {
                const bool used = encode_label(row, cells, met[worker]);
                for (std::size_t i = 0; i < plans_.size(); ++i) {
                    const Plan& plan = plans_[i];
                    const Cell& cell = cells[roles_.features[i]];
                    if (!used) {
                        put(row, i, plan.first_feature, 0);
                    } else if (plan.categories) {
                        const auto found = find_category(row, i, cell, met[worker]);
                        put(row, i, plan.first_feature + found.value_or(0), found ? 1 : 0);
                    } else {
                        const double number =
                            cell.is_number() ? cell.number : stand_in(row, i, cell, met[worker]);
                        const double value = (number - plan.center) / plan.scale;
                        if (!fits_in<T>(value)) reject_size(row, i, cell);
                        put(row, i, plan.first_feature, static_cast<T>(value));
                    }
                }
            });
        });
        report(met);
    }

    /// Returns whether the row is used.
    bool encode_label(std::size_t row, std::span<const Cell> cells, Oddities& met) {
        if (roles_.weight) {
            dataset_.weights[row] = weight_in(table_, roles_, row, cells);
            if (dataset_.weights[row] == 0) return false;
        }
        if (encoding_.labels == nullptr) return true;
        const std::string_view text = cells[roles_.label.value()].text;
        const Label label = dataset_.labels[row] = encoding_.labels->encode(text);
        if (label == encoding_.labels->unknown()) {
            require_utf8(row, roles_.label.value(), text);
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
            require_utf8(row, roles_.features[i], cell.text);
            ++met.unseen[i];
        }
        return found;
    }

    /// For a cell that should be a number and isn't.
    double stand_in(std::size_t row, std::size_t i, const Cell& cell, Oddities& met) const {
        const std::size_t position = roles_.features[i];
        if (const auto& fill = columns_[i].fill; fill && is_missing_number(cell.text)) {
            ++met.missing[i];
            return *fill;
        }
        require_utf8(row, position, cell.text);
        const std::string place = table_.locate(row, position);
        if (is_ambiguous_number(cell.text)) {
            throw InputError(fmt::format(
                "{}: the mark in {} could come before decimals or before thousands\n  (give the "
                "decimal mark with --decimal point or --decimal comma)",
                place, in_quotes(cell.text)));
        }
        const std::string name =
            table_.has_header ? printable(table_.names[position]) : std::to_string(position + 1);
        const bool is_plain = name.find_first_of(" ()$&;<>|*?#!\"") == std::string::npos;
        const std::string advice =
            encoding_.training
                ? fmt::format(
                      "\n  (to treat the column as categories, pass --categorical {0}{1}{0})",
                      is_plain ? "" : "'", name)
                : "";
        throw InputError(
            fmt::format("{}: expected a number, found {}{}", place, in_quotes(cell.text), advice));
    }

    void require_utf8(std::size_t row, std::size_t position, std::string_view text) const {
        if (!is_utf8(text))
            throw InputError(table_.locate(row, position) + ": " + not_utf8_message(text));
    }

    [[noreturn]] void reject_size(std::size_t row, std::size_t i, const Cell& cell) const {
        throw InputError(fmt::format("{}: {} is too large for the model's arithmetic",
                                     table_.locate(row, roles_.features[i]), in_quotes(cell.text)));
    }

    void report(const std::vector<Oddities>& met) {
        const auto note = [&](auto counts, std::string_view what, std::string_view plural,
                              std::string_view outcome) {
            std::size_t total = 0;
            std::vector<std::string> names;
            for (std::size_t i = 0; i < columns_.size(); ++i) {
                const std::size_t before = total;
                for (const Oddities& part : met) total += (part.*counts)[i];
                if (total > before) names.push_back(columns_[i].name);
            }
            if (total == 0) return;
            dataset_.notes.push_back(fmt::format("{} in {}: {}", counted(total, what, plural),
                                                 some_of(names, 4), outcome));
        };
        note(&Oddities::missing, "missing value", "",
             "taken as the training mean, or as no category");
        note(&Oddities::unseen, "unseen category", "unseen categories", "taken as no category");
        for (const Oddities& part : met) {
            for (const auto& [text, count] : part.unknown_labels)
                tally(dataset_.unknown_labels, text, count);
        }
    }

    const Table& table_;
    const std::vector<Column>& columns_;
    const ColumnRoles& roles_;
    const RowEncoding& encoding_;
    const Workers& workers_;
    std::vector<Plan> plans_;
    std::size_t features_ = 0;
    Dataset dataset_;
};

}  // namespace

Dataset encode_table(const Table& table, const TableSchema& schema, const ColumnRoles& roles,
                     const RowEncoding& encoding, const Workers& workers) {
    Dataset dataset;
    with_value_type(encoding.precision, [&]<class T>(T /*type*/) {
        dataset = TableEncoder(table, schema, roles, encoding, workers).encode<T>();
    });
    dataset.format = table.format;
    dataset.notes.insert(dataset.notes.begin(), table.notes.begin(), table.notes.end());
    return dataset;
}

}  // namespace rosenblatt
