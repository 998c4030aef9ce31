#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "io/bytes.hpp"

namespace rosenblatt {

/// An array in MNIST's format: its first dimension is the rows, and the rest are flattened.
class IdxArray {
public:
    explicit IdxArray(Bytes file);

    static bool recognises(std::string_view bytes);

    [[nodiscard]] const std::string& name() const { return file_.name; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return columns_; }

    /// Throws if the row holds NaN or infinity.
    void read_row(std::size_t row, std::span<double> values) const;

private:
    Bytes file_;
    std::uint8_t type_ = 0;
    std::size_t rows_ = 0;
    std::size_t columns_ = 1;
    const char* values_ = nullptr;
};

}  // namespace rosenblatt
