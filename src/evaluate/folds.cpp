#include "evaluate/folds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/row_order.hpp"
#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

/// Calls visit(row, label) for each row whose weight isn't 0.
void for_each_weighed_row(const Examples& examples, auto visit) {
    for (std::size_t row = 0; row < examples.labels.size(); ++row) {
        if (examples.weights.empty() || examples.weights[row] != 0)
            visit(row, static_cast<std::size_t>(examples.labels[row]));
    }
}

}  // namespace

std::vector<std::uint32_t> deal_folds(const Examples& examples, std::size_t classes,
                                      std::size_t folds, std::uint64_t seed) {
    std::vector<std::size_t> used;
    // Each class starts where the last one ended, which keeps the folds the same size.
    std::vector<std::size_t> next(classes + 1);
    for_each_weighed_row(examples, [&](std::size_t row, std::size_t label) {
        used.push_back(row);
        ++next[label + 1];
    });
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::size_t> order(used.size());
    RowOrder(order.size(), Order::shuffle, seed, UINT64_MAX - 1).next(order);
    std::vector fold_of(examples.labels.size(), static_cast<std::uint32_t>(folds));
    for (const std::size_t nth : order) {
        fold_of[used[nth]] = static_cast<std::uint32_t>(
            next[static_cast<std::size_t>(examples.labels[used[nth]])]++ % folds);
    }
    return fold_of;
}

std::vector<std::size_t> rows_of_each_class(const Examples& examples, std::size_t classes) {
    std::vector<std::size_t> counts(classes);
    for_each_weighed_row(examples, [&](std::size_t /*row*/, std::size_t k) { ++counts.at(k); });
    return counts;
}

// Selection sampling: a row is taken with the chance (rows still wanted) / (rows still to come).
std::vector<std::size_t> choose_from_each_class(const Examples& examples,
                                                std::vector<std::size_t> counts,
                                                std::vector<std::size_t> wanted, Random random) {
    std::vector<std::size_t> chosen;
    chosen.reserve(std::reduce(wanted.begin(), wanted.end()));
    for_each_weighed_row(examples, [&](std::size_t row, std::size_t k) {
        if (random.below(counts[k]--) >= wanted[k]) return;
        --wanted[k];
        chosen.push_back(row);
    });
    return chosen;
}

std::vector<std::size_t> rows_to_hold_out(const Examples& examples, std::size_t classes,
                                          double share, std::uint64_t seed) {
    const std::vector<std::size_t> counts = rows_of_each_class(examples, classes);
    std::vector<std::size_t> wanted = counts;
    for (std::size_t& rows : wanted) {
        // 0.07 × 100 is a little over 7 in floating point.
        const double own = std::ceil(share * static_cast<double>(rows) * (1 - 1e-12));
        if (rows != 0) rows = std::min(rows - 1, static_cast<std::size_t>(own));
    }
    auto rows = choose_from_each_class(examples, counts, wanted, Random(seed, UINT64_MAX - 2));
    if (rows.empty()) throw InputError("no rows can be held out, since no class has two");
    return rows;
}

}  // namespace rosenblatt
