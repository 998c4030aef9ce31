// Arithmetic on a tile of rows, with a lane for each row. Highway includes this once for each
// target.

#if defined(ROSENBLATT_SIMD_TILE) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_TILE
#undef ROSENBLATT_SIMD_TILE
#else
#define ROSENBLATT_SIMD_TILE
#endif

#include <algorithm>
#include <limits>

#include "simd/lanes-inl.hpp"
#include "simd/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

/// The sums that fit in the registers: so many vectors of lanes for each of six rows.
constexpr std::size_t register_vectors = HWY_MAX_BYTES >= 64 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr std::size_t register_rows = 6;

template <bool fused, class V>
HWY_INLINE V multiply_add(V a, V b, V sum) {
    if constexpr (fused) return hn::MulAdd(a, b, sum);
    return hn::Add(hn::Mul(a, b), sum);
}

/// Some of a row's entries. The first stretch sets the products, and later ones go on from them.
struct Stretch {
    std::size_t begin;
    std::size_t end;
};

/// Multiplies `count` rows that have their entries in the same columns with some lanes of a tile.
template <std::size_t count, std::size_t vectors, bool fused, class T, class Row, class Place>
HWY_INLINE void multiply_in_registers(const T* tile, const Row* rows, Stretch stretch, Place place,
                                      T* products) {
    const Tag<T> tag;
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    hn::Vec<Tag<T>> sums[count][vectors];
    const T* values[count];
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = rows[i].values;
        for (std::size_t v = 0; v < vectors; ++v)
            sums[i][v] = stretch.begin == 0
                             ? hn::Zero(tag)
                             : hn::Load(tag, products + i * tile_rows<T> + v * lanes);
    }
    for (std::size_t entry = stretch.begin; entry < stretch.end; ++entry) {
        const T* line = tile + place(rows[0].column(entry)) * tile_rows<T>;
        hn::Vec<Tag<T>> column[vectors];
        for (std::size_t v = 0; v < vectors; ++v) column[v] = hn::Load(tag, line + v * lanes);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < count; ++i) {
            const auto value = hn::Set(tag, values[i][entry]);
            for (std::size_t v = 0; v < vectors; ++v)
                sums[i][v] = multiply_add<fused>(value, column[v], sums[i][v]);
        }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t v = 0; v < vectors; ++v)
            hn::Store(sums[i][v], tag, products + i * tile_rows<T> + v * lanes);
    }
}

template <std::size_t count, bool fused, class T, class Row, class Place>
HWY_INLINE void multiply_group(const Tile<T>& tile, const Row* rows, Stretch stretch, Place place,
                               T* products) {
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    if (tile.rows <= lanes) {
        multiply_in_registers<count, 1, fused>(tile.lines, rows, stretch, place, products);
        return;
    }
    for (std::size_t lane = 0; lane < tile.rows; lane += register_vectors * lanes) {
        multiply_in_registers<count, register_vectors, fused>(tile.lines + lane, rows, stretch,
                                                              place, products + lane);
    }
}

template <bool fused, class T>
HWY_FLATTEN void multiply_dense(const Tile<T>& tile, std::span<const DenseRow<T>> rows,
                                T* products) {
    const auto same = [](std::size_t column) { return column; };
    // So many lines stay in the second-level cache while all the rows go by.
    constexpr std::size_t longest = 1024;
    for (std::size_t begin = 0; begin < tile.line_count; begin += longest) {
        const Stretch stretch = {begin, std::min(tile.line_count, begin + longest)};
        std::size_t i = 0;
        const auto multiply_by = [&]<std::size_t count>() HWY_ATTR {
            for (; i + count <= rows.size(); i += count)
                multiply_group<count, fused>(tile, &rows[i], stretch, same,
                                             products + i * tile_rows<T>);
        };
        multiply_by.template operator()<register_rows>();
        multiply_by.template operator()<2>();
        multiply_by.template operator()<1>();
    }
}

template <bool fused, class T>
HWY_FLATTEN void multiply_sparse(const Tile<T>& tile,
                                 std::span<const SparseRow<T, std::uint32_t>> rows, T* products) {
    const auto line_of = [lines = tile.line_of_column](std::size_t column) -> std::size_t {
        return lines[column];
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        multiply_group<1, fused>(tile, &rows[i], {0, rows[i].size}, line_of,
                                 products + i * tile_rows<T>);
    }
}

template <class T>
void squared_norms(const Tile<T>& tile, T* norms) {
    const Tag<T> tag;
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    for (std::size_t lane = 0; lane < tile.rows; lane += register_vectors * lanes) {
        hn::Vec<Tag<T>> sums[register_vectors];
        for (auto& sum : sums) sum = hn::Zero(tag);
        for (std::size_t line = 0; line < tile.line_count; ++line) {
            for (std::size_t v = 0; v < register_vectors; ++v) {
                const auto values =
                    hn::Load(tag, tile.lines + line * tile_rows<T> + lane + v * lanes);
                sums[v] = hn::MulAdd(values, values, sums[v]);
            }
        }
        for (std::size_t v = 0; v < register_vectors; ++v)
            hn::Store(sums[v], tag, norms + lane + v * lanes);
    }
}

template <class T>
void find_leaders(const T* products, std::span<const T> offsets, const T* norms,
                  const Lead<T>& needed, std::int32_t* leaders) {
    const Tag<T> tag;
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    HWY_ALIGN T places[tile_rows<T>];
    for (std::size_t lane = 0; lane < tile_rows<T>; lane += lanes) {
        auto first = hn::Set(tag, -std::numeric_limits<T>::infinity());
        auto second = first;
        auto leader = hn::Zero(tag);
        auto place = hn::Zero(tag);
        for (std::size_t i = 0; i < offsets.size(); ++i, place = hn::Add(place, hn::Set(tag, 1))) {
            const auto value = hn::Add(hn::Load(tag, products + i * tile_rows<T> + lane),
                                       hn::Set(tag, offsets[i]));
            leader = hn::IfThenElse(hn::Gt(value, first), place, leader);
            second = hn::Max(second, hn::Min(first, value));
            first = hn::Max(first, value);
        }
        const auto norm = hn::Sqrt(hn::Load(tag, norms + lane));
        const auto lead = hn::MulAdd(norm, hn::Set(tag, needed.slope), hn::Set(tag, needed.least));
        const auto clear = hn::And(hn::Gt(hn::Sub(first, second), lead),
                                   hn::Lt(norm, hn::Set(tag, needed.largest_norm)));
        hn::Store(hn::IfThenElse(clear, leader, hn::Set(tag, -1)), tag, places + lane);
    }
    for (std::size_t lane = 0; lane < tile_rows<T>; ++lane)
        leaders[lane] = static_cast<std::int32_t>(places[lane]);
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
