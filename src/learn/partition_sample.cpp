// Tells whether each partition is a fair sample of all the rows, as mixing needs it to be.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/random.hpp"
#include "model/checked_rows.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/mixing.hpp"
#include "simd/row.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t most_rows = 256;
constexpr std::size_t most_sums = 1024;
/// Differences that explain less of the variance than this do no harm, however certain they are.
constexpr double harmless = 0.01;

double squared_length(std::span<const double> x) {
    return std::transform_reduce(x.begin(), x.end(), x.begin(), 0.0);
}

/// Columns past the last place wrap around with random signs, which keeps distances about as they
/// are (Weinberger and others, 2009).
template <class Row>
void fold(const Row& x, std::vector<double>& folded) {
    std::ranges::fill(folded, 0);
    for (std::size_t entry = 0; entry < x.size; ++entry) {
        const std::size_t column = x.column(entry);
        const double sign = column < most_sums || Random(0, column).below(2) == 0 ? 1 : -1;
        folded[column % most_sums] += sign * x.values[entry];
    }
}

/// By Pearson's χ², for each class against the rest.
bool classes_differ(std::span<const std::vector<std::uint64_t>> table, double by_chance) {
    std::vector<double> sizes;
    for (const auto& counts : table)
        sizes.push_back(std::accumulate(counts.begin(), counts.end(), 0.0));
    const double rows = std::reduce(sizes.begin(), sizes.end());
    for (std::size_t k = 0; k < table.front().size(); ++k) {
        double in_class = 0;
        for (const auto& counts : table) in_class += static_cast<double>(counts[k]);
        double chi_squared = 0;
        for (std::size_t p = 0; p < table.size(); ++p) {
            const double expected = sizes[p] * in_class / rows;
            const double gap = static_cast<double>(table[p][k]) - expected;
            if (expected > 0) chi_squared += gap * gap / expected;
        }
        if (chi_squared > by_chance + harmless * in_class) return true;
    }
    return false;
}

/// By an analysis of variance.
bool features_differ(std::span<const FeatureSample> samples, double by_chance) {
    FeatureSample all = {.sums = std::vector<double>(samples.front().sums.size())};
    double of_own_means = 0;
    for (const FeatureSample& sample : samples) {
        if (sample.rows == 0) continue;
        all.rows += sample.rows;
        std::ranges::transform(all.sums, sample.sums, all.sums.begin(), std::plus());
        all.squares += sample.squares;
        of_own_means += squared_length(sample.sums) / static_cast<double>(sample.rows);
    }
    const auto rows = static_cast<double>(all.rows);
    const double of_the_mean = squared_length(all.sums) / rows;
    return of_own_means - of_the_mean > (by_chance / rows + harmless) * (all.squares - of_the_mean);
}

}  // namespace

FeatureSample sample_features(const Rows& rows, std::span<const double> weights) {
    const CheckedRows checked(rows, column_count(rows), 1);
    if (!weights.empty() && weights.size() != row_count(rows))
        throw InputError("there must be a weight for each row, or for none");
    require_finite(checked.view(), weights);
    std::vector<std::size_t> used;
    for (std::size_t row = 0; row < weights.size(); ++row) {
        if (weights[row] != 0) used.push_back(row);
    }
    const std::size_t available = weights.empty() ? row_count(rows) : used.size();

    const std::size_t count = std::min(available, most_rows);
    std::vector<double> folded(std::min(column_count(rows), most_sums));
    FeatureSample sample = {.rows = count, .sums = folded};
    std::visit(
        [&](const auto& matrix) {
            for (std::size_t i = 0; i < count; ++i) {
                const std::size_t nth = i * available / count;
                fold(row_at(matrix, weights.empty() ? nth : used[nth]), folded);
                std::ranges::transform(sample.sums, folded, sample.sums.begin(), std::plus());
                sample.squares += squared_length(folded);
            }
        },
        checked.view());
    return sample;
}

bool partitions_differ(std::span<const std::vector<std::uint64_t>> rows_per_class,
                       std::span<const FeatureSample> samples) {
    if (samples.size() != rows_per_class.size())
        throw InputError("each partition needs both its counts and its sample");
    if (samples.size() < 2) return false;
    for (std::size_t p = 1; p < samples.size(); ++p) {
        if (samples[p].sums.size() != samples[0].sums.size() ||
            rows_per_class[p].size() != rows_per_class[0].size())
            throw InputError("the partitions differ in their number of features or classes");
    }
    // Six standard deviations above the mean of χ².
    const auto freedom = static_cast<double>(samples.size() - 1);
    const double by_chance = freedom + 6 * std::sqrt(2 * freedom);
    return classes_differ(rows_per_class, by_chance) || features_differ(samples, by_chance);
}

}  // namespace rosenblatt
