#include "encode/encode.hpp"

#include <fmt/core.h>

#include "encode/indexed.hpp"
#include "encode/table_rows.hpp"
#include "encode/table_schema.hpp"
#include "io/source.hpp"

namespace rosenblatt {
namespace {

/// The labels and the values of a LIBSVM or IDX file.
class IndexedFile {
public:
    IndexedFile(Source& source, bool needs_labels) : libsvm_(std::get_if<LibsvmData>(&source)) {
        if (libsvm_ != nullptr) {
            name_ = libsvm_->file.name;
            labels_ = libsvm_->labels;
            return;
        }
        const IdxData& idx = std::get<IdxData>(source);
        idx_ = &idx.values;
        name_ = idx.labels ? idx.labels->name() : idx.values.name();
        if (!needs_labels) return;
        if (!idx.labels) {
            throw OptionError(fmt::format(
                "{} is an IDX file, whose labels are in another\n  (give that with --labels, or "
                "for --test with --test-labels)",
                name_));
        }
        for (std::size_t row = 0; row < idx.labels->rows(); ++row) {
            double label = 0;
            idx.labels->read_row(row, {&label, 1});
            auto [spelling, is_new] = spellings_.try_emplace(label);
            if (is_new) spelling->second = fmt::format("{}", label);
            labels_.emplace_back(spelling->second);
        }
    }

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::span<const std::string_view> labels() const { return labels_; }

    template <class Use>
    auto with_values(Use use) {
        return libsvm_ != nullptr ? use(*libsvm_) : use(*idx_);
    }

private:
    LibsvmData* libsvm_;
    const IdxArray* idx_ = nullptr;
    std::string name_;
    std::unordered_map<double, std::string> spellings_;
    std::vector<std::string_view> labels_;
};

/// Encoding uses LIBSVM data up.
LibsvmData copy_of(const LibsvmData& data) {
    LibsvmData copy = {data.file, {}, data.labels};
    for (const auto& piece : data.pieces) {
        copy.pieces.push_back({piece.indices.copy(), piece.values.copy(), piece.ends,
                               piece.first_row, piece.largest_index});
    }
    return copy;
}

const IdxArray& copy_of(const IdxArray& data) { return data; }

TrainingData learn_table(const Table& table, const DataOptions& options, const Needs& needs,
                         const Workers& workers) {
    LearntSchema learnt = learn_table_schema(table, options, needs, workers);
    const LabelEncoder labels(learnt.classes);
    Dataset dataset =
        encode_table(table, learnt.schema, learnt.roles, {needs.precision, &labels, true}, workers);
    dataset.notes.insert(dataset.notes.end(), learnt.notes.begin(), learnt.notes.end());
    TrainingData data = {learnt.schema, learnt.classes, std::move(dataset)};
    if (!needs.folds) return data;
    data.encode_fold = [&table, whole = std::move(learnt), labels, needs](
                           RowChoice chosen, Schema& schema, const Workers& own) {
        const LearntSchema part = relearn_table_schema(table, whole, chosen, needs.scale, own);
        schema = part.schema;
        return encode_table(table, part.schema, part.roles, {needs.precision, &labels, true}, own);
    };
    return data;
}

/// A model of a plain matrix takes a table's columns in their order.
TableSchema as_table_schema(const IndexedSchema& schema) {
    TableSchema table;
    table.width = schema.columns();
    for (std::size_t i = 0; i < schema.indices.size(); ++i) {
        table.columns.push_back({.name = std::to_string(schema.indices[i]),
                                 .position = schema.column_of(i),
                                 .scale = schema.divisors[i] != 0 ? schema.divisors[i] : 1});
    }
    return table;
}

}  // namespace

TrainingData encode_training_data(Source& source, const DataOptions& options, const Needs& needs,
                                  const Workers& workers) {
    if (const auto* table = std::get_if<std::unique_ptr<Table>>(&source)) {
        return learn_table(**table, options, needs, workers);
    }
    IndexedFile indexed(source, true);
    if (!options.label.empty() || !options.weight.empty() || !options.categorical.empty() ||
        !options.text.empty()) {
        throw OptionError(
            "--label, --weight, --categorical and --text are for tables, not for LIBSVM or IDX "
            "files");
    }
    TextMap counts;
    for (const std::string_view label : indexed.labels()) tally(counts, label);
    TrainingData data = {
        {}, choose_classes(counts, options, needs.fewest_classes, indexed.name()), {}};
    encode_labels(indexed.labels(), LabelEncoder(data.classes), data.dataset);
    indexed.with_values([&](auto& values) {
        const auto encode = [&values, options, needs](RowChoice chosen, Schema& schema,
                                                      const Workers& own, Dataset& dataset) {
            Dataset training = dataset;
            if (!chosen.empty()) training.weights = dataset.weights_of(chosen);
            const auto& learnt = schema.emplace<IndexedSchema>(
                learn_indexed_schema(values, training, options, needs.scale, own));
            if (!needs.folds) return encode_indexed(values, learnt, needs.precision, own, dataset);
            auto spare = copy_of(values);
            encode_indexed(spare, learnt, needs.precision, own, dataset);
        };
        if (needs.folds) {
            data.encode_fold = [encode, labelled = data.dataset](RowChoice chosen, Schema& schema,
                                                                 const Workers& own) {
                Dataset dataset = labelled;
                encode(chosen, schema, own, dataset);
                return dataset;
            };
        }
        encode({}, data.schema, workers, data.dataset);
    });
    return data;
}

Source open_new_data(const DataFile& file, const Schema& schema, const Workers& workers) {
    const auto* table = std::get_if<TableSchema>(&schema);
    return open_source(file, table != nullptr ? hints_from(*table) : CsvHints(), workers);
}

std::vector<std::vector<std::string>> keep_columns(const Source& source,
                                                   const std::vector<std::string>& given) {
    if (given.empty()) return {};
    const auto* held = std::get_if<std::unique_ptr<Table>>(&source);
    if (held == nullptr) throw OptionError("--keep is for tables, not for LIBSVM or IDX files");
    const Table& table = **held;
    const std::vector<std::size_t> columns = find_columns(table, given);
    std::vector<std::vector<std::string>> kept;
    kept.reserve(columns.size());
    for (const std::size_t column : columns) kept.push_back({table.names[column]});
    for (std::size_t block = 0; block < table.blocks(); ++block) {
        table.read_block(block, [&](std::size_t /*row*/, std::span<const Cell> cells) {
            for (std::size_t i = 0; i < columns.size(); ++i)
                kept[i].emplace_back(cells[columns[i]].text);
        });
    }
    return kept;
}

Dataset encode_new_data(Source& source, const DataOptions& options, const Schema& schema,
                        const Classes* classes, Precision precision, const Workers& workers) {
    std::optional<LabelEncoder> labels;
    if (classes != nullptr) labels.emplace(*classes, options.classes);
    const auto* table_schema = std::get_if<TableSchema>(&schema);

    if (const auto* table = std::get_if<std::unique_ptr<Table>>(&source)) {
        const TableSchema wanted = table_schema != nullptr
                                       ? *table_schema
                                       : as_table_schema(std::get<IndexedSchema>(schema));
        return encode_table(
            **table, wanted, match_roles(**table, wanted, options, labels.has_value()),
            {precision, labels ? &*labels : nullptr, false, options.day_first}, workers);
    }
    IndexedFile indexed(source, labels.has_value());
    if (table_schema != nullptr) {
        throw InputError(
            fmt::format("{} is a LIBSVM or IDX file, but the model is for tables", indexed.name()));
    }
    Dataset dataset;
    if (labels) encode_labels(indexed.labels(), *labels, dataset);
    indexed.with_values([&](auto& values) {
        encode_indexed(values, std::get<IndexedSchema>(schema), precision, workers, dataset);
    });
    return dataset;
}

}  // namespace rosenblatt
