#include "evaluate/folds.hpp"

#include <numeric>

#include "learn/row_order.hpp"

namespace rosenblatt {

std::vector<std::uint32_t> deal_folds(const Examples& examples, std::size_t classes,
                                      std::size_t folds, std::uint64_t seed) {
    std::vector<std::size_t> used;
    // Each class starts where the last one ended, which keeps the folds the same size.
    std::vector<std::size_t> next(classes + 1);
    for (std::size_t row = 0; row < examples.labels.size(); ++row) {
        if (!examples.weights.empty() && examples.weights[row] == 0) continue;
        used.push_back(row);
        ++next[static_cast<std::size_t>(examples.labels[row]) + 1];
    }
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

}  // namespace rosenblatt
