// Each shortcut in reading text gives what the plain way does.

#include <fmt/format.h>

#include <bit>

#include "io/packed_cells.hpp"
#include "io/record_finder.hpp"
#include "samples.hpp"

namespace rosenblatt::test {
namespace {

/// Mostly a decimal of up to so many digits, and often something close to one.
std::string draw_cell(std::mt19937_64& random, std::size_t most_digits, char mark) {
    std::string text(1, "0123456789"[random() % 10]);
    for (std::size_t i = random() % most_digits; i > 0; --i)
        text += "01234567890099"[random() % 14];
    if (random() % 8 < std::min<std::size_t>(2 * text.size() - 1, 6))
        text.insert(1 + random() % text.size() * (random() % 2), 1, mark);
    if (random() % 2 == 0) text.insert(0, 1, '-');
    if (random() % 16 == 0) text[random() % text.size()] = "-+.e/:x\xb0\xff"[random() % 9];
    return text;
}

void expect_cell(const Cell& cell, std::string_view text, DecimalMark mark) {
    const std::optional<double> number = parse_formatted(text, mark);
    ASSERT_EQ(cell.text, text);
    ASSERT_EQ(cell.is_number(), number.has_value()) << text;
    if (!number) return;
    ASSERT_EQ(std::bit_cast<std::uint64_t>(cell.number), std::bit_cast<std::uint64_t>(*number))
        << text;
}

TableOutline outline_of(std::size_t rows, const std::vector<DecimalMark>& marks) {
    TableOutline outline;
    outline.names.resize(marks.size());
    outline.rows = rows;
    outline.marks = marks;
    return outline;
}

class Block {
public:
    Block(Dialect dialect, std::size_t most_digits) : dialect_(std::move(dialect)) {
        std::mt19937_64 random(dialect_.width + most_digits);
        for (std::size_t i = 0; i < Table::block_rows * dialect_.width; ++i) {
            cells_.push_back(
                draw_cell(random, most_digits, mark_of(i) == DecimalMark::comma ? ',' : '.'));
            text_ += cells_.back() + ((i + 1) % dialect_.width == 0 ? '\n' : dialect_.delimiter);
        }
    }

    /// Also that at least this share of the cells were read as short decimals.
    void check(double share = 0) const {
        const TableOutline outline = outline_of(Table::block_rows, dialect_.marks);
        BlockPacker packer(outline, 0);
        RecordReader reader(text_, dialect_);
        double short_ones = 0;
        for (std::size_t row = 0; row < outline.rows; ++row) {
            const std::span<const Cell> cells = reader.split(reader.next().value());
            check_row(row, cells);
            packer.add_row(cells);
            for (const Cell& cell : cells) short_ones += cell.decimal ? 1 : 0;
        }
        std::vector<std::size_t> all(dialect_.width);
        std::iota(all.begin(), all.end(), 0);
        unpack_block(outline, 0, packer.bytes(), all, std::bind_front(&Block::check_row, this));
        EXPECT_GE(short_ones, share * static_cast<double>(cells_.size()));
    }

private:
    [[nodiscard]] DecimalMark mark_of(std::size_t i) const {
        return dialect_.marks[i % dialect_.width];
    }

    void check_row(std::size_t row, std::span<const Cell> cells) const {
        ASSERT_EQ(cells.size(), dialect_.width);
        for (std::size_t j = 0; j < cells.size(); ++j)
            expect_cell(cells[j], cells_[row * cells.size() + j], mark_of(j));
    }

    Dialect dialect_;
    std::vector<std::string> cells_;
    std::string text_;
};

TEST(Cells, KeepTheirValuesAndSpellingsWhenReadAndWhenPacked) {
    using enum DecimalMark;
    on_every_target([] {
        for (const auto& [delimiter, mark] :
             {std::pair(',', point), {';', comma}, {' ', likely_point}, {';', unknown}}) {
            for (const std::size_t width : {1U, 7U, 200U}) {
                for (const std::size_t digits : {4U, 10U, 26U})
                    Block({delimiter, width, {width, mark}}, digits).check();
            }
        }
        Block({';', 3, {point, comma, unknown}}, 6).check();
        Block({',', 200, {200, point}}, 7).check(0.3);
    });
}

TEST(Cells, ArePackedSmallUnlessTheyAreText) {
    const std::string essay(70'000, 'x');
    for (const auto& [text, size] : {std::pair<std::string_view, std::size_t>("-0.00", 4),
                                     {"134217727", 4},
                                     {"-0.9999999999999999999", 12},
                                     {"007", 15},
                                     {essay, 70'012}}) {
        const TableOutline outline = outline_of(1, {DecimalMark::point});
        BlockPacker packer(outline, 0);
        packer.add_row(std::array{Cell{text, parse_number(text).value_or(NAN)}});
        EXPECT_EQ(packer.bytes().size(), size);
        unpack_block(outline, 0, packer.bytes(), std::array<std::size_t, 1>{0},
                     [&, spelling = text](std::size_t /*row*/, std::span<const Cell> cells) {
                         expect_cell(cells[0], spelling, DecimalMark::point);
                     });
    }
}

TEST(Records, AreTheSameOnAnyThreads) {
    using Found = std::vector<std::pair<const char*, std::size_t>>;
    std::mt19937_64 random(1);
    for (unsigned round = 0; round < 300; ++round) {
        std::string text;
        for (std::size_t i = 0; i < 60; ++i)
            text += std::array{"a", ",", "\n", "\r\n", "\r", ",\"b\nc\","}[random() % 6];
        if (round % 10 == 0) text += "\n\"open\n";
        const auto find = [&](unsigned threads) {
            Found found;
            try {
                RecordFinder(text, {',', 2}, threads).for_each([&](const auto& record) {
                    EXPECT_EQ(record.lines_above + 1, line_number(text, record.text.data()));
                    found.emplace_back(record.text.data(), record.text.size());
                    return true;
                });
            } catch (const UnclosedQuote& quote) {
                found.emplace_back(quote.place, 0);
            }
            return found;
        };
        EXPECT_EQ(find(2 + round % 7), find(1));
    }
}

}  // namespace
}  // namespace rosenblatt::test
