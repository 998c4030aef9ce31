#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "simd/lookahead.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

template <class Matrix>
struct IndexOf {
    using Type = std::int32_t;
};

template <class T, class Index>
struct IndexOf<Csr<T, Index>> {
    using Type = Index;
};

/// Room to copy some of a source's rows together, with their labels and weights.
template <class Matrix>
class GatheredRows {
    static constexpr bool is_sparse = RowOf<Matrix>::is_sparse;
    using Index = typename IndexOf<Matrix>::Type;

public:
    /// Sparse rows may be half as long again as usual.
    GatheredRows(const Lookahead<Matrix>& source, std::size_t rows)
        : values_((is_sparse ? rows + rows / 2 : rows) *
                  divide_up(source.matrix.values.size(), source.matrix.rows)),
          indices_(is_sparse ? values_.size() : 0),
          offsets_(is_sparse ? rows + 1 : 0),
          labels_(rows),
          weights_(source.weights != nullptr ? rows : 0) {}

    /// Returns false if the listed rows don't fit.
    bool fill(const Lookahead<Matrix> source, std::span<const std::size_t> rows) {
        std::size_t size = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const auto x = row_at(source.matrix, rows[i]);
            if (size + x.size > values_.size()) return false;
            const auto upcoming = source.upcoming(&rows[i]);
            prefetch_all(upcoming.values, upcoming.size);
            std::copy_n(x.values, x.size, values_.data() + size);
            if constexpr (is_sparse) {
                prefetch_all(upcoming.indices, upcoming.size);
                std::copy_n(x.indices, x.size, indices_.data() + size);
                offsets_[i + 1] = static_cast<Index>(size + x.size);
            }
            labels_[i] = source.labels[rows[i]];
            if (source.weights != nullptr) weights_[i] = source.weights[rows[i]];
            size += x.size;
        }
        rows_ = rows.size();
        size_ = size;
        return true;
    }

    /// The source, with these rows in place of its own.
    [[nodiscard]] Lookahead<Matrix> in_place_of(Lookahead<Matrix> source) const {
        source.matrix.rows = rows_;
        source.matrix.values = values_.view().first(size_);
        if constexpr (is_sparse) {
            source.matrix.indices = indices_.view().first(size_);
            source.matrix.offsets = offsets_.view().first(rows_ + 1);
        }
        source.labels = labels_.data();
        if (source.weights != nullptr) source.weights = weights_.data();
        return source;
    }

private:
    Buffer<typename Matrix::Value> values_;
    Buffer<Index> indices_;
    Buffer<Index> offsets_;
    Buffer<Label> labels_;
    Buffer<double> weights_;
    std::size_t rows_ = 0;
    std::size_t size_ = 0;
};

}  // namespace rosenblatt
