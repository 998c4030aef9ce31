#include "encode/encode.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "encode/indexed.hpp"
#include "encode/magnitudes.hpp"
#include "encode/table_rows.hpp"
#include "encode/table_schema.hpp"
#include "io/numbers.hpp"
#include "io/packed_table.hpp"

namespace rosenblatt {
namespace {

/// The labels of a LIBSVM or IDX file, as text.
class IndexedLabels {
public:
    explicit IndexedLabels(const Source& source) {
        if (const auto* libsvm = std::get_if<LibsvmData>(&source)) {
            name_ = libsvm->file.name;
            labels_ = libsvm->labels;
            return;
        }
        const IdxData& idx = std::get<IdxData>(source);
        name_ = idx.labels ? idx.labels->name() : idx.values.name();
        if (!idx.labels) {
            throw OptionError(fmt::format("{} is an IDX file, whose labels are in another", name_),
                              {Remedy::labels_file});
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

private:
    std::string name_;
    std::unordered_map<double, std::string> spellings_;
    std::vector<std::string_view> labels_;
};

/// Encoding uses LIBSVM data up.
Source copy_of_indexed(const Source& source) {
    const auto* data = std::get_if<LibsvmData>(&source);
    if (data == nullptr) return std::get<IdxData>(source);
    LibsvmData copy = {data->file, data->bytes, {}, data->labels};
    for (const auto& piece : data->pieces) {
        copy.pieces.push_back({piece.indices.copy(), piece.values.copy(), piece.ends,
                               piece.first_row, piece.largest_index});
    }
    return copy;
}

Encoding learn_table(const TableOutline& top, ColumnRoles roles, const Pieces& pieces,
                     const DataOptions& options, const Needs& needs, const Workers& workers) {
    const Tables tables = [&](const auto& visit) {
        pieces([&](Source& piece) { return visit(*table_in(piece)); });
    };
    const auto learnt = std::make_shared<LearntSchema>(
        learn_table_schema(top, std::move(roles), tables, options, needs, workers));
    const RowEncoding rows = {needs.precision, LabelEncoder(learnt->classes), true};
    const auto encode = [notes = learnt->notes,
                         cells = table_encoder(learnt->schema, learnt->roles, rows, workers)](
                            Source& piece, const Workers& own) {
        Dataset dataset = cells(*table_in(piece), own);
        dataset.notes.insert(dataset.notes.end(), notes.begin(), notes.end());
        return dataset;
    };
    if (!needs.folds) return {std::move(learnt->schema), std::move(learnt->classes), encode};
    const auto fold_encoder = [=](const Source& source) -> FoldEncoder {
        return [=, table = table_in(source)](RowChoice chosen, Schema& schema, const Workers& own) {
            const LearntSchema part =
                relearn_table_schema(*table, *learnt, chosen, needs.scale, own);
            schema = part.schema;
            return table_encoder(part.schema, part.roles, rows, own)(*table, own);
        };
    };
    return {learnt->schema, learnt->classes, encode, fold_encoder};
}

Encoder encoder_for(IndexedSchema schema, Precision precision, std::optional<LabelEncoder> labels) {
    return [values = indexed_encoder(std::move(schema), precision), labels = std::move(labels),
            left_out = LeftOut()](Source& piece, const Workers& workers) mutable {
        Dataset dataset =
            labels ? encode_labels(IndexedLabels(piece).labels(), *labels, left_out) : Dataset();
        values(piece, workers, dataset);
        return dataset;
    };
}

/// A dataset that only says which rows to use.
template <class IsUsed>
Dataset rows_where(const IndexedLabels& file, IsUsed is_used) {
    Dataset dataset;
    for (const std::string_view label : file.labels())
        dataset.weights.push_back(is_used(dataset.weights.size(), label) ? 1 : 0);
    return dataset;
}

Encoding learn_indexed(const Pieces& pieces, const DataOptions& options, const Needs& needs,
                       const Workers& workers) {
    if (!options.label.empty() || !options.weight.empty() || !options.categorical.empty() ||
        !options.text.empty()) {
        throw OptionError(
            "a LIBSVM or IDX file has no columns to name as the label, weights, categories or "
            "text");
    }
    TextMap counts;
    std::string name;
    const auto measure = [&](auto is_used) {
        Magnitudes magnitudes;
        pieces([&](Source& piece) {
            const IndexedLabels file(piece);
            name = file.name();
            magnitudes.add(piece, rows_where(file, is_used), workers);
            require_few_labels(counts, name);
            return true;
        });
        return magnitudes;
    };
    Magnitudes magnitudes = measure([&](std::size_t /*row*/, std::string_view label) {
        tally(counts, label);
        return !is_missing(label);
    });
    Classes classes = choose_classes(counts, options, needs.fewest_classes, name);
    const LabelEncoder labels(classes);
    // Which rows count is known only after a pass.
    if (!labels.takes_all_filled(counts))
        magnitudes = measure(
            [&](std::size_t /*row*/, std::string_view label) { return labels.encode(label) >= 0; });
    const IndexedSchema learnt = magnitudes.schema(options, needs.scale);

    const auto fold_encoder = [=](const Source& source) -> FoldEncoder {
        return [=, whole = std::make_shared<Source>(copy_of_indexed(source))](
                   RowChoice chosen, Schema& schema, const Workers& own) {
            const auto is_used = [&](std::size_t row, std::string_view label) {
                return is_chosen(chosen, row) && labels.encode(label) >= 0;
            };
            Magnitudes part;
            part.add(*whole, rows_where(IndexedLabels(*whole), is_used), own);
            const auto& relearnt = schema.emplace<IndexedSchema>(part.schema(options, needs.scale));
            Source spare = copy_of_indexed(*whole);
            return encoder_for(relearnt, needs.precision, labels)(spare, own);
        };
    };
    return {learnt, std::move(classes), encoder_for(learnt, needs.precision, labels), fold_encoder};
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

/// The file's first piece shows how its columns match the model's.
Encoder encoder_for(const Source& first, const ModelInputs& model, const DataOptions& options,
                    Beside beside, const Workers& workers) {
    std::optional<LabelEncoder> labels;
    if (beside != Beside::nothing) labels.emplace(model.classes, options.classes);
    const auto* schema = std::get_if<TableSchema>(&model.schema);
    const Table* table = table_in(first);
    if (table == nullptr) {
        if (schema == nullptr)
            return encoder_for(std::get<IndexedSchema>(model.schema), model.precision,
                               std::move(labels));
        const auto* libsvm = std::get_if<LibsvmData>(&first);
        throw InputError(fmt::format(
            "{} is a LIBSVM or IDX file, but the model is for tables",
            libsvm != nullptr ? libsvm->file.name : std::get<IdxData>(first).values.name()));
    }
    TableSchema wanted =
        schema != nullptr ? *schema : as_table_schema(std::get<IndexedSchema>(model.schema));
    ColumnRoles roles = match_roles(*table, wanted, options, labels.has_value());
    const std::string& weight = options.weight.empty() ? wanted.weight_name : options.weight;
    if (beside == Beside::labels_and_weights && !weight.empty())
        roles.weight = find_columns(*table, {weight})[0];
    return [cells = table_encoder(std::move(wanted), std::move(roles),
                                  {model.precision, std::move(labels), false, options.day_first},
                                  workers)](Source& piece, const Workers& own) {
        return cells(*table_in(piece), own);
    };
}

/// Where to keep a table's cells between its readings, or null if that isn't worth their memory.
std::shared_ptr<MemoryShelf> shelf_for(const Table& table, const ColumnRoles& roles,
                                       const Workers& workers) {
    // Each thread holds a block of its own as well.
    if (!table.is_text() ||
        table.blocks() < std::size_t{8} * workers.threads_for_bytes(table.bytes))
        return nullptr;
    // The encoded rows, which take the cells' place, have at least four bytes for each column used.
    return std::make_shared<MemoryShelf>(table, 5 * (roles.features.size() + 1));
}

}  // namespace

Encoding learn_encoding(const Pieces& pieces, const DataOptions& options, const Needs& needs,
                        const Workers& workers) {
    std::optional<TableOutline> top;
    pieces([&](Source& first) {
        if (const Table* table = table_in(first)) top = *table;
        return false;
    });
    return top ? learn_table(*top, choose_roles(*top, options), pieces, options, needs, workers)
               : learn_indexed(pieces, options, needs, workers);
}

TrainingData encode_training_data(Source& source, const DataOptions& options, const Needs& needs,
                                  const Workers& workers) {
    const Table* table = table_in(source);
    ColumnRoles roles = table != nullptr ? choose_roles(*table, options) : ColumnRoles();
    const auto shelf = table != nullptr ? shelf_for(*table, roles, workers) : nullptr;
    Source packed = shelf ? std::make_unique<PackedTable>(*table, shelf) : nullptr;
    Source& read = shelf ? packed : source;
    const Pieces whole = [&](const PieceVisitor& visit) { visit(read); };
    Encoding learnt = table != nullptr
                          ? learn_table(*table, std::move(roles), whole, options, needs, workers)
                          : learn_indexed(whole, options, needs, workers);
    FoldEncoder encode_fold = needs.folds ? learnt.fold_encoder(source) : nullptr;
    if (shelf) shelf->start_emptying();
    Dataset dataset = learnt.encode(read, workers);
    return {std::move(learnt.schema), std::move(learnt.classes), std::move(dataset),
            std::move(encode_fold)};
}

CsvHints hints_from(const Schema& schema) {
    const auto* table = std::get_if<TableSchema>(&schema);
    return table != nullptr ? hints_from(*table) : CsvHints();
}

Encoder new_data_encoder(const ModelInputs& model, const DataOptions& options, Beside beside) {
    return [model, options, beside, encode = Encoder()](Source& piece,
                                                        const Workers& workers) mutable {
        if (!encode) encode = encoder_for(piece, model, options, beside, workers);
        return encode(piece, workers);
    };
}

std::vector<std::vector<std::string>> keep_columns(const Source& source,
                                                   const std::vector<std::string>& given) {
    if (given.empty()) return {};
    if (table_in(source) == nullptr)
        throw OptionError("a LIBSVM or IDX file has no columns to keep");
    const Table& table = *table_in(source);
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

}  // namespace rosenblatt
