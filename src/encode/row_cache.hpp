#pragma once

#include <array>
#include <span>
#include <vector>

#include "encode/dataset.hpp"
#include "io/scratch_file.hpp"

namespace rosenblatt {

/// Encoded rows in a temporary file, in small chunks that can be read back in any order.
class RowCache {
public:
    explicit RowCache(std::size_t chunk_size) : chunk_size_(chunk_size) {}

    /// Leaves out the rows of weight 0. Every dataset must have rows of the same kind.
    void append(const Dataset& dataset, std::size_t classes);
    /// Must follow the last `append`.
    void finish();

    [[nodiscard]] std::size_t chunks() const { return chunks_.size() - 1; }
    [[nodiscard]] std::size_t bytes_in(std::size_t chunk) const {
        return chunks_[chunk + 1].place - chunks_[chunk].place;
    }
    [[nodiscard]] std::uint64_t bytes() const { return chunks_.back().place; }
    [[nodiscard]] std::uint64_t nonzeros() const { return nonzeros_; }
    [[nodiscard]] const std::vector<double>& rows_per_class() const { return rows_per_class_; }

    /// Memory for the values, indices and offsets of one reading after another. Fresh pages would
    /// cost more than the reading does.
    using Room = std::array<Buffer<std::byte>, 3>;

    /// The rows of these chunks, which must be in rising order. Given a room, they last until that
    /// is used again.
    [[nodiscard]] Dataset read(std::span<const std::size_t> chosen, Room* room = nullptr) const;

private:
    struct Chunk {
        std::uint64_t place = 0;
        std::uint32_t rows = 0;
        std::uint32_t entries = 0;
    };

    template <class Matrix>
    void append_rows(const Matrix& matrix, const Dataset& dataset);
    template <class Matrix>
    void read_rows(std::span<const std::size_t> chosen, Room* room, Dataset& dataset) const;
    void flush();
    [[nodiscard]] ScratchFile::Place<char> place_of(std::size_t chunk) const {
        return {chunks_[chunk].place, bytes_in(chunk)};
    }

    ScratchFile file_;
    std::size_t chunk_size_;
    /// The last is still being filled.
    std::vector<Chunk> chunks_ = {{}};
    std::string unwritten_;

    /// An empty matrix of the rows' kind.
    Rows kind_;
    std::size_t columns_ = 0;
    bool has_weights_ = false;
    std::uint64_t nonzeros_ = 0;
    std::vector<double> rows_per_class_;
};

}  // namespace rosenblatt
