#pragma once

// Dense matrices in any layout and of any type of number.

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

    template <class T>
    static Strided of(const Dense<T>& matrix) {
        return {reinterpret_cast<const char*>(matrix.values.data()),
                number_type_of<T>,
                matrix.rows,
                matrix.columns,
                static_cast<std::ptrdiff_t>(matrix.columns * sizeof(T)),
                sizeof(T)};
    }

    [[nodiscard]] Strided slice(std::size_t first, std::size_t count) const {
        return {start + static_cast<std::ptrdiff_t>(first) * row_step,
                type,
                count,
                columns,
                row_step,
                column_step};
    }

    [[nodiscard]] Strided transposed() const {
        return {start, type, columns, rows, column_step, row_step};
    }

    /// Floats stay floats, and any other type is taken as doubles.
    [[nodiscard]] bool is_single() const { return type == number_type_of<float>; }

    /// Writes value (i, j) to out[i * spacing + j].
    template <class T>
    void copy_to(T* out, std::size_t spacing) const;

    /// Sets sums[i] to the plain w·x of row i.
    void multiply(const double* w, double* sums) const;
};

/// The same values, row after row.
class DenseCopy {
public:
    DenseCopy(const Strided& matrix, unsigned threads);

    [[nodiscard]] const Rows& view() const { return view_; }

private:
    std::variant<Buffer<float>, Buffer<double>> values_;
    Rows view_;
};

}  // namespace rosenblatt
