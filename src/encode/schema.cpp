#include "rosenblatt/schema.hpp"

#include <numeric>

#include "rosenblatt/error.hpp"

namespace rosenblatt {

Schema plain_schema(std::size_t features, const std::vector<std::string>& names) {
    if (names.empty()) {
        IndexedSchema schema = {std::vector<std::uint32_t>(features),
                                std::vector<double>(features, 1), features};
        std::iota(schema.indices.begin(), schema.indices.end(), 1U);
        return schema;
    }
    if (names.size() != features) throw InputError("a schema needs one name for each feature");
    TableSchema schema = {.columns = {}, .named = true, .width = features};
    for (const std::string& name : names) schema.columns.push_back({name, schema.columns.size()});
    return schema;
}

std::size_t feature_count(const Schema& schema) {
    if (const auto* indexed = std::get_if<IndexedSchema>(&schema)) return indexed->indices.size();
    std::size_t count = 0;
    for (const Column& column : std::get<TableSchema>(schema).columns) count += column.features();
    return count;
}

std::vector<std::string> feature_names(const Schema& schema) {
    std::vector<std::string> names;
    if (const auto* indexed = std::get_if<IndexedSchema>(&schema)) {
        for (const std::uint32_t index : indexed->indices) names.push_back(std::to_string(index));
        return names;
    }
    for (const Column& column : std::get<TableSchema>(schema).columns) {
        if (column.is_numeric()) names.push_back(column.name);
        for (const std::string& category : column.categories)
            names.push_back(column.name + "=" + category);
    }
    return names;
}

}  // namespace rosenblatt
