#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "io/input.hpp"

namespace rosenblatt {

/// Rows of an array in MNIST's format: its first dimension is the rows, and the rest are flattened.
class IdxArray {
public:
    IdxArray(Bytes values, std::uint8_t type, std::size_t columns, std::size_t first_row);

    [[nodiscard]] const std::string& name() const { return values_.name; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return columns_; }

    [[nodiscard]] std::string_view bytes() const { return values_.view; }
    /// An array of the same type and width, at the same place in its file.
    [[nodiscard]] IdxArray with_bytes(Bytes values) const {
        return {std::move(values), type_, columns_, first_row_};
    }

    /// Throws if the row holds NaN or infinity.
    void read_row(std::size_t row, std::span<double> values) const;

private:
    Bytes values_;
    std::uint8_t type_;
    std::size_t columns_;
    std::size_t rows_;
    std::size_t first_row_;
};

struct IdxData {
    IdxArray values;
    std::optional<IdxArray> labels;
};

class IdxReader {
public:
    explicit IdxReader(Input input);

    static bool recognises(std::string_view bytes);

    /// Throws unless the other file has a label for each row.
    void check_labels(const IdxReader& labels) const;

    [[nodiscard]] const Input& input() const { return input_; }
    [[nodiscard]] bool is_used_up() const { return rows_read_ == rows_; }
    /// How many of the remaining rows to take as a piece of about so many bytes.
    [[nodiscard]] std::size_t rows_in(std::size_t bytes) const;
    IdxArray next(std::size_t rows);

private:
    [[noreturn]] void reject_size();

    Input input_;
    std::uint8_t type_ = 0;
    std::size_t rows_ = 0;
    std::size_t columns_ = 1;
    std::size_t row_size_ = 0;
    std::size_t rows_read_ = 0;
};

}  // namespace rosenblatt
