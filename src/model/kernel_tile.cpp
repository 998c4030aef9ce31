#include "model/kernel_tile.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rosenblatt {
namespace {

/// Their lines of values stay in the first-level cache.
constexpr std::size_t vectors_at_once = 48;

}  // namespace

template <class T>
KernelTile<T>::KernelTile(const Kernel& kernel, const SupportView<T>& support, std::size_t planes)
    : kernel_(kernel),
      support_(support),
      sums_(planes * capacity),
      values_(vectors_at_once * capacity) {
    if (support.is_sparse()) {
        line_of_column_ = Buffer<std::uint32_t>(support.features);
    } else {
        lines_ = Buffer<T>(support.features * capacity);
    }
}

template <class T>
void KernelTile<T>::load(const Rows& rows, std::span<const std::size_t> chosen) {
    std::fill_n(sums_.data(), sums_.size(), 0);
    if (table_ != nullptr) {
        chosen_ = chosen;
        tile_.rows = chosen.size();
        for (std::size_t lane = 0; lane < chosen.size(); ++lane)
            norms_[lane] = table_->squared_norms[chosen[lane]];
        return;
    }
    std::visit(
        [&](const auto& matrix) {
            support_.is_sparse() ? load_sparse(matrix, chosen) : load_dense(matrix, chosen);
        },
        rows);
    tile_ = {lines_.data(), support_.is_sparse() ? used_columns_.size() + 1 : support_.features,
             chosen.size(), line_of_column_.data()};
    kernels_.squared_norms(tile_, norms_.data());
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
        if (!(norms_[lane] < std::numeric_limits<T>::max() / 4)) throw NotFinite();
    }
}

template <class T>
void KernelTile<T>::tabulate(const Dense<T>& matrix, std::span<const std::size_t> chosen,
                             std::span<const std::size_t> others, ProductTable<T>& table) {
    load(matrix, chosen);
    dense_.clear();
    for (const std::size_t row : others) dense_.push_back(row_at(matrix, row));
    Buffer<T> products(others.size() * capacity);
    multipliers().dense(tile_, dense_, products.data());
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
        table.squared_norms[chosen[lane]] = norms_[lane];
        for (std::size_t i = 0; i < others.size(); ++i) {
            table.products[others[i] * matrix.rows + chosen[lane]] =
                table.products[chosen[lane] * matrix.rows + others[i]] =
                    products[i * capacity + lane];
        }
    }
}

template <class T>
template <class Matrix>
void KernelTile<T>::load_dense(const Matrix& matrix, std::span<const std::size_t> chosen) {
    const auto centred = [center = support_.center](double value, std::size_t column) {
        return static_cast<T>(center.empty() ? value : value - center[column]);
    };
    // A strip of columns at a time, so that the lines being filled stay in the cache.
    constexpr std::size_t strip = 32;
    for (std::size_t left = 0; left < support_.features; left += strip) {
        const std::size_t right = std::min(support_.features, left + strip);
        for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
            const auto x = row_at(matrix, chosen[lane]);
            for (std::size_t j = left; j < right; ++j) {
                lines_[j * capacity + lane] =
                    centred(RowOf<Matrix>::is_sparse ? 0 : x.values[j], j);
            }
        }
    }
    for (std::size_t lane = 0; RowOf<Matrix>::is_sparse && lane < chosen.size(); ++lane) {
        const auto x = row_at(matrix, chosen[lane]);
        for (std::size_t i = 0; i < x.size; ++i)
            lines_[x.column(i) * capacity + lane] = centred(x.values[i], x.column(i));
    }
}

template <class T>
template <class Matrix>
void KernelTile<T>::load_sparse(const Matrix& matrix, std::span<const std::size_t> chosen) {
    for (const std::size_t column : used_columns_) line_of_column_[column] = 0;
    used_columns_.clear();
    const auto for_each_entry = [&](auto visit) {
        for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
            const auto x = row_at(matrix, chosen[lane]);
            for (std::size_t i = 0; i < x.size; ++i) {
                if (x.values[i] != 0) visit(lane, x.column(i), static_cast<T>(x.values[i]));
            }
        }
    };
    for_each_entry([&](std::size_t /*lane*/, std::size_t column, T /*value*/) {
        if (std::exchange(line_of_column_[column], 1) == 0) used_columns_.push_back(column);
    });
    // In column order, a row's norm doesn't depend on the rows beside it.
    std::sort(used_columns_.begin(), used_columns_.end());
    std::uint32_t lines = 1;
    for (const std::size_t column : used_columns_) line_of_column_[column] = lines++;
    if (lines_.size() < lines * capacity) lines_ = Buffer<T>(2 * capacity * lines);
    std::fill_n(lines_.data(), lines * capacity, 0);
    for_each_entry([&](std::size_t lane, std::size_t column, T value) {
        lines_[line_of_column_[column] * capacity + lane] = value;
    });
}

template <class T>
const typename simd::TileKernels<T>::Multipliers& KernelTile<T>::multipliers() const {
    // A linear kernel has no later step that rounds differently between CPUs, so nor may this one.
    return kernel_.kind == KernelKind::linear ? kernels_.unfused : kernels_.fused;
}

template <class T>
void KernelTile<T>::multiply_listed(T* products) {
    if (table_ != nullptr) {
        for (std::size_t i = 0; i < listed_.size(); ++i) {
            const T* known = &table_->products[static_cast<std::size_t>(support_.rows[listed_[i]]) *
                                               table_->squared_norms.size()];
            for (std::size_t lane = 0; lane < chosen_.size(); ++lane)
                products[i * capacity + lane] = known[chosen_[lane]];
        }
        return;
    }
    dense_.clear();
    sparse_.clear();
    for (const std::size_t vector : listed_) {
        if (support_.is_sparse()) {
            const std::size_t start = support_.offsets[vector];
            sparse_.push_back({support_.values + start, support_.indices + start,
                               support_.offsets[vector + 1] - start});
        } else {
            dense_.push_back({support_.values + vector * support_.features, support_.features});
        }
    }
    support_.is_sparse() ? multipliers().sparse(tile_, sparse_, products)
                         : multipliers().dense(tile_, dense_, products);
}

template <class T>
void KernelTile<T>::evaluate_listed(T* values) {
    multiply_listed(values);
    listed_norms_.clear();
    for (const std::size_t vector : listed_)
        listed_norms_.push_back(support_.squared_norms[vector]);
    const auto gamma = static_cast<T>(kernel_.gamma.value_or(1));
    if (kernel_.kind == KernelKind::rbf)
        kernels_.gaussian(values, listed_norms_, norms_.data(), tile_.rows, gamma);
    if (kernel_.kind == KernelKind::poly) {
        kernels_.polynomial(values, listed_.size(), gamma, static_cast<T>(kernel_.coef0),
                            kernel_.degree);
    }
}

template <class T>
void KernelTile<T>::add(std::span<const Term> terms, double* signs) {
    while (!terms.empty()) {
        listed_.clear();
        renumbered_.clear();
        for (const Term& term : terms) {
            if (listed_.empty() || listed_.back() != term.vector) {
                if (listed_.size() == vectors_at_once) break;
                listed_.push_back(term.vector);
            }
            renumbered_.emplace_back(term).vector = static_cast<std::uint32_t>(listed_.size() - 1);
        }
        evaluate_listed(values_.data());
        add_evaluated(renumbered_, signs);
        terms = terms.subspan(renumbered_.size());
    }
}

template <class T>
void KernelTile<T>::evaluate(std::size_t vectors) {
    if (values_.size() < vectors * capacity) values_ = Buffer<T>(vectors * capacity);
    for (std::size_t first = 0; first < vectors; first += vectors_at_once) {
        listed_.resize(std::min(vectors_at_once, vectors - first));
        std::iota(listed_.begin(), listed_.end(), static_cast<std::uint32_t>(first));
        evaluate_listed(&values_[first * capacity]);
    }
}

template <class T>
void KernelTile<T>::add_evaluated(std::span<const Term> terms, double* signs) {
    kernels_.add_terms(values_.data(), terms, tile_.rows, sums_.data(), signs);
}

template <class T>
double KernelTile<T>::with_itself(std::size_t lane) const {
    if (kernel_.kind == KernelKind::rbf) return 1;
    if (kernel_.kind == KernelKind::linear) return norms_[lane];
    return std::pow(kernel_.gamma.value_or(1) * norms_[lane] + kernel_.coef0, kernel_.degree);
}

template class KernelTile<float>;
template class KernelTile<double>;

}  // namespace rosenblatt
