#pragma once

#include <cstdint>
#include <memory>

#include "io/table.hpp"

namespace rosenblatt {

/// A column of a data frame, in the caller's memory: numbers, with NaN for a missing one, or else
/// each row's place among some texts, with −1 for a missing one.
struct FrameColumn {
    std::span<const double> numbers = {};
    std::span<const std::int32_t> places = {};
    std::vector<std::string> texts = {};
};

/// The texts are read as a CSV file's cells would be. `names` may be empty.
std::unique_ptr<Table> open_frame(std::vector<FrameColumn> columns, std::vector<std::string> names,
                                  std::size_t rows);

}  // namespace rosenblatt
