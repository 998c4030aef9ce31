#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "io/csv_records.hpp"

namespace rosenblatt {

/// One of a file's first records, from which its layout is told.
struct SampleRow {
    std::string_view record;
    std::vector<std::string> cells;
    /// Whether each cell is meant as a number.
    std::vector<bool> numeric;

    /// The number of cells up to the last that isn't empty.
    [[nodiscard]] std::size_t filled_width() const {
        const auto filled = [](const std::string& cell) { return !cell.empty(); };
        return static_cast<std::size_t>(cells.rend() -
                                        std::find_if(cells.rbegin(), cells.rend(), filled));
    }

    [[nodiscard]] bool fits(std::size_t width) const {
        return cells.size() >= width && filled_width() <= width;
    }
};

using Sample = std::span<const SampleRow>;

/// The first records, as far as they can be read with this delimiter.
std::vector<SampleRow> take_sample(std::string_view text, char delimiter, std::size_t most_rows);

/// The commonest number of cells in a row. The rows that come last settle a tie.
std::size_t usual_width(Sample sample);

/// The delimiter that cuts the first records most evenly, and into the most numbers.
char find_delimiter(std::string_view text);

/// Each column's decimal mark: the one that its own numbers show, or else those of the others.
std::vector<DecimalMark> find_decimal_marks(Sample rows, const Dialect& dialect);

}  // namespace rosenblatt
