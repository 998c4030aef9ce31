// Two zero bytes, a type code, the number of dimensions, each dimension's size in 32 bits, and the
// values. Everything is big-endian.

#include "io/idx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
T big_endian(const char* at) {
    std::array<char, sizeof(T)> bytes{};
    std::reverse_copy(at, at + sizeof(T), bytes.begin());
    return std::bit_cast<T>(bytes);
}

/// Calls use(T{}) for the type that a code stands for, if there is one.
template <class Use>
void with_type(std::uint8_t code, Use use) {
    if (code == 0x08) use(std::uint8_t{});
    if (code == 0x09) use(std::int8_t{});
    if (code == 0x0b) use(std::int16_t{});
    if (code == 0x0c) use(std::int32_t{});
    if (code == 0x0d) use(float{});
    if (code == 0x0e) use(double{});
}

std::size_t size_of_type(std::uint8_t code) {
    std::size_t size = 0;
    with_type(code, [&](auto value) { size = sizeof value; });
    return size;
}

}  // namespace

bool IdxReader::recognises(std::string_view bytes) {
    return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 && bytes[3] != 0 &&
           size_of_type(static_cast<std::uint8_t>(bytes[2])) != 0;
}

IdxReader::IdxReader(Input input) : input_(std::move(input)) {
    const std::string& name = input_.name();
    input_.hold(4 + 4 * 255);
    const std::string_view bytes = input_.held();
    if (!recognises(bytes)) throw InputError(fmt::format("{} is not an IDX file", name));
    type_ = static_cast<std::uint8_t>(bytes[2]);
    const std::size_t header = 4 + std::size_t{4} * static_cast<std::uint8_t>(bytes[3]);
    if (bytes.size() < header) throw InputError(fmt::format("{} ends within its header", name));

    rows_ = big_endian<std::uint32_t>(&bytes[4]);
    bool overflows = false;
    for (std::size_t at = 8; at < header; at += 4) {
        overflows |=
            __builtin_mul_overflow(columns_, big_endian<std::uint32_t>(&bytes[at]), &columns_);
    }
    input_.drop(header);
    std::size_t total = 0;
    overflows |= __builtin_mul_overflow(columns_, size_of_type(type_), &row_size_);
    overflows |= __builtin_mul_overflow(rows_, row_size_, &total);
    if (overflows || total == SIZE_MAX ||
        ((total == 0 || input_.has_ended()) && total != input_.held().size()))
        reject_size();
    if (total == 0) throw InputError(fmt::format("{} has no rows of data", name));
}

void IdxReader::check_labels(const IdxReader& labels) const {
    if (labels.columns_ != 1) {
        throw InputError(fmt::format("{} has {} values in each row, and a file of labels has one",
                                     labels.input_.name(), grouped(labels.columns_)));
    }
    if (labels.rows_ != rows_) {
        throw InputError(fmt::format("{} has {}, but {} has {}", input_.name(),
                                     counted(rows_, "row"), labels.input_.name(),
                                     counted(labels.rows_, "label")));
    }
}

std::size_t IdxReader::rows_in(std::size_t bytes) const {
    // A row costs more in memory than a few bytes do in the file.
    return std::clamp<std::size_t>(bytes / std::max<std::size_t>(row_size_, 16), 1,
                                   rows_ - rows_read_);
}

IdxArray IdxReader::next(std::size_t rows) {
    const std::size_t size = rows * row_size_;
    // A header may promise anything, so memory is taken only as the bytes come.
    while (!input_.has_ended() && input_.held().size() <= size)
        input_.read_more(size < 1U << 26U ? size + 1 : Input::everything);
    const std::size_t held = input_.held().size();
    if (held < size || (held > size && rows_read_ + rows == rows_)) reject_size();
    return {input_.take(size), type_, columns_, std::exchange(rows_read_, rows_read_ + rows)};
}

void IdxReader::reject_size() {
    const std::size_t found = rows_read_ * row_size_ + input_.held().size();
    throw InputError(fmt::format("{}: the header promises {} of {}, but {}{} follow", input_.name(),
                                 counted(rows_, "row"), counted(columns_, "value"),
                                 input_.has_ended() ? "" : "at least ", counted(found, "byte")));
}

IdxArray::IdxArray(Bytes values, std::uint8_t type, std::size_t columns, std::size_t first_row)
    : values_(std::move(values)),
      type_(type),
      columns_(columns),
      rows_(values_.view.size() / std::max<std::size_t>(1, columns * size_of_type(type))),
      first_row_(first_row) {}

void IdxArray::read_row(std::size_t row, std::span<double> values) const {
    with_type(type_, [&]<class T>(T /*type*/) {
        const char* start = values_.view.data() + row * columns_ * sizeof(T);
        for (std::size_t j = 0; j < values.size(); ++j) {
            values[j] = big_endian<T>(start + j * sizeof(T));
            if (std::is_floating_point_v<T> && !std::isfinite(values[j])) {
                throw InputError(
                    fmt::format("{}, row {}, column {}: expected a finite number, found {}", name(),
                                first_row_ + row + 1, j + 1, values[j]));
            }
        }
    });
}

}  // namespace rosenblatt
