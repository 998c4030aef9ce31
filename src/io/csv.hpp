#pragma once

#include <memory>

#include "io/csv_header.hpp"
#include "io/table.hpp"
#include "io/text_pieces.hpp"
#include "rosenblatt/data_options.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

constexpr std::size_t most_columns = 10'000'000;

/// Finds the layout of delimited UTF-8 text that has had its first read, and gives one piece after
/// another. The last may have no rows, if it has a note.
std::function<std::optional<std::unique_ptr<Table>>()> csv_reader(TextPieces& text,
                                                                  const DataFile& file,
                                                                  const CsvHints& hints,
                                                                  const Workers& workers);

}  // namespace rosenblatt
