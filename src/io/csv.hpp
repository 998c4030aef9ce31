#pragma once

#include <memory>

#include "io/csv_header.hpp"
#include "io/table.hpp"
#include "rosenblatt/data_options.hpp"

namespace rosenblatt {

constexpr std::size_t most_columns = 10'000'000;

/// Finds the layout of delimited UTF-8 text, and where each block of rows starts.
std::unique_ptr<Table> open_csv(Bytes text, const DataFile& file, const CsvHints& hints);

}  // namespace rosenblatt
