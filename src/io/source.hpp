#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "io/csv.hpp"
#include "io/idx.hpp"
#include "io/libsvm.hpp"
#include "rosenblatt/data_options.hpp"

namespace rosenblatt {

using Source = std::variant<std::unique_ptr<Table>, LibsvmData, IdxData>;

/// Goes through a file's pieces in order, as long as `visit` returns true.
using Pieces = std::function<void(const std::function<bool(Source&)>& visit)>;

/// Reads a data file, unpacks it, and hands it to the reader of its format.
Source open_source(const DataFile& file, const CsvHints& hints, const Workers& workers);

/// The same, a piece at a time. It can be called once.
Pieces read_in_pieces(const DataFile& file, const CsvHints& hints, const Workers& workers,
                      Portion portion);

/// The same, as often as needed. What comes from a pipe or a decoder is kept in a temporary file.
Pieces read_again_and_again(const DataFile& file, const CsvHints& hints, const Workers& workers,
                            std::size_t piece_size);

}  // namespace rosenblatt
