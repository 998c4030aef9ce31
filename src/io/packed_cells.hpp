#pragma once

// A block of a table in a binary form that gives back each cell's text and number exactly, with no
// parsing.

#include <string>
#include <vector>

#include "io/table.hpp"

namespace rosenblatt {

class BlockPacker {
public:
    BlockPacker(const TableOutline& table, std::size_t block);

    void add_row(std::span<const Cell> cells);
    /// Once all the block's rows are added.
    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    std::uint32_t pack_other(const Cell& cell, std::size_t column);

    const TableOutline& table_;
    std::string bytes_;
    std::size_t cells_ = 0;
};

/// Visits the rows. A number may come without its text, unless its column is among `spelt`.
void unpack_block(const TableOutline& table, std::size_t block, std::string_view bytes,
                  std::span<const std::size_t> spelt, const Table::RowVisitor& visit);

}  // namespace rosenblatt
