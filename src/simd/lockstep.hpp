#pragma once

// Conditional additions to many weight vectors at once, with a lane for each and no branch. Each
// lane's arithmetic is that of a plain loop, so the results are the same on every CPU.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "rosenblatt/rows.hpp"

namespace rosenblatt::simd {

/// What a row offers to vector k. If k is `own` its sign is 1, and otherwise −1. It takes the offer
/// if
///
///     sign·(wₖ·x + bₖ) ≤ limit,     and then     wₖ += step·x,   bₖ += step·bias_share.
struct Offer {
    Label own;
    double limit;
    /// For the others, and for `own`.
    std::array<double, 2> steps;
};

/// Vectors `first` to `last` − 1 of some Panels, all of whose panels have the full width.
template <class T>
struct Lanes {
    T* weights;
    std::size_t width;
    std::size_t stride;
    std::size_t first;
    std::size_t last;
    /// These start on a cache line, and have a place for each lane of each panel.
    double* biases;
    /// 0 for a vector that takes no offer.
    const double* is_open;
    double* scratch;
    double bias_share;
};

/// What came of the offers, with a place for each lane of each row, from the first vector on.
struct Outcomes {
    /// sign·(wₖ·x + bₖ), before any addition.
    double* scores;
    /// A bit for each place, set if the offer was taken.
    std::uint64_t* taken;
};

/// Makes each listed row's offer in turn, and returns how many places a row has. No sum may
/// overflow.
template <class T>
using MakeOffers = std::size_t (*)(const Dense<T>& matrix, std::span<const std::size_t> rows,
                                   const Offer* offers, const Lanes<T>& lanes, Outcomes outcomes);

template <class T>
MakeOffers<T> lockstep_kernel();

}  // namespace rosenblatt::simd
