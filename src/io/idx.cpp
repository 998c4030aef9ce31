// Two zero bytes, a type code, the number of dimensions, each dimension's size in 32 bits, and the
// values. Everything is big-endian.

#include "io/idx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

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

bool IdxArray::recognises(std::string_view bytes) {
    return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 && bytes[3] != 0 &&
           size_of_type(static_cast<std::uint8_t>(bytes[2])) != 0;
}

IdxArray::IdxArray(Bytes file) : file_(std::move(file)) {
    const std::string_view bytes = file_.view;
    if (!recognises(bytes)) throw InputError(fmt::format("{} is not an IDX file", name()));
    type_ = static_cast<std::uint8_t>(bytes[2]);
    const std::size_t header = 4 + std::size_t{4} * static_cast<std::uint8_t>(bytes[3]);
    if (bytes.size() < header) throw InputError(fmt::format("{} ends within its header", name()));
    values_ = bytes.data() + header;

    rows_ = big_endian<std::uint32_t>(&bytes[4]);
    bool overflows = false;
    for (std::size_t at = 8; at < header; at += 4) {
        overflows |=
            __builtin_mul_overflow(columns_, big_endian<std::uint32_t>(&bytes[at]), &columns_);
    }
    std::size_t expected = 0;
    overflows |= __builtin_mul_overflow(rows_ * size_of_type(type_), columns_, &expected);
    if (overflows || expected != bytes.size() - header) {
        throw InputError(fmt::format("{}: the header promises {} of {}, but {} follow", name(),
                                     counted(rows_, "row"), counted(columns_, "value"),
                                     counted(bytes.size() - header, "byte")));
    }
    if (expected == 0) throw InputError(fmt::format("{} has no rows of data", name()));
}

void IdxArray::read_row(std::size_t row, std::span<double> values) const {
    with_type(type_, [&]<class T>(T /*type*/) {
        const char* start = values_ + row * columns_ * sizeof(T);
        for (std::size_t j = 0; j < values.size(); ++j) {
            values[j] = big_endian<T>(start + j * sizeof(T));
            if (std::is_floating_point_v<T> && !std::isfinite(values[j])) {
                throw InputError(
                    fmt::format("{}, row {}, column {}: expected a finite number, found {}", name(),
                                row + 1, j + 1, values[j]));
            }
        }
    });
}

}  // namespace rosenblatt
