#include "io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

std::string TableOutline::describe_column(std::size_t column) const {
    return "column " + (has_header ? in_quotes(names[column]) : std::to_string(column + 1));
}

std::string Table::locate(std::size_t row, std::size_t column) const {
    if (!is_text())
        return fmt::format("row {} (counting from 0), {}", row, describe_column(column));
    const RowLine& known = std::ranges::upper_bound(lines, row, {}, &RowLine::row)[-1];
    return fmt::format("{}, line {}, {}", source, known.line + (row - known.row),
                       describe_column(column));
}

void Table::require_utf8(std::size_t row, std::size_t column, std::string_view text) const {
    if (!is_utf8(text)) reject_encoding(locate(row, column), text);
}

void Table::name_columns(std::vector<std::string> header, std::size_t width) {
    has_header = !header.empty();
    first_is_unnamed = has_header && header[0].empty();
    names = std::move(header);
    names.resize(width);
    std::unordered_map<std::string, std::size_t> uses;
    for (std::size_t column = 0; column < width; ++column) {
        std::string& name = names[column];
        name = name.empty() ? fmt::format("x{}", column + 1) : normalised(name);
        while (++uses[name] > 1) name = fmt::format("{}_{}", name, uses[name]);
    }
}

void reject_encoding(const std::string& place, std::string_view text) {
    throw InputError(fmt::format("{}: {} is not UTF-8 text", place, in_quotes(text)),
                     {Remedy::encoding});
}

}  // namespace rosenblatt
