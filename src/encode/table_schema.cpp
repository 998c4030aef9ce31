#include "encode/table_schema.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "encode/column_kinds.hpp"
#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

Collect collect_for(ColumnKind kind) {
    return kind == ColumnKind::number ? Collect::cells
           : kind == ColumnKind::text ? Collect::words
                                      : Collect::spellings;
}

bool has_features(const Column& column) { return column.features() != 0; }

class SchemaLearner {
public:
    SchemaLearner(const TableOutline& table, ColumnRoles roles, const Tables& tables,
                  const DataOptions& options, const Needs& needs, const Workers& workers)
        : table_(table),
          tables_(tables),
          options_(options),
          needs_(needs),
          workers_(workers),
          roles_(std::move(roles)) {
        std::vector<std::optional<ColumnType>> asked(table.names.size());
        for (const std::size_t column : find_columns(table, options.categorical))
            asked[column] = {ColumnKind::category};
        for (const std::size_t column : find_columns(table, options.text))
            asked[column] = {ColumnKind::text};
        for (const std::size_t column : roles_.features) {
            types_.push_back(asked[column]);
            may_be_identifier_.push_back(!asked[column] && options.features.empty() &&
                                         roles_.features.size() > 1);
            collect_.push_back(asked[column] ? collect_for(asked[column]->kind)
                               : is_named_like_identifier(table, column) ? Collect::candidate
                                                                         : Collect::cells);
        }
    }

    LearntSchema learn() && {
        // Free text in a long table is found from a sample, so that its cells need never be held.
        constexpr std::size_t sampled_blocks = 8;
        const std::vector<Collect> first_guess = collect_;
        Profile sample =
            profile_table(tables_, {roles_, collect_, nullptr, {}, sampled_blocks}, workers_);
        for (std::size_t i = 0;
             i < types_.size() && 2 * sample.rows > sampled_blocks * Table::block_rows; ++i) {
            if (!types_[i] && type_of(sample.columns[i]).kind == ColumnKind::text)
                settle(i, {ColumnKind::text});
        }
        Profile profile = sample.is_whole && collect_ == first_guess
                              ? std::move(sample)
                              : profile_table(tables_, {roles_, collect_}, workers_);
        const std::size_t label = roles_.label.value();
        Classes classes = choose_classes(profile.labels, options_, needs_.fewest_classes,
                                         table_.source + ", " + table_.describe_column(label));

        // Which rows count, and how each column must be read, is known only after a pass.
        const LabelEncoder encoder(classes);
        const auto read_again = [&] {
            profile = profile_table(tables_, {roles_, collect_, &encoder}, workers_);
        };
        if (!encoder.takes_all_filled(profile.labels)) read_again();
        bool misread = false;
        for (std::size_t i = 0; i < types_.size(); ++i) {
            if (types_[i]) continue;
            const ColumnType type = type_of(profile.columns[i]);
            settle(i, type);
            misread |= type.kind == ColumnKind::text ||
                       (type.kind == ColumnKind::category && profile.columns[i].numbers.count > 0);
        }
        if (misread) read_again();

        LearntSchema learnt = {
            {{}, table_.has_header, table_.names.size(), label, table_.names[label]},
            std::move(classes),
            {{}, label, roles_.weight},
            {}};
        if (roles_.weight) learnt.schema.weight_name = table_.names[*roles_.weight];
        add_columns(learnt, profile);
        if (learnt.schema.columns.empty()) {
            throw InputError(
                fmt::format("{}: no column is left to learn from{}", table_.source,
                            learnt.notes.empty() ? "" : "\n  (" + learnt.notes[0] + ")"));
        }
        return learnt;
    }

private:
    void settle(std::size_t i, const ColumnType& type) {
        types_[i] = type;
        if (type.kind != ColumnKind::number) collect_[i] = collect_for(type.kind);
    }

    void add_columns(LearntSchema& learnt, Profile& profile) const {
        std::vector<Column> columns(types_.size());
        std::vector<std::optional<std::string>> faults(types_.size());
        // A thread may need tens of megabytes to sort a column's names.
        const unsigned threads = std::min(4U, workers_.threads_for_bytes(profile.bytes));
        parallel_for(columns.size(), threads, [&](std::size_t i, unsigned /*worker*/) {
            const std::size_t position = roles_.features[i];
            const auto& [kind, unit] = types_[i].value();
            Column& column = columns[i] = {
                .name = table_.names[position], .position = position, .kind = kind, .unit = unit};
            ColumnProfile found = std::move(profile.columns[i]);
            faults[i] = why_useless(column.kind, found, may_be_identifier_[i]);
            if (faults[i]) return;
            if (column.kind == ColumnKind::date) column.day_first = options_.day_first;
            describe(column, found, profile.rows, needs_.scale);
            if (!has_features(column)) faults[i] = "no word comes twice";
        });
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (const auto& fault = faults[i]) {
                learnt.notes.push_back(fmt::format(
                    "left out {}: {}", table_.describe_column(columns[i].position), *fault));
                continue;
            }
            if (!columns[i].unit.empty()) {
                learnt.notes.push_back(fmt::format("{} is read as numbers, in {}",
                                                   table_.describe_column(columns[i].position),
                                                   in_quotes(columns[i].unit)));
            }
            learnt.roles.features.push_back(columns[i].position);
            learnt.schema.columns.push_back(std::move(columns[i]));
        }
    }

    const TableOutline& table_;
    const Tables& tables_;
    const DataOptions& options_;
    const Needs& needs_;
    const Workers& workers_;
    ColumnRoles roles_;
    /// These have an entry for each of the roles' features.
    std::vector<std::optional<ColumnType>> types_;
    std::vector<Collect> collect_;
    std::vector<bool> may_be_identifier_;
};

}  // namespace

LearntSchema learn_table_schema(const TableOutline& top, ColumnRoles roles, const Tables& tables,
                                const DataOptions& options, const Needs& needs,
                                const Workers& workers) {
    return SchemaLearner(top, std::move(roles), tables, options, needs, workers).learn();
}

LearntSchema relearn_table_schema(const Table& table, const LearntSchema& whole, RowChoice chosen,
                                  Scale scale, const Workers& workers) {
    std::vector<Collect> collect;
    for (const Column& column : whole.schema.columns) collect.push_back(collect_for(column.kind));
    const LabelEncoder encoder(whole.classes);
    const Profile profile = profile_table([&](const auto& visit) { visit(table); },
                                          {whole.roles, collect, &encoder, chosen}, workers);

    LearntSchema part = whole;
    part.schema.columns.clear();
    part.roles.features.clear();
    for (std::size_t i = 0; i < collect.size(); ++i) {
        const Column& old = whole.schema.columns[i];
        Column column = {.name = old.name,
                         .position = old.position,
                         .kind = old.kind,
                         .day_first = old.day_first,
                         .unit = old.unit};
        describe(column, profile.columns[i], profile.rows, scale);
        if (!has_features(column) || (column.is_numeric() && !column.fill)) continue;
        part.roles.features.push_back(column.position);
        part.schema.columns.push_back(std::move(column));
    }
    return part;
}

}  // namespace rosenblatt
