#pragma once

// Kernels for many rows at once. A tile holds its rows side by side: each line is one column of all
// of them. Results are lines too. Each lane is summed in entry order, whatever the vector's width.

#include <cstdint>
#include <span>

#include "rosenblatt/kernel.hpp"
#include "simd/row.hpp"

namespace rosenblatt::simd {

/// The length of a line.
template <class T>
constexpr std::size_t tile_rows = 256 / sizeof(T);

template <class T>
struct Tile {
    /// Starts on a cache line. Lanes past `rows` hold leftovers, and so will those of results.
    const T* lines = nullptr;
    std::size_t line_count = 0;
    std::size_t rows = 0;
    /// For multiplying with sparse rows: the line of each column.
    const std::uint32_t* line_of_column = nullptr;
};

/// A lead of slope·‖x‖ + least, in a row whose norm is below the largest.
template <class T>
struct Lead {
    T slope;
    T least;
    T largest_norm;
};

template <class T>
struct TileKernels {
    /// Writes a line of products for each of the rows.
    template <class Row>
    using Multiply = void (*)(const Tile<T>& tile, std::span<const Row> rows, T* products);

    struct Multipliers {
        Multiply<DenseRow<T>> dense;
        Multiply<SparseRow<T, std::uint32_t>> sparse;
    };

    Multipliers fused;
    /// Without fused multiply-adds, so that every CPU gives the same bits.
    Multipliers unfused;
    void (*squared_norms)(const Tile<T>& tile, T* norms);
    /// For each lane, the line whose product plus offset is highest by such a lead, or −1.
    void (*find_leaders)(const T* products, std::span<const T> offsets, const T* squared_norms,
                         const Lead<T>& needed, std::int32_t* leaders);
    /// Turns lines of products x·z into exp(−gamma·‖x − z‖²), given ‖z‖² by line and ‖x‖² by lane.
    void (*gaussian)(T* products, std::span<const double> line_norms, const T* lane_norms,
                     std::size_t rows, T gamma);
    /// Turns lines of products into (gamma·product + offset)^degree.
    void (*polynomial)(T* products, std::size_t lines, T gamma, T offset, unsigned degree);
    /// For each term in turn, adds coefficient·(its vector's line) + bias to its plane's line of
    /// sums. Unless `signs` is null, it then adds ±votes to that line of signs, by whether the sum
    /// is above 0.
    void (*add_terms)(const T* values, std::span<const Term> terms, std::size_t rows, double* sums,
                      double* signs);
};

template <class T>
TileKernels<T> tile_kernels();

}  // namespace rosenblatt::simd
