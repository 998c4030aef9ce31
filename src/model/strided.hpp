#pragma once

// Matrices that the kernels can't read as they are: in column order, sliced, or of integers.

#include <cstddef>
#include <type_traits>

#include "rosenblatt/linear_model.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

struct NumberType {
    bool is_float;
    bool is_signed;
    std::size_t size;

    bool operator==(const NumberType&) const = default;
};

template <class T>
constexpr NumberType number_type_of = {std::is_floating_point_v<T>, std::is_signed_v<T>, sizeof(T)};

/// Value (i, j) lies i·row_step + j·column_step bytes from the start.
struct Strided {
    const char* start;
    NumberType type;
    std::size_t rows;
    std::size_t columns;
    std::ptrdiff_t row_step;
    std::ptrdiff_t column_step;
};

/// The same values row after row: floats as floats, and any other type as doubles.
class DenseCopy {
public:
    DenseCopy(const Strided& matrix, unsigned threads);

    [[nodiscard]] const Rows& view() const { return view_; }

private:
    std::variant<Buffer<float>, Buffer<double>> values_;
    Rows view_;
};

/// As the other predict, converting a few rows at a time so that they stay in the cache.
void predict(const LinearView& model, const Strided& matrix, std::span<Label> labels,
             std::span<double> scores, unsigned threads);

}  // namespace rosenblatt
