// Each block's moments are taken about its first value, and the blocks are merged in file order
// (Chan, Golub and LeVeque, 1979), so the result is accurate and doesn't depend on the threads.

#include "encode/profile.hpp"

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

struct ShiftedSums {
    Moments range;
    double origin = 0;
    double sum = 0;

    void add(double value) {
        if (range.count == 0) origin = value;
        const double offset = value - origin;
        ++range.count;
        sum += offset;
        range.squares += offset * offset;
        range.lowest = std::min(range.lowest, value);
        range.highest = std::max(range.highest, value);
    }

    [[nodiscard]] Moments moments() const {
        if (range.count == 0) return {};
        const double shift = sum / range.count;
        return {range.count, origin + shift, range.squares - sum * shift, range.lowest,
                range.highest};
    }
};

void add_counts(TextMap& total, TextMap& part) {
    total.merge(part);
    for (const auto& [text, count] : part) tally(total, text, count);
}

}  // namespace

void Moments::merge(const Moments& other) {
    if (other.count == 0) return;
    if (count == 0) {
        *this = other;
        return;
    }
    const double gap = other.mean - mean;
    const double share = other.count / (count + other.count);
    squares += other.squares + gap * gap * count * share;
    mean += gap * share;
    count += other.count;
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
}

double weight_in(const Table& table, const ColumnRoles& roles, std::size_t row,
                 std::span<const Cell> cells) {
    if (!roles.weight) return 1;
    const Cell& cell = cells[*roles.weight];
    if (cell.number >= 0) return cell.number;
    throw InputError(fmt::format("{}: expected a weight of 0 or more, found {}",
                                 table.locate(row, *roles.weight), in_quotes(cell.text)));
}

Profile profile_table(const Table& table, const ColumnRoles& roles,
                      const std::vector<std::uint8_t>& as_words, const LabelEncoder* encoder,
                      const Workers& workers) {
    const std::size_t count = roles.features.size();
    const auto threads = static_cast<unsigned>(
        std::min<std::size_t>(workers.threads_for_bytes(table.bytes), table.blocks()));
    std::vector<Profile> partial(threads, {0, std::vector<ColumnProfile>(count), {}});
    std::vector<std::vector<ShiftedSums>> sums_of_block(table.blocks());

    workers.run("reading", table.blocks(), threads, [&](std::size_t block, unsigned worker) {
        Profile& found = partial[worker];
        std::vector<ShiftedSums> sums(count);
        std::size_t rows = 0;
        table.read_block(block, [&](std::size_t row, std::span<const Cell> cells) {
            const auto count_text = [&](TextMap& counts, std::size_t column) {
                const std::string_view text = cells[column].text;
                if (!tally(counts, text) || is_utf8(text)) return;
                throw InputError(table.locate(row, column) + ": " + not_utf8_message(text));
            };
            if (weight_in(table, roles, row, cells) == 0) return;
            if (roles.label) {
                count_text(found.labels, *roles.label);
                const std::string_view label = cells[*roles.label].text;
                if (encoder != nullptr ? encoder->encode(label) < 0 : is_missing(label)) return;
            }
            ++rows;
            for (std::size_t i = 0; i < count; ++i) {
                const Cell& cell = cells[roles.features[i]];
                if (cell.is_number() && as_words[i] == 0) {
                    sums[i].add(cell.number);
                } else {
                    count_text(found.columns[i].words, roles.features[i]);
                }
            }
        });
        found.rows += rows;
        sums_of_block[block] = std::move(sums);
    });

    Profile& total = partial[0];
    for (Profile& part : std::span(partial).subspan(1)) {
        total.rows += part.rows;
        add_counts(total.labels, part.labels);
        for (std::size_t i = 0; i < count; ++i)
            add_counts(total.columns[i].words, part.columns[i].words);
    }
    for (const auto& sums : sums_of_block) {
        for (std::size_t i = 0; i < count; ++i) total.columns[i].numbers.merge(sums[i].moments());
    }
    return std::move(total);
}

}  // namespace rosenblatt
