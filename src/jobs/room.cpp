#include "jobs/room.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "encode/column_roles.hpp"
#include "io/decompress.hpp"
#include "jobs/on_sources.hpp"
#include "support/memory_limit.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

std::size_t columns_used(const Table& table, const DataOptions& data, const Model* resumed) {
    if (resumed == nullptr) return choose_roles(table, data).features.size();
    const auto* schema = std::get_if<TableSchema>(&resumed->schema);
    return schema != nullptr ? schema->columns.size() : feature_count(resumed->schema);
}

/// The memory that a piece's rows take for each byte of its text.
double growth_of(const Source& piece, const DataOptions& data, const Options& options,
                 const Model* resumed) {
    const auto ratio = [](std::size_t memory, std::size_t text) {
        return static_cast<double>(memory) / static_cast<double>(text);
    };
    // Entries are first held as they were read, in twelve bytes.
    if (const auto* libsvm = std::get_if<LibsvmData>(&piece))
        return ratio(12 * libsvm->pieces[0].entries() + 32 * libsvm->labels.size(), libsvm->bytes);
    const Table* table = table_in(piece);
    if (table == nullptr) return 0;
    const std::size_t value_size = needs_of(data, options).precision == Precision::float32 ? 4 : 8;
    return ratio(table->rows * (8 + value_size * columns_used(*table, data, resumed)),
                 table->bytes);
}

}  // namespace

void require_room_for(const DataFile& file, const DataOptions& data, const Options& options,
                      const Course& course) {
    // Nothing is opened that might be a pipe.
    std::error_code unknown;
    const std::uintmax_t size =
        file.path == "-" ? 0 : std::filesystem::file_size(file.path, unknown);
    if (unknown || size < std::size_t{1} << 24U || !file.labels_path.empty()) return;
    const std::size_t limit = memory_limit();
    if (size < limit / 16) return;
    Input start = Input::reading(OpenFile::for_reading(file.path));
    start.hold(16);
    if (is_compressed(start.held())) return;

    const Source first = open_in_pieces(file, hints_from(course), {1}, {1U << 20U})().value();
    const double needed =
        growth_of(first, data, options, course.resume) * static_cast<double>(size);
    if (needed < 0.9 * static_cast<double>(limit)) return;
    throw InputError(
        fmt::format("the rows of {} would take about {:.1f} GB, and there is {:.1f} GB of memory",
                    printable(file.path), needed / 1e9, static_cast<double>(limit) / 1e9),
        {Remedy::stream});
}

}  // namespace rosenblatt
