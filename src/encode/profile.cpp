// Each block's moments are taken about its first value, and the blocks are merged in file order
// (Chan, Golub and LeVeque, 1979), so the result is accurate and doesn't depend on the threads.

#include "encode/profile.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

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
    unsigned count = 0;

    void add(double value) {
        if (count++ == 0) [[unlikely]]
            origin = value;
        const double offset = value - origin;
        sum += offset;
        range.squares += offset * offset;
        range.lowest = std::min(range.lowest, value);
        range.highest = std::max(range.highest, value);
    }

    [[nodiscard]] Moments moments() const {
        if (count == 0) return {};
        const double shift = sum / count;
        return {static_cast<double>(count), origin + shift, range.squares - sum * shift,
                range.lowest, range.highest};
    }
};

/// Numbers that are all different in so many rows are taken to be so in the rest.
constexpr std::size_t rows_to_tell_identifiers = std::size_t{1} << 20U;
/// After each run of so many blocks, the rarest texts are forgotten if all take too much memory.
constexpr std::size_t blocks_in_a_run = 128;
constexpr std::size_t most_text_bytes = std::size_t{64} << 20U;

std::size_t bytes_of(std::string_view text) { return 72 + text.size(); }

std::size_t bytes_of(const TextMap& counts) {
    std::size_t bytes = 0;
    for (const auto& entry : counts) bytes += bytes_of(entry.first);
    return bytes;
}

void add_counts(TextMap& total, TextMap& part) {
    for (const auto& [text, count] : part) tally(total, text, count);
    part = {};
}

std::vector<std::size_t> with_many_spellings(const Profile& found, const ProfilePlan& plan) {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < found.columns.size(); ++i) {
        if (found.columns[i].words.is_large() && plan.collect[i] != Collect::words)
            columns.push_back(i);
    }
    return columns;
}

/// Adds the counts to `found`, and the numbers to `sums`.
void profile_block(const Table& table, std::size_t block, const ProfilePlan& plan, Profile& found,
                   std::vector<ShiftedSums>& sums) {
    const ColumnRoles& roles = plan.roles;
    sums.resize(roles.features.size());
    const bool is_early = table.first_row + block * Table::block_rows < rows_to_tell_identifiers;
    std::size_t bytes = 0;
    WordSplitter splitter;
    std::size_t rows = 0;
    const std::vector<std::size_t> large = with_many_spellings(found, plan);
    table.read_block(block, [&](std::size_t row, std::span<const Cell> cells) {
        const auto count_text = [&](TextMap& counts, std::size_t column) {
            if (!tally(counts, cells[column].text)) return;
            table.require_utf8(row, column, cells[column].text);
            bytes += bytes_of(cells[column].text);
        };
        if (!is_chosen(plan.chosen, row) || weight_in(table, roles, row, cells) == 0) return;
        count_text(found.labels, roles.label.value());
        const std::string_view label = cells[*roles.label].text;
        if (plan.encoder != nullptr ? plan.encoder->encode(label) < 0 : is_missing(label)) return;
        ++rows;
        const std::span features = roles.features;
        const std::span collect = plan.collect;
        const std::span own = sums;
        for (const std::size_t i : large) found.columns[i].words.expect(cells[features[i]].text);
        for (std::size_t i = 0; i < features.size(); ++i) {
            const Cell& cell = cells[features[i]];
            if (cell.is_number() && collect[i] < Collect::spellings) [[likely]] {
                own[i].add(cell.number);
                if (collect[i] == Collect::candidate && is_early)
                    found.columns[i].values.push_back(cell.number);
            } else if (plan.collect[i] != Collect::words) {
                count_text(found.columns[i].words, roles.features[i]);
            } else if (!is_missing(cell.text)) {
                for (const std::string_view word : splitter.split(cell.text))
                    bytes += tally(found.columns[i].words, word) ? bytes_of(word) : 0;
            }
        }
    });
    found.rows += rows;
    found.bytes += bytes;
}

class Profiler {
public:
    Profiler(const ProfilePlan& plan, const Workers& workers)
        : plan_(plan),
          workers_(workers),
          blank_{0, std::vector<ColumnProfile>(plan.roles.features.size()), {}},
          partial_{blank_} {}

    /// Returns whether it wants more.
    bool add(const Table& table) {
        introduce(table);
        const std::size_t first = table.first_row / Table::block_rows;
        const std::size_t blocks = std::min(table.blocks(), plan_.most_blocks - first);
        const unsigned threads = workers_.threads_for_bytes(table.bytes);
        if (partial_.size() < threads) partial_.resize(threads, blank_);
        for (std::size_t done = 0; done < blocks;) {
            const std::size_t count =
                std::min(blocks - done, blocks_in_a_run - (first + done) % blocks_in_a_run);
            std::vector<std::vector<ShiftedSums>> sums(count);
            sums[0] = std::exchange(unfinished_, {});
            parallel_for(count, threads, [&](std::size_t i, unsigned worker) {
                profile_block(table, done + i, plan_, partial_[worker], sums[i]);
            });
            done += count;
            rows_seen_ = table.first_row + std::min(table.rows, done * Table::block_rows);
            if (rows_seen_ % Table::block_rows != 0) unfinished_ = std::exchange(sums.back(), {});
            for (const auto& block : sums) add_numbers(block);
            if (rows_seen_ % (blocks_in_a_run * Table::block_rows) == 0) save_memory(table);
            workers_.tell("reading", done, blocks);
        }
        return partial_[0].is_whole = rows_seen_ / Table::block_rows < plan_.most_blocks;
    }

    Profile finish() && {
        add_numbers(unfinished_);
        gather();
        return std::move(partial_[0]);
    }

private:
    void introduce(const Table& table) {
        table.spell_out(plan_.roles.label.value());
        for (std::size_t i = 0; i < plan_.collect.size(); ++i) {
            if (plan_.collect[i] >= Collect::spellings) table.spell_out(plan_.roles.features[i]);
            if (table.first_row != 0) continue;
            partial_[0].columns[i].mark = table.mark_of(plan_.roles.features[i]);
            partial_[0].columns[i].is_candidate =
                is_named_like_identifier(table, plan_.roles.features[i]);
        }
    }

    void add_numbers(const std::vector<ShiftedSums>& sums) {
        for (std::size_t i = 0; i < sums.size(); ++i)
            partial_[0].columns[i].numbers.merge(sums[i].moments());
    }

    /// Moves the threads' counts to the first.
    void gather() {
        Profile& total = partial_[0];
        for (Profile& part : std::span(partial_).subspan(1)) {
            total.rows += std::exchange(part.rows, 0);
            const unsigned threads = workers_.threads_for_bytes(std::exchange(part.bytes, 0));
            add_counts(total.labels, part.labels);
            parallel_for(total.columns.size(), threads, [&](std::size_t i, unsigned /*worker*/) {
                add_counts(total.columns[i].words, part.columns[i].words);
                const std::vector<double> values = std::exchange(part.columns[i].values, {});
                total.columns[i].values.insert(total.columns[i].values.end(), values.begin(),
                                               values.end());
            });
        }
    }

    void save_memory(const Table& table) {
        std::size_t at_most = 0;
        for (const Profile& part : partial_) at_most += part.bytes;
        if (at_most <= most_text_bytes) return;
        gather();
        Profile& total = partial_[0];
        require_few_labels(total.labels,
                           table.source + ", " + table.describe_column(plan_.roles.label.value()));
        std::vector<std::size_t> sizes;
        for (const ColumnProfile& column : total.columns) sizes.push_back(bytes_of(column.words));
        const auto all = [&] { return std::reduce(sizes.begin(), sizes.end()); };
        for (const bool is_over = all() > most_text_bytes;
             is_over && all() > most_text_bytes / 2;) {
            const auto largest = std::ranges::max_element(sizes);
            ColumnProfile& column =
                total.columns[static_cast<std::size_t>(largest - sizes.begin())];
            column.forgotten += keep_commonest(column.words, column.words.size() * 2 / 3);
            *largest = bytes_of(column.words);
        }
        total.bytes = all() + bytes_of(total.labels);
    }

    const ProfilePlan& plan_;
    const Workers& workers_;
    Profile blank_;
    /// One for each thread.
    std::vector<Profile> partial_;
    /// Of a block that goes on in the next piece.
    std::vector<ShiftedSums> unfinished_;
    std::size_t rows_seen_ = 0;
};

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

Profile profile_table(const Tables& tables, const ProfilePlan& plan, const Workers& workers) {
    Profiler profiler(plan, workers);
    tables([&](const Table& table) { return profiler.add(table); });
    return std::move(profiler).finish();
}

}  // namespace rosenblatt
