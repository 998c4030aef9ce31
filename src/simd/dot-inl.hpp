// Dot products of one row with many weight vectors. Highway includes this once for each target.

#if defined(ROSENBLATT_SIMD_DOT) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSENBLATT_SIMD_DOT
#undef ROSENBLATT_SIMD_DOT
#else
#define ROSENBLATT_SIMD_DOT
#endif

#include <algorithm>
#include <array>
#include <cmath>

#include "simd/kernels.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rosenblatt::simd::HWY_NAMESPACE {

// Dense rows, width 1: the lanes run along the row.

/// A long row is summed in pieces, which keeps the rounding error from growing with its length.
constexpr std::size_t piece_size = 2048;
/// As many sums as fit in sixteen registers beside the operands.
constexpr std::size_t largest_tile = 10;

/// Multiplies x[begin, end) with `count` weight vectors in one pass, keeping `chains` independent
/// sums for each. The first piece of a row sets the dots, and later ones add to them.
template <std::size_t count, std::size_t chains, std::size_t bytes = cache_line, class T>
HWY_INLINE double dot_tile(const T* x, const T* upcoming, std::size_t begin, std::size_t end,
                           const Panels<T>& panels, const std::size_t* chosen, double* dots) {
    using D = Tag<T, bytes>;
    const D tag;
    constexpr std::size_t lanes = lanes_of<D>;
    const T* w[count];
    hn::Vec<D> sums[chains][count];
    hn::Vec<D> squares[chains];
    for (std::size_t k = 0; k < count; ++k) w[k] = panels.weights + chosen[k] * panels.stride;
    for (std::size_t chain = 0; chain < chains; ++chain) {
        squares[chain] = hn::Zero(tag);
        for (std::size_t k = 0; k < count; ++k) sums[chain][k] = hn::Zero(tag);
    }

    // Prefetches are spread through the loop because a burst of them would stall the arithmetic.
    const auto accumulate = [&](std::size_t chain, std::size_t at, auto values) HWY_ATTR {
        __builtin_prefetch(upcoming + at);
        squares[chain] = hn::MulAdd(values, values, squares[chain]);
        for (std::size_t k = 0; k < count; ++k) {
            sums[chain][k] = hn::MulAdd(values, hn::Load(tag, w[k] + at), sums[chain][k]);
        }
    };
    std::size_t at = begin;
    if constexpr (chains > 1) {
        while (at + chains * lanes <= end) {
            for (std::size_t chain = 0; chain < chains; ++chain, at += lanes) {
                accumulate(chain, at, hn::LoadU(tag, x + at));
            }
        }
    }
    for (; at + lanes <= end; at += lanes) accumulate(0, at, hn::LoadU(tag, x + at));
    if (at < end) accumulate(0, at, load_rest(tag, x, at, end));
    __builtin_prefetch(upcoming + std::max(end, lanes) - 1);

    for (std::size_t chain = 1; chain < chains; ++chain) {
        squares[0] = hn::Add(squares[0], squares[chain]);
        for (std::size_t k = 0; k < count; ++k) sums[0][k] = hn::Add(sums[0][k], sums[chain][k]);
    }
    hn::Vec<D> all[count + 1];
    for (std::size_t k = 0; k < count; ++k) all[k] = sums[0][k];
    all[count] = squares[0];
    HWY_ALIGN T totals[divide_up(count + 1, lanes) * lanes];
    sum_each<count + 1>(tag, all, totals);
#pragma GCC unroll 16
    for (std::size_t k = 0; k < count; ++k)
        dots[chosen[k]] = begin == 0 ? totals[k] : dots[chosen[k]] + totals[k];
    return totals[count];
}

/// Picks the tile for a count that is known only at run time.
template <std::size_t most, class T>
HWY_INLINE double dot_any_tile(std::size_t count, const T* x, const T* upcoming, std::size_t begin,
                               std::size_t end, const Panels<T>& panels, const std::size_t* chosen,
                               double* dots) {
    if constexpr (most > 1) {
        if (count < most) {
            return dot_any_tile<most - 1>(count, x, upcoming, begin, end, panels, chosen, dots);
        }
    }
    return dot_tile<most, divide_up(4, most)>(x, upcoming, begin, end, panels, chosen, dots);
}

template <class T>
HWY_FLATTEN double dot_dense(const DenseRow<T>& x, const DenseRow<T>& upcoming,
                             const Panels<T>& panels, double* dots) {
    double squared_norm = 0;
    for (std::size_t begin = 0; begin < x.size; begin += piece_size) {
        const std::size_t end = std::min(x.size, begin + piece_size);
        double squares = 0;
        for (std::size_t first = 0; first < panels.chosen.size(); first += largest_tile) {
            squares =
                dot_any_tile<largest_tile>(panels.chosen.size() - first, x.values, upcoming.values,
                                           begin, end, panels, &panels.chosen[first], dots);
        }
        squared_norm += squares;
    }
    return squared_norm;
}

/// One row and one vector, where the loops of dot_dense could cost as much as the sums.
template <std::size_t chains, std::size_t bytes, class T>
HWY_FLATTEN double dot_short(const DenseRow<T>& x, const DenseRow<T>& upcoming,
                             const Panels<T>& panels, double* dots) {
    return dot_tile<1, chains, bytes>(x.values, upcoming.values, 0, x.size, panels,
                                      panels.chosen.data(), dots);
}

// Sparse rows, or wider panels: the lanes run across the weight vectors.

/// The running products of a row with one panel, in so many independent chains.
template <class T, std::size_t bytes, std::size_t chains>
class PanelSums {
    using D = Tag<T, bytes>;
    static constexpr std::size_t width = bytes / sizeof(T);
    static constexpr std::size_t vectors = width / lanes_of<D>;

public:
    /// One that the compiler supplied would not be built for the target, which Arm's vectors need.
    HWY_INLINE PanelSums() {}

    HWY_INLINE void start(const T* weights) {
        w_ = weights;
        for (auto& chain : sums_) {
            for (auto& sum : chain) sum = hn::Zero(D());
        }
    }

    HWY_INLINE void add(std::size_t chain, std::size_t column, T value) {
        for (std::size_t v = 0; v < vectors; ++v) {
            sums_[chain][v] =
                hn::MulAdd(hn::Set(D(), value),
                           hn::Load(D(), w_ + column * width + v * lanes_of<D>), sums_[chain][v]);
        }
    }

    HWY_INLINE void finish(double* dots) {
        HWY_ALIGN T totals[width];
        for (std::size_t v = 0; v < vectors; ++v) {
            for (std::size_t chain = 1; chain < chains; ++chain)
                sums_[0][v] = hn::Add(sums_[0][v], sums_[chain][v]);
            hn::Store(sums_[0][v], D(), totals + v * lanes_of<D>);
        }
        for (std::size_t k = 0; k < width; ++k) dots[k] = totals[k];
    }

private:
    const T* w_;
    hn::Vec<D> sums_[chains][vectors];
};

/// Calls use(chain, column, value) for each entry, dealing them out to so many chains. Rows differ
/// in size, so the end of each loop over one is mispredicted. This has one such loop.
template <std::size_t chains, class Row, class Use, class T = typename Row::Value>
HWY_INLINE void deal_entries(const Row x, Use use) {
    // The odd entries go first, each counted or not by a factor and so without a branch.
    const std::size_t odd = x.size % chains;
    for (std::size_t chain = 0; chain + 1 < chains && x.size > 0; ++chain) {
        const std::size_t entry = std::min(chain, x.size - 1);
        use(chain, x.column(entry),
            x.values[entry] * static_cast<T>(static_cast<int>((chain - odd) >> 63U)));
    }
    for (std::size_t entry = odd; entry < x.size;) {
#pragma GCC unroll 4
        for (std::size_t chain = 0; chain < chains; ++chain, ++entry)
            use(chain, x.column(entry), x.values[entry]);
    }
}

/// Multiplies a row with `count` of the chosen panels in one pass. The last is `last_bytes` wide.
template <std::size_t count, std::size_t bytes, std::size_t last_bytes = bytes, class Row, class T>
HWY_INLINE void dot_panels(const Row x, const Panels<T>& panels, const std::size_t* chosen,
                           double* dots) {
    constexpr std::size_t width = bytes / sizeof(T);
    constexpr std::size_t chains =
        std::clamp<std::size_t>(8 * lanes_of<Tag<T, bytes>> / (count * width), 1, 4);
    PanelSums<T, bytes, chains> sums[std::max<std::size_t>(count - 1, 1)];
    PanelSums<T, last_bytes, chains> last;
    const auto for_each_panel = [&](auto use) HWY_ATTR {
#pragma GCC unroll 4
        for (std::size_t k = 0; k + 1 < count; ++k) use(sums[k], chosen[k]);
        use(last, chosen[count - 1]);
    };
    for_each_panel([&](auto& own, std::size_t panel)
                       HWY_ATTR { own.start(panels.weights + panel * panels.stride); });
    deal_entries<chains>(x, [&](std::size_t chain, std::size_t column, T value) HWY_ATTR {
        for_each_panel([&](auto& own, std::size_t /*panel*/)
                           HWY_ATTR { own.add(chain, column, value); });
    });
    for_each_panel([&](auto& own, std::size_t panel)
                       HWY_ATTR { own.finish(dots + panel * width); });
}

template <class T>
HWY_INLINE double squared_norm_of(const T* values, std::size_t size) {
    const Tag<T> tag;
    constexpr std::size_t lanes = lanes_of<Tag<T>>;
    const auto rest = load_rest(tag, values, size - size % lanes, size);
    auto squares = hn::Mul(rest, rest);
    for (std::size_t at = 0; at + lanes <= size; at += lanes) {
        const auto part = hn::LoadU(tag, values + at);
        squares = hn::MulAdd(part, part, squares);
    }
    return sum_of(tag, squares);
}

/// One vector is chosen. Vectors of one lane would take an instruction more for each entry.
template <class Row, class T = typename Row::Value>
HWY_FLATTEN double dot_sparse(const Row& x, const Row& upcoming, const Panels<T>& panels,
                              double* dots) {
    prefetch_row(upcoming);
    const T* w = panels.weights + panels.chosen[0] * panels.stride;
    std::array<T, 4> sums{};
    std::array<T, 4> squares{};
    const auto add_product = [](T& sum, T a, T b) HWY_ATTR {
        sum = HWY_NATIVE_FMA ? std::fma(a, b, sum) : a * b + sum;
    };
    deal_entries<4>(x, [&](std::size_t chain, std::size_t column, T value) HWY_ATTR {
        add_product(sums[chain], value, w[column]);
        add_product(squares[chain], value, value);
    });
    dots[panels.chosen[0]] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return (squares[0] + squares[1]) + (squares[2] + squares[3]);
}

/// The one panel, which is narrower than a cache line.
template <std::size_t bytes, class Row, class T = typename Row::Value>
HWY_FLATTEN double dot_across(const Row& x, const Row& upcoming, const Panels<T>& panels,
                              double* dots) {
    prefetch_row(upcoming);
    dot_panels<1, bytes>(x, panels, panels.chosen.data(), dots);
    return squared_norm_of(x.values, x.size);
}

/// Instructions that wait behind a cache miss limit how many misses overlap, and these don't wait.
template <class Row, class T>
HWY_INLINE void prefetch_weights(const Row x, const Panels<T>& panels) {
    constexpr std::size_t group = 8;
    if (x.size < group) return;
    for (const std::size_t panel : panels.chosen.first(panels.uncached)) {
        const T* w = panels.weights + panel * panels.stride;
        for (std::size_t next = 0; next < x.size; next += group) {
            const std::size_t at = std::min(next, x.size - group);
#pragma GCC unroll 8
            for (std::size_t i = 0; i < group; ++i)
                __builtin_prefetch(w + x.column(at + i) * (cache_line / sizeof(T)));
        }
    }
}

/// Any number of panels a cache line wide, of which the last may be narrower.
template <class Row, class T = typename Row::Value>
HWY_FLATTEN HWY_NOINLINE double dot_across_many(const Row& x, const Row& upcoming,
                                                const Panels<T>& panels, double* dots) {
    panels.uncached != 0 ? prefetch_weights(upcoming, panels) : prefetch_row(upcoming);
    const double squared_norm = squared_norm_of(x.values, x.size);
    const std::size_t* next = panels.chosen.data();
    std::size_t left = panels.chosen.size();
    for (; left > 4; next += 4, left -= 4) dot_panels<4, cache_line>(x, panels, next, dots);
    for (; left > 2; next += 2, left -= 2) dot_panels<2, cache_line>(x, panels, next, dots);
    const auto dot_rest = [&]<std::size_t last_bytes>() HWY_ATTR {
        return left == 2 ? dot_panels<2, cache_line, last_bytes>(x, panels, next, dots)
                         : dot_panels<1, cache_line, last_bytes>(x, panels, next, dots);
    };
    const std::size_t last_bytes =
        panels.chosen.back() == panels.last ? panels.last_width * sizeof(T) : cache_line;
    last_bytes == 16   ? dot_rest.template operator()<16>()
    : last_bytes == 32 ? dot_rest.template operator()<32>()
                       : dot_rest.template operator()<cache_line>();
    return squared_norm;
}

// Many rows in one call.

/// The chosen vector as panels of its own, whose shape the compiler can see.
template <class T>
HWY_INLINE Panels<T> only_vector(const Panels<T>& panels) {
    static constexpr std::array<std::size_t, 1> first = {0};
    return {panels.weights + panels.chosen[0] * panels.stride, 1, 0, first};
}

template <auto dot, class Matrix, class T>
HWY_FLATTEN double dot_each(const Matrix& rows, std::size_t first, const Panels<T>& panels,
                            std::span<double> dots) {
    const Matrix matrix = rows;
    const Panels<T> one = only_vector(panels);
    const std::size_t ahead = fetch_distance(matrix);
    double largest = 0;
    for (std::size_t i = 0; i < dots.size(); ++i) {
        const auto upcoming = row_at(matrix, std::min(first + i + ahead, matrix.rows - 1));
        largest = std::max(largest, dot(row_at(matrix, first + i), upcoming, one, &dots[i]));
    }
    return largest;
}

template <std::size_t width>
HWY_INLINE bool panel_clears(const Hurdle& hurdle, std::size_t first, const double* dots,
                             double rise, Label label) {
    const Tag<double, std::min(cache_line, width * sizeof(double))> tag;
    const auto own = hn::Set(tag, label - hurdle.first_label - static_cast<Label>(first));
    auto clear = hn::Eq(own, own);
    for (std::size_t k = 0; k < width; k += lanes_of<decltype(tag)>) {
        const auto score =
            hn::Add(hn::Load(tag, dots + k), hn::Load(tag, hurdle.offsets + first + k));
        const auto is_own = hn::Eq(hn::Iota(tag, static_cast<double>(k)), own);
        const auto height = hn::Add(hn::Set(tag, rise), hn::Load(tag, hurdle.heights + first + k));
        clear = hn::And(clear, hn::Gt(hn::IfThenElse(is_own, score, hn::Neg(score)), height));
    }
    return hn::AllTrue(tag, clear);
}

/// Local copies, here and in `clears`, keep all that doesn't depend on the row out of the loop.
template <class Matrix, class Clears>
HWY_INLINE Cleared count_while(const Lookahead<Matrix> source, std::span<const std::size_t> rows,
                               std::size_t longest, Clears clears) {
    for (const std::size_t* place = rows.data(); place != rows.data() + rows.size(); ++place) {
        const auto x = row_at(source.matrix, *place);
        const auto count = static_cast<std::size_t>(place - rows.data());
        if (x.is_sparse && x.size > longest) return {count, std::nullopt};
        double squared_norm = 0;
        if (!clears(x, source.upcoming(place), source.labels + *place, squared_norm))
            return {count, squared_norm};
    }
    return {rows.size(), std::nullopt};
}

template <auto dot, class Matrix, class T>
HWY_FLATTEN Cleared count_clear_along(const Lookahead<Matrix>& source,
                                      std::span<const std::size_t> rows, const Panels<T>& panels,
                                      const Hurdle& hurdle, double* dots) {
    const std::size_t k = panels.chosen[0];
    const Panels<T> one = only_vector(panels);
    const Label own = hurdle.first_label + static_cast<Label>(k);
    const std::array<double, 2> signs = {-1, 1};
    const double offset = hurdle.offsets[k];
    const double height = hurdle.heights[k];
    const double slope = hurdle.slope;
    double product = 0;
    const Cleared cleared =
        count_while(source, rows, hurdle.longest,
                    [&](auto x, auto upcoming, const Label* label, double& squared_norm) HWY_ATTR {
                        squared_norm = dot(x, upcoming, one, &product);
                        return signs[*label == own ? 1 : 0] * (product + offset) >
                               slope * squared_norm + height;
                    });
    dots[k] = product;
    return cleared;
}

template <auto dot, std::size_t width, class Matrix, class T>
HWY_FLATTEN Cleared count_clear_across(const Lookahead<Matrix>& source,
                                       std::span<const std::size_t> rows, const Panels<T>& panels,
                                       const Hurdle& hurdle, double* dots) {
    return count_while(
        source, rows, hurdle.longest,
        [&](auto x, auto upcoming, const Label* label, double& squared_norm) HWY_ATTR {
            squared_norm = dot(x, upcoming, panels, dots);
            const double rise = hurdle.slope * squared_norm;
            for (const std::size_t panel : panels.chosen) {
                if (!panel_clears<width>(hurdle, panel * width, dots + panel * width, rise, *label))
                    return false;
            }
            return true;
        });
}

template <class Row, auto dot, class T = typename Row::Value>
DotKernel<Row> kernel_along(const Panels<T>& panels, std::size_t roundings) {
    if (panels.chosen.size() != 1) return {dot, roundings};
    using Matrix = typename Row::Matrix;
    return {dot, roundings, count_clear_along<dot, Matrix, T>, dot_each<dot, Matrix, T>};
}

template <class Row, std::size_t width_bytes, auto dot = dot_across<width_bytes, Row>,
          class T = typename Row::Value>
DotKernel<Row> kernel_across() {
    return {dot, 0, count_clear_across<dot, width_bytes / sizeof(T), typename Row::Matrix, T>};
}

template <class Row, class T = typename Row::Value>
DotKernel<Row> choose_dot(const Panels<T>& panels, [[maybe_unused]] std::size_t columns) {
    switch (panels.width * sizeof(T)) {
        case 64:
            return kernel_across<Row, 64, dot_across_many<Row>>();
        case 32:
            return kernel_across<Row, 32>();
        case 16:
            return kernel_across<Row, 16>();
        default:
            break;
    }
    if constexpr (Row::is_sparse) {
        return kernel_along<Row, dot_sparse<Row>>(panels, 0);
    } else {
        constexpr std::size_t lanes = lanes_of<Tag<T>>;
        const std::size_t roundings =
            divide_up(std::min(columns, piece_size), lanes) + lanes + extra_roundings;
        if (panels.chosen.size() > 1 || columns > piece_size)
            return kernel_along<Row, dot_dense<T>>(panels, roundings);
        if (columns > 8 * lanes)
            return kernel_along<Row, dot_short<4, cache_line, T>>(panels, roundings);
        if (columns > tiny_row)
            return kernel_along<Row, dot_short<1, cache_line, T>>(panels, roundings);
        return kernel_along<Row, dot_short<1, sizeof(T), T>>(panels, 0);
    }
}

}  // namespace rosenblatt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
