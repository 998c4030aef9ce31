#include "model/strided.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "rosenblatt/error.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

/// Calls use(T{}) for the type of number.
template <class Use>
void with_type(NumberType type, Use use) {
    const auto use_if_any_of = [&]<class... T>(T... types) {
        return ((type == number_type_of<T> && (use(types), true)) || ...);
    };
    if (!use_if_any_of(float{}, double{}, std::int8_t{}, std::int16_t{}, std::int32_t{},
                       std::int64_t{}, std::uint8_t{}, std::uint16_t{}, std::uint32_t{},
                       std::uint64_t{})) {
        throw InputError("the matrix has a type of number that isn't supported");
    }
}

template <class From, class To>
To read_as(const char* place) {
    From value;
    std::memcpy(&value, place, sizeof value);
    return static_cast<To>(value);
}

template <class From, class To>
void copy_values(const Strided matrix, To* out, std::size_t spacing) {
    constexpr auto read = read_as<From, To>;
    if (matrix.column_step == sizeof(From)) {
        const std::size_t bytes =
            std::min<std::size_t>(matrix.columns * sizeof(From), 4 * cache_line);
        // Short rows that lie far apart are too many streams for the CPU to follow. Of a few, the
        // caller will want the next stretch soon.
        const std::ptrdiff_t ahead =
            matrix.rows < 128 ? static_cast<std::ptrdiff_t>(2 * bytes) : 24 * matrix.row_step;
        const char* row = matrix.start;
        for (std::size_t i = 0; i < matrix.rows; ++i, row += matrix.row_step, out += spacing) {
            for (std::size_t at = 0; at <= bytes; at += cache_line)
                __builtin_prefetch(row + ahead + at);
            for (std::size_t j = 0; j < matrix.columns; ++j) out[j] = read(row + j * sizeof(From));
        }
        return;
    }
    // A cache line of the result at a time, from as many columns, each read straight down.
    constexpr auto strip = static_cast<std::ptrdiff_t>(cache_line / sizeof(To));
    const auto columns = static_cast<std::ptrdiff_t>(matrix.columns);
    for (std::ptrdiff_t left = 0; left < columns; left += strip) {
        const char* row = matrix.start + left * matrix.column_step;
        const auto copy_strip = [&](auto width) {
            To* to = out + left;
            for (std::size_t i = 0; i < matrix.rows; ++i, row += matrix.row_step, to += spacing) {
                for (std::ptrdiff_t j = 0; j < width; ++j)
                    to[j] = read(row + j * matrix.column_step);
            }
        };
        if (left + strip <= columns) {
            copy_strip(std::integral_constant<std::ptrdiff_t, strip>());
        } else {
            copy_strip(columns - left);
        }
    }
}

/// One at a time, bytes are quicker to look up than to convert.
template <class From>
double read_one(const char* place) {
    if constexpr (sizeof(From) == 1) {
        static constexpr auto values = [] {
            std::array<double, 256> all{};
            for (std::size_t byte = 0; byte < all.size(); ++byte)
                all[byte] = static_cast<From>(byte);
            return all;
        }();
        return values[static_cast<std::uint8_t>(*place)];
    } else {
        return read_as<From, double>(place);
    }
}

/// Adds the products of columns `left` on, `width` at a time while there are so many. A sum stays
/// in a register across those, and the rows' sums don't wait for one another.
template <class From, std::ptrdiff_t width, class RowStep>
void add_products(const Strided matrix, RowStep row_step, std::ptrdiff_t left, const double* w,
                  double* __restrict sums) {
    constexpr auto read = std::is_integral_v<RowStep> ? read_one<From> : read_as<From, double>;
    for (; left + width <= static_cast<std::ptrdiff_t>(matrix.columns); left += width) {
        const char* row = matrix.start + left * matrix.column_step;
        for (std::size_t i = 0; i < matrix.rows; ++i, row += row_step) {
            double sum = sums[i];
            for (std::ptrdiff_t j = 0; j < width; ++j)
                sum += w[left + j] * read(row + j * matrix.column_step);
            sums[i] = sum;
        }
    }
    if constexpr (width > 1) add_products<From, width / 2>(matrix, row_step, left, w, sums);
}

}  // namespace

template <class T>
void Strided::copy_to(T* out, std::size_t spacing) const {
    with_type(type, [&]<class From>(From /*type*/) { copy_values<From>(*this, out, spacing); });
}

void Strided::multiply(const double* w, double* sums) const {
    std::fill_n(sums, rows, 0);
    with_type(type, [&]<class From>(From /*type*/) {
        // With a constant step the compiler can use vectors.
        constexpr std::integral_constant<std::ptrdiff_t, std::ptrdiff_t{sizeof(From)}> adjacent;
        row_step == adjacent ? add_products<From, 8>(*this, adjacent, 0, w, sums)
                             : add_products<From, 4>(*this, row_step, 0, w, sums);
    });
}

template void Strided::copy_to(float*, std::size_t) const;
template void Strided::copy_to(double*, std::size_t) const;

DenseCopy::DenseCopy(const Strided& matrix, unsigned threads) {
    const auto copy_as = [&]<class T>(T /*type*/) {
        auto& values = values_.emplace<Buffer<T>>(matrix.rows * matrix.columns);
        const std::size_t run = std::max<std::size_t>(64, 32768 / (matrix.columns + 1));
        parallel_for(divide_up(matrix.rows, run), threads_for(values.size(), 1U << 17U, threads),
                     [&](std::size_t part, unsigned /*worker*/) {
                         const std::size_t first = part * run;
                         matrix.slice(first, std::min(run, matrix.rows - first))
                             .copy_to(&values[first * matrix.columns], matrix.columns);
                     });
        view_ = Dense<T>{values.view(), matrix.rows, matrix.columns};
    };
    matrix.is_single() ? copy_as(float{}) : copy_as(double{});
}

}  // namespace rosenblatt
