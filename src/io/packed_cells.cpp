// A code of 32 bits for each cell comes first, and then, in the same order, whatever else the cells
// need:
//
//     cell                        its code holds                   what else
//     a short decimal             the ShortDecimal                 nothing
//     a decimal up to 19 digits   its places and its last digits   its value
//     any other number            the length of its text           its value and its text
//     no number                   the length of its text           its text

#include "io/packed_cells.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace rosenblatt {
namespace {

enum Form : std::uint32_t {
    long_decimal = ShortDecimal::first_unused,
    other_number = long_decimal + (1U << 24U),
    no_number = other_number + (1U << 24U),
};

Form form_of(std::uint32_t code) { return static_cast<Form>(code >> 24U << 24U); }

/// A length of this or more is written before the text.
constexpr std::size_t long_text = 0xffff;

template <class T>
void put(std::string& bytes, T item) {
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
}

template <class T>
T take(const char*& bytes) {
    T item;
    std::memcpy(&item, bytes, sizeof item);
    bytes += sizeof item;
    return item;
}

/// The magnitude digits / 10^places.
struct Decimal {
    std::uint64_t digits = 0;
    unsigned places = 0;
};

/// Each is exact.
constexpr auto powers_of_ten = [] {
    std::array<double, 23> powers = {1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
}();

/// The sign, the mark and the digits, of which one is before the mark.
using Spelling = std::array<char, 2 + powers_of_ten.size()>;

std::string_view spell(Decimal decimal, bool negative, char mark, Spelling& room) {
    char* end = room.data() + room.size();
    char* at = end;
    for (unsigned place = 0; place <= decimal.places || decimal.digits != 0; ++place) {
        if (place == decimal.places && place != 0) *--at = mark;
        *--at = static_cast<char>('0' + decimal.digits % 10);
        decimal.digits /= 10;
    }
    if (negative) *--at = '-';
    return {at, end};
}

/// Adds the digits to the end of the number. Returns false for anything else, or past 19 digits.
bool append_digits(std::uint64_t& number, std::string_view text) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    while (text.size() >= 8 && number < 100'000'000'000) {
        const char* at = text.data();
        std::uint64_t eight = take<std::uint64_t>(at) ^ ('0' * each_byte);
        if ((((eight + 0x76 * each_byte) | eight) & (0x80 * each_byte)) != 0) return false;
        // Neighbours are joined into pairs, fours and the whole.
        eight = (10 * eight + (eight >> 8U)) & 0x00ff00ff00ff00ff;
        eight = (100 * eight + (eight >> 16U)) & 0x0000ffff0000ffff;
        number = 100'000'000 * number + static_cast<std::uint32_t>(10'000 * eight + (eight >> 32U));
        text.remove_prefix(8);
    }
    for (const char c : text) {
        if (c < '0' || c > '9' || number >= 1'000'000'000'000'000'000) return false;
        number = 10 * number + static_cast<unsigned>(c - '0');
    }
    return true;
}

/// Only of a text that `spell` would give back.
std::optional<Decimal> decimal_in(std::string_view text, char mark) {
    if (text.starts_with('-')) text.remove_prefix(1);
    const std::size_t whole =
        static_cast<std::size_t>(std::ranges::find(text, mark) - text.begin());
    const std::size_t places = whole == text.size() ? 0 : text.size() - whole - 1;
    if (whole == 0 || (whole > 1 && text[0] == '0') || text.back() == mark ||
        places >= powers_of_ten.size()) {
        return std::nullopt;
    }
    std::uint64_t digits = 0;
    if (!append_digits(digits, text.substr(0, whole)) ||
        !append_digits(digits, text.substr(text.size() - places))) {
        return std::nullopt;
    }
    return Decimal{digits, static_cast<unsigned>(places)};
}

Decimal decimal_of(std::uint32_t code, double value) {
    if (const ShortDecimal decimal(code); decimal) return {decimal.digits(), decimal.places()};
    // A double gives 19 digits to within 2,300, and the low 16 bits in the code settle the rest.
    const unsigned places = code >> 16U & 0xffU;
    const auto near = static_cast<std::uint64_t>(std::abs(value) * powers_of_ten[places]);
    return {near + static_cast<std::uint64_t>(static_cast<std::int16_t>(code - near)), places};
}

char mark_in(const TableOutline& table, std::size_t column) {
    return table.marks[column] == DecimalMark::comma ? ',' : '.';
}

void unpack_other(std::uint32_t code, const char*& rest, Cell& cell) {
    const double number = form_of(code) == no_number ? NAN : take<double>(rest);
    std::size_t length = form_of(code) == long_decimal ? 0 : code & long_text;
    if (length == long_text) length = take<std::size_t>(rest);
    cell.set({rest, length}, number);
    rest += length;
}

}  // namespace

BlockPacker::BlockPacker(const TableOutline& table, std::size_t block) : table_(table) {
    bytes_.resize(table.rows_in(block) * table.names.size() * sizeof(std::uint32_t));
}

void BlockPacker::add_row(std::span<const Cell> cells) {
    const std::size_t first = cells_;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const Cell& cell = cells[column];
        const std::uint32_t code = cell.decimal ? cell.decimal.bits() : pack_other(cell, column);
        std::memcpy(&bytes_[(first + column) * sizeof code], &code, sizeof code);
    }
    cells_ += cells.size();
}

std::uint32_t BlockPacker::pack_other(const Cell& cell, std::size_t column) {
    if (cell.is_number()) {
        const auto decimal = decimal_in(cell.text, mark_in(table_, column));
        if (decimal && decimal->digits <= ShortDecimal::most_digits &&
            decimal->places <= ShortDecimal::most_places) {
            return ShortDecimal(std::signbit(cell.number),
                                static_cast<std::uint32_t>(decimal->digits), decimal->places)
                .bits();
        }
        put(bytes_, cell.number);
        if (decimal)
            return long_decimal | decimal->places << 16U |
                   static_cast<std::uint16_t>(decimal->digits);
    }
    if (cell.text.size() >= long_text) put(bytes_, cell.text.size());
    bytes_ += cell.text;
    return (cell.is_number() ? other_number : no_number) |
           static_cast<std::uint32_t>(std::min(cell.text.size(), long_text));
}

void unpack_block(const TableOutline& table, std::size_t block, std::string_view bytes,
                  std::span<const std::size_t> spelt, const Table::RowVisitor& visit) {
    std::vector<Cell> cells(table.names.size());
    std::vector<Spelling> spellings(spelt.size());
    const char* codes = bytes.data();
    const char* rest = codes + table.rows_in(block) * cells.size() * sizeof(std::uint32_t);
    for (std::size_t row = 0; row < table.rows_in(block); ++row) {
        const char* row_codes = codes;
        for (Cell& cell : cells) {
            const ShortDecimal decimal(take<std::uint32_t>(codes));
            if (decimal) [[likely]] {
                cell.set({}, decimal.value(), decimal);
            } else {
                unpack_other(decimal.bits(), rest, cell);
            }
        }
        for (std::size_t i = 0; i < spelt.size(); ++i) {
            Cell& cell = cells[spelt[i]];
            if (!cell.is_number() || !cell.text.empty()) continue;
            const char* code = row_codes + spelt[i] * sizeof(std::uint32_t);
            cell.text = spell(decimal_of(take<std::uint32_t>(code), cell.number),
                              std::signbit(cell.number), mark_in(table, spelt[i]), spellings[i]);
        }
        visit(block * Table::block_rows + row, cells);
    }
}

}  // namespace rosenblatt
