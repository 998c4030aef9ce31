#include "io/frame.hpp"

#include <fmt/core.h>

#include "io/csv_sample.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

std::vector<Cell> cells_of(const std::vector<std::string>& texts) {
    std::vector<SampleRow> sample;
    for (const std::string& text :
         std::span(texts).first(std::min<std::size_t>(texts.size(), 1024))) {
        sample.push_back({text, {std::string(trim(text))}, {resembles_number(trim(text))}});
    }
    const DecimalMark mark = find_decimal_marks(sample, {',', 1})[0];
    std::vector<Cell> cells = {{"", NAN}};
    for (const std::string& text : texts)
        cells.push_back({trim(text), parse_formatted(trim(text), mark).value_or(NAN)});
    return cells;
}

class FrameTable final : public Table {
public:
    FrameTable(std::vector<FrameColumn> columns, std::vector<std::string> header, std::size_t count)
        : columns_(std::move(columns)), spelt_(columns_.size()) {
        source = "the frame";
        format = "a data frame";
        rows = count;
        bytes = 4 * rows * columns_.size();
        name_columns(std::move(header), columns_.size());
        for (const FrameColumn& column : columns_) {
            const auto is_place = [&](std::int32_t place) {
                return place >= -1 && place < std::ssize(column.texts);
            };
            if (column.numbers.size() + column.places.size() != rows ||
                !std::all_of(column.places.begin(), column.places.end(), is_place)) {
                throw InputError("the columns of the frame differ in length");
            }
            cells_.push_back(cells_of(column.texts));
        }
        if (rows == 0) throw InputError("the frame has no rows");
    }

    void read_block(std::size_t block, const RowVisitor& visit) const override {
        std::vector<Cell> cells(columns_.size());
        std::vector<std::string> spellings(columns_.size());
        for (std::size_t row = block * block_rows; row < std::min(rows, (block + 1) * block_rows);
             ++row) {
            for (std::size_t j = 0; j < cells.size(); ++j) {
                if (columns_[j].numbers.empty()) {
                    cells[j] = cells_[j][static_cast<std::size_t>(columns_[j].places[row]) + 1];
                    continue;
                }
                const double number = columns_[j].numbers[row];
                const bool spell = spelt_[j] ? !std::isnan(number) : std::isinf(number);
                cells[j] = {spell ? std::string_view(spellings[j] = fmt::format("{}", number)) : "",
                            std::isinf(number) ? NAN : number};
            }
            visit(row, cells);
        }
    }

    void spell_out(std::size_t column) const override { spelt_[column] = true; }

private:
    std::vector<FrameColumn> columns_;
    std::vector<std::vector<Cell>> cells_;
    mutable std::vector<bool> spelt_;
};

}  // namespace

std::unique_ptr<Table> open_frame(std::vector<FrameColumn> columns, std::vector<std::string> names,
                                  std::size_t rows) {
    return std::make_unique<FrameTable>(std::move(columns), std::move(names), rows);
}

}  // namespace rosenblatt
