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

TrainingData learn_table(const Table& table, const DataOptions& options, const Needs& needs,
                         const Workers& workers) {
    LearntSchema learnt = learn_table_schema(table, options, needs, workers);
    const LabelEncoder labels(learnt.classes);
    Dataset dataset =
        encode_table(table, learnt.schema, learnt.roles, {needs.precision, &labels, true}, workers);
    dataset.notes.insert(dataset.notes.end(), learnt.notes.begin(), learnt.notes.end());
    return {std::move(learnt.schema), std::move(learnt.classes), std::move(dataset)};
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

TrainingData read_training_data(const DataFile& file, const DataOptions& options,
                                const Needs& needs, const Workers& workers) {
    Source source = open_source(file, {}, workers);
    if (const auto* table = std::get_if<std::unique_ptr<Table>>(&source)) {
        return learn_table(**table, options, needs, workers);
    }
    IndexedFile indexed(source, true);
    if (!options.label.empty() || !options.weight.empty() || !options.categorical.empty()) {
        throw OptionError(
            "--label, --weight and --categorical are for tables, not for LIBSVM or IDX files");
    }
    TextMap counts;
    for (const std::string_view label : indexed.labels()) tally(counts, label);
    TrainingData data = {
        {}, choose_classes(counts, options, needs.fewest_classes, indexed.name()), {}};
    encode_labels(indexed.labels(), LabelEncoder(data.classes), data.dataset);
    data.schema = indexed.with_values([&](auto& values) {
        IndexedSchema schema =
            learn_indexed_schema(values, data.dataset, options, needs.scale, workers);
        encode_indexed(values, schema, needs.precision, workers, data.dataset);
        return schema;
    });
    return data;
}

Dataset read_new_data(const DataFile& file, const DataOptions& options, const Schema& schema,
                      const Classes* classes, Precision precision, const Workers& workers) {
    std::optional<LabelEncoder> labels;
    if (classes != nullptr) labels.emplace(*classes, options.classes);
    const auto* table_schema = std::get_if<TableSchema>(&schema);
    Source source = open_source(
        file, table_schema != nullptr ? hints_from(*table_schema) : CsvHints(), workers);

    if (const auto* table = std::get_if<std::unique_ptr<Table>>(&source)) {
        const TableSchema wanted = table_schema != nullptr
                                       ? *table_schema
                                       : as_table_schema(std::get<IndexedSchema>(schema));
        return encode_table(**table, wanted,
                            match_roles(**table, wanted, options, labels.has_value()),
                            {precision, labels ? &*labels : nullptr}, workers);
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
