// Each block's moments are taken about its first value, and the blocks are merged in file order
// (Chan, Golub and LeVeque, 1979), so the result is accurate and doesn't depend on the threads.

#include "encode/profile.hpp"

#include <fmt/core.h>

#include "encode/column_kinds.hpp"
#include "encode/words.hpp"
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

/// Adds the counts to `found`, and returns the sums of the numbers.
std::vector<ShiftedSums> profile_block(const Table& table, std::size_t block,
                                       const ProfilePlan& plan, Profile& found) {
    const ColumnRoles& roles = plan.roles;
    std::vector<ShiftedSums> sums(roles.features.size());
    WordSplitter splitter;
    std::size_t rows = 0;
    table.read_block(block, [&](std::size_t row, std::span<const Cell> cells) {
        const auto count_text = [&](TextMap& counts, std::size_t column) {
            if (tally(counts, cells[column].text))
                table.require_utf8(row, column, cells[column].text);
        };
        if (!is_chosen(plan.chosen, row) || weight_in(table, roles, row, cells) == 0) return;
        count_text(found.labels, roles.label.value());
        const std::string_view label = cells[*roles.label].text;
        if (plan.encoder != nullptr ? plan.encoder->encode(label) < 0 : is_missing(label)) return;
        ++rows;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const Cell& cell = cells[roles.features[i]];
            if (cell.is_number() && plan.collect[i] < Collect::spellings) {
                sums[i].add(cell.number);
                if (plan.collect[i] == Collect::candidate)
                    found.columns[i].values.push_back(cell.number);
            } else if (plan.collect[i] != Collect::words) {
                count_text(found.columns[i].words, roles.features[i]);
            } else if (!is_missing(cell.text)) {
                for (const std::string_view word : splitter.split(cell.text))
                    tally(found.columns[i].words, word);
            }
        }
    });
    found.rows += rows;
    return sums;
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

Profile profile_table(const Table& table, const ProfilePlan& plan, const Workers& workers) {
    const std::size_t count = plan.roles.features.size();
    const std::size_t blocks = divide_up(table.blocks(), plan.block_step);
    const auto threads = static_cast<unsigned>(
        std::min<std::size_t>(workers.threads_for_bytes(table.bytes), blocks));
    if (plan.roles.label) table.spell_out(*plan.roles.label);
    for (std::size_t i = 0; i < count; ++i) {
        if (plan.collect[i] >= Collect::spellings) table.spell_out(plan.roles.features[i]);
    }
    std::vector<Profile> partial(threads, {0, std::vector<ColumnProfile>(count), {}});
    std::vector<std::vector<ShiftedSums>> sums_of_block(blocks);
    workers.run("reading", blocks, threads, [&](std::size_t block, unsigned worker) {
        sums_of_block[block] = profile_block(table, block * plan.block_step, plan, partial[worker]);
    });

    Profile& total = partial[0];
    for (Profile& part : std::span(partial).subspan(1)) {
        total.rows += part.rows;
        add_counts(total.labels, part.labels);
        for (std::size_t i = 0; i < count; ++i) {
            ColumnProfile& column = total.columns[i];
            add_counts(column.words, part.columns[i].words);
            column.values.insert(column.values.end(), part.columns[i].values.begin(),
                                 part.columns[i].values.end());
        }
    }
    for (const auto& sums : sums_of_block) {
        for (std::size_t i = 0; i < count; ++i) total.columns[i].numbers.merge(sums[i].moments());
    }
    for (std::size_t i = 0; i < count; ++i)
        total.columns[i].is_candidate = is_named_like_identifier(table, plan.roles.features[i]);
    return std::move(total);
}

}  // namespace rosenblatt
