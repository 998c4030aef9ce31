#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "io/csv.hpp"
#include "io/idx.hpp"
#include "io/libsvm.hpp"
#include "rosenblatt/data_options.hpp"

namespace rosenblatt {

struct IdxData {
    IdxArray values;
    std::optional<IdxArray> labels;
};

using Source = std::variant<std::unique_ptr<Table>, LibsvmData, IdxData>;

/// Reads a data file, unpacks it, and hands it to the reader of its format.
Source open_source(const DataFile& file, const CsvHints& hints, const Workers& workers);

}  // namespace rosenblatt
