#include "model/strided.hpp"

#include <algorithm>
#include <cstring>

#include "rosenblatt/error.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t values_per_thread = std::size_t{1} << 17U;

/// Calls use(From{}, To{}) with the matrix's type and the one that it is converted to.
template <class Use>
void with_types(NumberType type, Use use) {
    const auto try_each = [&]<class... From>(From... each) {
        return (
            (type == number_type_of<From> &&
             (use(each, std::conditional_t<std::is_same_v<From, float>, float, double>{}), true)) ||
            ...);
    };
    if (!try_each(float{}, double{}, std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{},
                  std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{})) {
        throw InputError("the matrix has a type of number that isn't supported");
    }
}

template <class From, class To>
void copy_rows(const Strided& matrix, std::size_t first, std::size_t last, To* out) {
    const auto at = [start = matrix.start](std::size_t i, std::ptrdiff_t row_step, std::size_t j,
                                           std::ptrdiff_t column_step) {
        From value;
        std::memcpy(&value,
                    start + static_cast<std::ptrdiff_t>(i) * row_step +
                        static_cast<std::ptrdiff_t>(j) * column_step,
                    sizeof value);
        return static_cast<To>(value);
    };
    const std::size_t columns = matrix.columns;
    const std::ptrdiff_t row_step = matrix.row_step;
    const std::ptrdiff_t column_step = matrix.column_step;
    if (column_step == sizeof(From)) {
        for (std::size_t i = first; i < last; ++i, out += columns) {
            for (std::size_t j = 0; j < columns; ++j) out[j] = at(i, row_step, j, sizeof(From));
        }
        return;
    }
    // A cache line of the result at a time, from as many columns, each read straight down.
    constexpr std::size_t strip = cache_line / sizeof(To);
    for (std::size_t left = 0; left < columns; left += strip) {
        const std::size_t right = std::min(columns, left + strip);
        for (std::size_t i = first; i < last; ++i) {
            To* row = out + (i - first) * columns;
            for (std::size_t j = left; j < right; ++j) row[j] = at(i, row_step, j, column_step);
        }
    }
}

/// Calls visit(first, last, worker) for runs of rows that fit in the cache.
template <class Visit>
void for_each_run(const Strided& matrix, std::size_t run, unsigned threads, Visit visit) {
    parallel_for(divide_up(matrix.rows, run), threads, [&](std::size_t part, unsigned worker) {
        visit(part * run, std::min(matrix.rows, (part + 1) * run), worker);
    });
}

std::size_t rows_in_a_run(const Strided& matrix) {
    return std::min(matrix.rows + 1, std::max<std::size_t>(128, 32768 / (matrix.columns + 1)));
}

}  // namespace

DenseCopy::DenseCopy(const Strided& matrix, unsigned threads) {
    const std::size_t size = matrix.rows * matrix.columns;
    with_types(matrix.type, [&]<class From, class To>(From /*from*/, To /*to*/) {
        auto& values = values_.emplace<Buffer<To>>(size);
        for_each_run(matrix, rows_in_a_run(matrix), threads_for(size, values_per_thread, threads),
                     [&](std::size_t first, std::size_t last, unsigned /*worker*/) {
                         copy_rows<From>(matrix, first, last, &values[first * matrix.columns]);
                     });
        view_ = Dense<To>{values.view(), matrix.rows, matrix.columns};
    });
}

void predict(const LinearView& model, const Strided& matrix, std::span<Label> labels,
             std::span<double> scores, unsigned threads) {
    const std::size_t run = rows_in_a_run(matrix);
    const std::size_t planes = scores.empty() ? 0 : model.bias.size();
    const auto predict_in_runs = [&]<class From, class To>(From /*from*/, To /*to*/) {
        const unsigned workers =
            threads_for(matrix.rows * matrix.columns, values_per_thread, threads);
        std::vector<Buffer<To>> scratch(workers);
        for_each_run(matrix, run, workers,
                     [&](std::size_t first, std::size_t last, unsigned worker) {
                         if (scratch[worker].size() == 0)
                             scratch[worker] = Buffer<To>(run * matrix.columns);
                         copy_rows<From>(matrix, first, last, scratch[worker].data());
                         const std::size_t count = last - first;
                         predict(model,
                                 Dense<To>{scratch[worker].view().first(count * matrix.columns),
                                           count, matrix.columns},
                                 labels.subspan(first, count),
                                 scores.subspan(first * planes, count * planes), 1);
                     });
    };
    if (matrix.rows > run && labels.size() == matrix.rows &&
        scores.size() == matrix.rows * planes) {
        try {
            return with_types(matrix.type, predict_in_runs);
        } catch (const InputError&) {
            // The message would count rows from the start of its run, so the call below repeats it.
        }
    }
    predict(model, DenseCopy(matrix, threads).view(), labels, scores, threads);
}

}  // namespace rosenblatt
