#pragma once

// What measuring and encoding a LIBSVM or IDX file share.

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "encode/dataset.hpp"
#include "io/idx.hpp"
#include "support/workers.hpp"

namespace rosenblatt {

/// Finds an index among a rising list of them, in a few steps however they are spread.
class IndexFinder {
public:
    explicit IndexFinder(std::span<const std::uint32_t> indices) : indices_(indices) {
        if (indices.back() - indices.front() == indices.size() - 1) return;
        shift_ = static_cast<unsigned>(std::bit_width(indices.back() / indices.size()));
        bucket_starts_.resize((std::size_t{indices.back()} >> shift_) + 2);
        for (const std::size_t index : indices) ++bucket_starts_[(index >> shift_) + 1];
        std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    }

    [[nodiscard]] std::optional<std::size_t> find(std::size_t index) const {
        if (index < indices_.front() || index > indices_.back()) return std::nullopt;
        if (bucket_starts_.empty()) return index - indices_.front();
        const std::uint32_t* bucket = &bucket_starts_[index >> shift_];
        const auto* found =
            std::lower_bound(&indices_[0] + bucket[0], &indices_[0] + bucket[1], index);
        if (*found != index) return std::nullopt;
        return found - indices_.data();
    }

private:
    std::span<const std::uint32_t> indices_;
    unsigned shift_ = 0;
    std::vector<std::uint32_t> bucket_starts_;
};

inline bool is_used(const Dataset& dataset, std::size_t row) {
    return dataset.weights.empty() || dataset.weights[row] != 0;
}

/// Calls visit(row, values, worker) for each row that is used.
template <class Visit>
void for_each_row(const IdxArray& data, const Dataset& dataset, std::string_view stage,
                  unsigned threads, const Workers& workers, Visit visit) {
    constexpr std::size_t block_rows = 1024;
    workers.run(stage, divide_up(data.rows(), block_rows), threads,
                [&](std::size_t block, unsigned worker) {
                    std::vector<double> values(data.columns());
                    const std::size_t last = std::min(data.rows(), (block + 1) * block_rows);
                    for (std::size_t row = block * block_rows; row < last; ++row) {
                        if (!is_used(dataset, row)) continue;
                        data.read_row(row, values);
                        visit(row, values, worker);
                    }
                });
}

}  // namespace rosenblatt
