#include "learn/budget.hpp"

#include <algorithm>
#include <limits>

#include "model/learners.hpp"
#include "simd/row.hpp"

namespace rosenblatt {
namespace {

constexpr std::uint64_t fewest_epochs = 10;

std::size_t count_nonzeros(const Batch& batch) {
    return std::visit(
        [&](const auto& matrix) {
            std::size_t count = 0;
            for (std::size_t nth = 0; nth < batch.size(); ++nth) {
                const auto x = row_at(matrix, batch.row_number(nth));
                count +=
                    x.size - static_cast<std::size_t>(std::count(x.values, x.values + x.size, 0));
            }
            return count;
        },
        batch.rows());
}

}  // namespace

Extent extent_of(const Batch& batch) {
    return {batch.size(), column_count(batch.rows()), [&batch] { return count_nonzeros(batch); }};
}

std::uint64_t epoch_work(const Extent& extent, std::size_t planes) {
    constexpr std::size_t per_epoch = 10'000;
    constexpr std::size_t per_row = 48;
    constexpr std::size_t per_test = 8;
    constexpr std::size_t per_sparse_value = 6;
    const std::size_t values =
        std::min(extent.rows * extent.columns, per_sparse_value * extent.nonzeros());
    return per_epoch + extent.rows * (per_row + per_test * planes) + values * planes;
}

std::uint64_t epoch_limit(const Options& options, const Extent& extent, std::size_t planes) {
    if (options.epochs) return *options.epochs;
    // Each epoch makes an update or is the last, unless a penalty keeps it going.
    if (options.max_updates && !options.penalty.applies()) {
        return std::numeric_limits<std::uint64_t>::max();
    }
    const auto affordable = [&] {
        return std::max(fewest_epochs, work_in_a_second / epoch_work(extent, planes));
    };
    const LearnerDefaults& usual = defaults_of(options.algorithm);
    if (usual.is_textbook()) return affordable();

    const std::uint64_t rows = extent.rows;
    std::uint64_t epochs = 20'000 / rows;
    // A kernel fits a few rows in fine detail, as parity needs, only slowly.
    if (options.algorithm == Algorithm::kernel) epochs = std::max(epochs, 4'000'000 / rows / rows);
    epochs = std::clamp<std::uint64_t>(epochs, usual.fewest_epochs, 1'000);
    return searches(options) ? std::min(epochs * rows, affordable()) : epochs;
}

std::uint64_t extended_epoch_limit(const Options& options, std::uint64_t usual) {
    return options.epochs ? usual : std::max<std::uint64_t>(usual, 6);
}

bool has_made_few(std::uint64_t updates, const Batch& batch) {
    return 5 * updates < 2 * batch.size();
}

}  // namespace rosenblatt
