#include "io/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

bool has_extension(const std::string& path, std::initializer_list<std::string_view> extensions) {
    const std::string own = std::filesystem::path(path).extension().string();
    return std::ranges::any_of(extensions,
                               [&](auto one) { return equals_ignoring_case(own, one); });
}

/// Whether the name is that of a kind of file that nothing here writes.
bool is_foreign_name(const std::string& path) {
    return has_extension(path, {".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps", ".mp4", ".docx",
                                ".xls", ".xlsx", ".ods", ".parquet"});
}

}  // namespace

bool is_table_name(const std::string& path) {
    return has_extension(path, {".csv", ".tsv", ".xls", ".xlsx", ".ods"});
}

void require_fitting_name(const std::string& path, std::string_view writing, bool may_be_table) {
    if (!is_foreign_name(path) && (may_be_table || !is_table_name(path))) return;
    throw OptionError(
        fmt::format("{}, and {} is the name of another kind of file", writing, in_quotes(path)));
}

}  // namespace rosenblatt
