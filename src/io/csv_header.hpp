#pragma once

#include <functional>
#include <optional>

#include "io/bytes.hpp"
#include "io/csv_sample.hpp"

namespace rosenblatt {

/// What a model knows of the file that it is about to score.
struct CsvHints {
    /// Says whether a row is the header, or a row of data, where it can tell.
    std::function<std::optional<bool>(const SampleRow&)> is_header = {};
    /// Empty columns at the right are kept up to this width.
    std::size_t least_width = 0;
};

/// The top of a file: any notes, then perhaps a header and lines of units, then the rows.
struct Top {
    std::size_t notes = 0;
    bool has_header = false;
    std::size_t width = 0;
    /// Whether the header has no cell over a first column of row numbers, as R writes it.
    bool skips_first = false;
    /// Lines under the header that give its columns' units, or describe them in other ways.
    std::size_t units = 0;
};

/// `header` is the user's word, if they gave one. Throws where the first row could be either.
Top find_top(const Bytes& file, Sample sample, std::optional<bool> header, const CsvHints& hints);

}  // namespace rosenblatt
