#include "encode/column_roles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "encode/vocabulary.hpp"
#include "io/dates.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

std::optional<std::size_t> find_optional(const TableOutline& table, const std::string& given) {
    if (given.empty()) return std::nullopt;
    return find_columns(table, {given})[0];
}

/// The columns that --features and --ignore allow, other than the label and the weight.
std::vector<std::size_t> allowed_features(const TableOutline& table, const DataOptions& options,
                                          const ColumnRoles& roles) {
    std::vector<std::size_t> columns = find_columns(table, options.features);
    if (options.features.empty()) {
        columns.resize(table.names.size());
        std::iota(columns.begin(), columns.end(), 0);
    }
    std::vector<bool> taken(table.names.size());
    for (const std::size_t column : find_columns(table, options.ignore)) taken[column] = true;
    for (const auto& column : {roles.label, roles.weight}) {
        if (column) taken[*column] = true;
    }
    std::vector<std::size_t> allowed;
    for (const std::size_t column : columns) {
        if (!taken[column]) allowed.push_back(column);
        taken[column] = true;
    }
    return allowed;
}

/// The last column that isn't set aside for something else.
std::size_t default_label(const TableOutline& table, const DataOptions& options,
                          const ColumnRoles& roles) {
    const auto free = allowed_features(table, {.ignore = options.ignore}, roles);
    if (free.empty())
        throw InputError(fmt::format("{}: no column is left for the label", table.source));
    return free.back();
}

ColumnRoles match_by_name(const TableOutline& table, const TableSchema& schema) {
    const Vocabulary names(table.names);
    // A column that differs from another only in case must not stand in for it.
    std::vector<std::optional<std::size_t>> claimed_by(table.names.size());
    std::vector<std::string> missing;
    ColumnRoles roles;
    for (const Column& column : schema.columns) {
        const auto found = names.find(column.name);
        if (found && claimed_by[*found]) {
            const Column& other = schema.columns[*claimed_by[*found]];
            missing.push_back(table.names[*found] == column.name ? other.name : column.name);
        }
        if (!found) missing.push_back(column.name);
        if (found) claimed_by[*found] = roles.features.size();
        roles.features.push_back(found.value_or(0));
    }
    if (!missing.empty()) {
        throw InputError(fmt::format("{} lacks the {} {}, which the model needs; it has {}",
                                     table.source, missing.size() == 1 ? "column" : "columns",
                                     some_of(missing), some_of(table.names, 12)));
    }
    if (schema.label_position) {
        roles.label = names.find(schema.label_name);
        if (roles.label && claimed_by[*roles.label]) roles.label.reset();
    } else if (table.names.size() == schema.columns.size() + 1) {
        const auto unclaimed = std::find(claimed_by.begin(), claimed_by.end(), std::nullopt);
        roles.label = static_cast<std::size_t>(unclaimed - claimed_by.begin());
    }
    return roles;
}

/// The table has the training file's columns, or only the model's; in each case with or without the
/// label.
ColumnRoles match_by_position(const TableOutline& table, const TableSchema& schema,
                              const DataOptions& options, bool needs_label) {
    const std::size_t width = table.names.size();
    const std::size_t unlabelled_width = schema.width - (schema.label_position ? 1 : 0);
    ColumnRoles roles = {.features = {}, .label = find_optional(table, options.label)};
    const bool has_chosen = !options.features.empty() || !options.ignore.empty();

    if (width == unlabelled_width + 1 ||
        (width == unlabelled_width && !needs_label && !roles.label)) {
        const std::size_t label_was = schema.label_position.value_or(unlabelled_width);
        if (width > unlabelled_width && !roles.label) roles.label = label_was;
        for (const Column& column : schema.columns) {
            const std::size_t nth = column.position - (column.position > label_was ? 1 : 0);
            roles.features.push_back(nth + (roles.label && nth >= *roles.label ? 1 : 0));
        }
        if (!has_chosen || schema.columns.size() != unlabelled_width) return roles;
        if (allowed_features(table, options, roles) == roles.features) return roles;
        roles.label = find_optional(table, options.label);
    }
    roles.weight = find_optional(table, options.weight);
    roles.features = allowed_features(table, options, roles);
    if (!roles.label && (needs_label || roles.features.size() == schema.columns.size() + 1) &&
        width > schema.columns.size()) {
        roles.label = default_label(table, options, roles);
        std::erase(roles.features, *roles.label);
    }
    if (roles.features.size() != schema.columns.size()) {
        throw InputError(fmt::format(
            "{} has {}, but the model expects {}, or {} with the label\n  ({}, so columns are "
            "matched by position)",
            table.source, counted(width, "column"), unlabelled_width, unlabelled_width + 1,
            table.has_header ? "the training data had no header" : "the file has no header"));
    }
    roles.weight.reset();
    return roles;
}

}  // namespace

std::vector<std::size_t> find_columns(const TableOutline& table,
                                      const std::vector<std::string>& given) {
    if (given.empty()) return {};
    const Vocabulary names(table.names);
    std::vector<std::size_t> columns;
    for (const std::string& text : given) {
        auto found = names.find(text);
        std::size_t number = 0;
        const char* end = text.data() + text.size();
        if (!found && std::from_chars(text.data(), end, number).ptr == end && number >= 1 &&
            number <= table.names.size()) {
            found = number - 1;
        }
        if (!found) {
            throw InputError(fmt::format(
                "{} has no column {}; {}", table.source, in_quotes(text),
                table.has_header
                    ? "it has " + some_of(table.names, 30) +
                          (text.empty() || !is_digit(text[0])
                               ? ""
                               : "\n  (numbers count from 1, and a list of them takes commas)")
                    : fmt::format("it has no header, so give a number from 1 to {}",
                                  table.names.size())));
        }
        columns.push_back(*found);
    }
    return columns;
}

ColumnRoles choose_roles(const TableOutline& table, const DataOptions& options) {
    ColumnRoles roles = {
        {}, find_optional(table, options.label), find_optional(table, options.weight)};
    if (!roles.label) roles.label = default_label(table, options, roles);
    const auto wanted = find_columns(table, options.features);
    if (roles.label == roles.weight || std::count(wanted.begin(), wanted.end(), roles.label) != 0) {
        throw OptionError(
            fmt::format("{} is the label, so it can't also be a feature or the weight",
                        table.describe_column(*roles.label)));
    }
    roles.features = allowed_features(table, options, roles);
    if (table.names.size() == 1) {
        throw InputError(
            fmt::format("{} has only one column, and training needs features and a label",
                        table.source),
            {Remedy::delimiter});
    }
    return roles;
}

ColumnRoles match_roles(const TableOutline& table, const TableSchema& schema,
                        const DataOptions& options, bool needs_label) {
    const bool by_name = schema.named && table.has_header;
    ColumnRoles roles = by_name ? match_by_name(table, schema)
                                : match_by_position(table, schema, options, needs_label);
    if (!needs_label) {
        roles.label.reset();
        return roles;
    }
    if (!options.label.empty()) roles.label = find_optional(table, options.label);
    if (!roles.label) {
        const std::string name =
            by_name && schema.label_position ? " " + in_quotes(schema.label_name) : "";
        throw InputError(fmt::format("{} has no label column{}", table.source, name),
                         {Remedy::label_or_predict});
    }
    return roles;
}

CsvHints hints_from(const TableSchema& schema) {
    std::vector<std::string> names;
    std::vector<std::string> categories;
    for (const Column& column : schema.columns) {
        if (schema.named) names.push_back(column.name);
        if (column.kind == ColumnKind::text) continue;
        categories.insert(categories.end(), column.categories.begin(), column.categories.end());
    }
    const auto is_header =
        [wanted = names.size(), names = Vocabulary(names),
         categories = Vocabulary(categories)](const SampleRow& row) -> std::optional<bool> {
        std::size_t named = 0;
        std::size_t named_by_word = 0;
        std::size_t values = 0;
        std::vector<bool> seen(wanted);
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            const auto name = names.find(row.cells[i]);
            const bool is_value = row.numeric[i] || read_date(row.cells[i]).is_date() ||
                                  read_time_of_day(row.cells[i]) || categories.find(row.cells[i]);
            values += is_value ? 1 : 0;
            if (!name || seen[*name]) continue;
            seen[*name] = true;
            ++named;
            named_by_word += is_value ? 0 : 1;
        }
        // Names that are numbers could be a row of data, unless there are several and all are here.
        if (named_by_word > 0 ? 2 * named >= values : wanted > 2 && named == wanted) return true;
        if (2 * values > row.cells.size()) return false;
        return std::nullopt;
    };
    return {is_header, schema.width};
}

}  // namespace rosenblatt
