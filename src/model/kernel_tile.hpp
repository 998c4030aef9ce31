#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "model/plain_score.hpp"
#include "rosenblatt/kernel_model.hpp"
#include "simd/tile.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

/// A view of support vectors, which may still be growing.
template <class T>
struct SupportView {
    std::size_t features;
    const T* values;
    /// Null for dense vectors.
    const std::uint32_t* indices;
    const std::uint64_t* offsets;
    const double* squared_norms;
    std::span<const double> center;
    /// The training row of each. Needed only with a ProductTable.
    const std::int64_t* rows = nullptr;

    [[nodiscard]] bool is_sparse() const { return offsets != nullptr; }
};

/// x·z for each pair of a few dense rows, and each row's ‖x‖², by row number.
template <class T>
struct ProductTable {
    explicit ProductTable(std::size_t rows) : products(rows * rows), squared_norms(rows) {}

    Buffer<T> products;
    Buffer<T> squared_norms;
};

/// Some rows side by side, and the running sum of each plane's terms for each of them.
/// The kernel is evaluated as a matrix product of the rows with many support vectors at once.
template <class T>
class KernelTile {
public:
    static constexpr std::size_t capacity = simd::tile_rows<T>;

    KernelTile(const Kernel& kernel, const SupportView<T>& support, std::size_t planes);

    /// Takes up to `capacity` of the rows, and sets their sums to 0. Throws NotFinite.
    void load(const Rows& rows, std::span<const std::size_t> chosen);

    /// Enters in the table what `load` and `add` would find for the chosen rows with the others,
    /// which is the same either way round.
    void tabulate(const Dense<T>& matrix, std::span<const std::size_t> chosen,
                  std::span<const std::size_t> others, ProductTable<T>& table);
    /// From now on, takes those from the table.
    void look_up_in(const ProductTable<T>& table) { table_ = &table; }

    /// Adds the terms in their order. With `signs`, laid out like the sums, each term also votes.
    void add(std::span<const Term> terms, double* signs = nullptr);

    /// The same for terms that keep coming back to the first `vectors` support vectors: `evaluate`
    /// once, and then `add_evaluated` as often as needed.
    void evaluate(std::size_t vectors);
    void add_evaluated(std::span<const Term> terms, double* signs = nullptr);

    [[nodiscard]] double& sum(std::size_t plane, std::size_t lane) {
        return sums_[plane * capacity + lane];
    }
    [[nodiscard]] double squared_norm(std::size_t lane) const { return norms_[lane]; }
    /// K(x, x).
    [[nodiscard]] double with_itself(std::size_t lane) const;

private:
    template <class Matrix>
    void load_dense(const Matrix& matrix, std::span<const std::size_t> chosen);
    template <class Matrix>
    void load_sparse(const Matrix& matrix, std::span<const std::size_t> chosen);
    [[nodiscard]] const typename simd::TileKernels<T>::Multipliers& multipliers() const;
    /// These write a line of products, or of kernel values, for each of the listed vectors.
    void multiply_listed(T* products);
    void evaluate_listed(T* values);

    Kernel kernel_;
    SupportView<T> support_;
    simd::TileKernels<T> kernels_ = simd::tile_kernels<T>();
    simd::Tile<T> tile_;
    Buffer<T> lines_;
    Buffer<T> norms_{capacity};
    Buffer<double> sums_;
    /// Sparse rows get a line for each column that they use. Line 0 is zeros, for all the others.
    Buffer<std::uint32_t> line_of_column_;
    std::vector<std::size_t> used_columns_;

    const ProductTable<T>* table_ = nullptr;
    std::span<const std::size_t> chosen_;

    std::vector<std::uint32_t> listed_;
    std::vector<DenseRow<T>> dense_;
    std::vector<SparseRow<T, std::uint32_t>> sparse_;
    std::vector<double> listed_norms_;
    std::vector<Term> renumbered_;
    Buffer<T> values_;
};

}  // namespace rosenblatt
