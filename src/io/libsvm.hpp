#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "io/text_pieces.hpp"
#include "support/memory.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

/// Lines of `label index:value index:value …`.
struct LibsvmData {
    /// A run of rows. Within a row, the indices rise.
    struct Piece {
        Buffer<std::uint32_t> indices;
        Buffer<double> values;
        /// Where each row ends among those.
        std::vector<std::size_t> ends;
        std::size_t first_row = 0;
        std::uint32_t largest_index = 0;

        [[nodiscard]] std::size_t entries() const { return ends.empty() ? 0 : ends.back(); }
    };

    /// The text, or at least its labels and line ends.
    Bytes file;
    /// Of the whole text.
    std::size_t bytes = 0;
    std::vector<Piece> pieces = {};
    /// One for each row. Each points at the start of its line, even if the line has no label.
    std::vector<std::string_view> labels = {};
};

bool looks_like_libsvm(std::string_view text);

/// Gives one piece after another, from text that has had its first read.
std::function<std::optional<LibsvmData>()> libsvm_reader(TextPieces& text, const Workers& workers);

}  // namespace rosenblatt
