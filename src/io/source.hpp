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

/// Null for LIBSVM and IDX data.
inline const Table* table_in(const Source& source) {
    const auto* table = std::get_if<std::unique_ptr<Table>>(&source);
    return table != nullptr ? table->get() : nullptr;
}

/// Gives a file's pieces in order, and then nothing.
using PieceReader = std::function<std::optional<Source>()>;

/// Returns whether to go on.
using PieceVisitor = std::function<bool(Source&)>;
/// Goes through a file's pieces in order, as often as it is called.
using Pieces = std::function<void(const PieceVisitor& visit)>;

/// Opens a data file, unpacks it, and hands it to the reader of its format.
PieceReader open_in_pieces(const DataFile& file, const CsvHints& hints, const Workers& workers,
                           Portion portion);

/// The same, in one piece.
Source open_source(const DataFile& file, const CsvHints& hints, const Workers& workers);

}  // namespace rosenblatt
