#pragma once

// Training on sparse rows leaves most weights at zero, so a model file can keep just the others.

#include <bit>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "rosenblatt/error.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

template <class T>
struct Nonzeros {
    /// Bit i % 64 of word i / 64 is set unless number i is zero.
    std::vector<std::uint64_t> places;
    std::vector<T> values;

    /// Nothing unless that saves much room.
    static std::optional<Nonzeros> of(const std::vector<T>& all) {
        if (all.size() < 1024) return std::nullopt;
        Nonzeros found = {std::vector<std::uint64_t>(divide_up(all.size(), 64)), {}};
        for (std::size_t first = 0; first < all.size(); first += 64) {
            std::uint64_t word = 0;
            for (std::size_t i = first; i < std::min(all.size(), first + 64); ++i)
                word |= std::uint64_t{std::bit_cast<Bits>(all[i]) != 0} << i % 64;
            found.places[first / 64] = word;
        }
        const std::size_t count = found.count();
        if (count == 0 || 2 * count > all.size()) return std::nullopt;
        found.values = large_vector<T>(count);
        found.for_each([&](std::size_t place, std::size_t nth) { found.values[nth] = all[place]; });
        return found;
    }

    [[nodiscard]] std::vector<T> with_zeros(std::size_t size) const {
        if (places.size() != divide_up(size, 64) || count() != values.size() ||
            (size % 64 != 0 && places.back() >> size % 64 != 0))
            throw InputError("the model is not valid: its state's values and their places differ");
        auto all = large_vector<T>(size);
        for_each([&](std::size_t place, std::size_t nth) { all[place] = values[nth]; });
        return all;
    }

private:
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

    [[nodiscard]] std::size_t count() const {
        return std::transform_reduce(
            places.begin(), places.end(), std::size_t{0}, std::plus(),
            [](std::uint64_t word) { return static_cast<std::size_t>(std::popcount(word)); });
    }

    template <class Visit>
    void for_each(Visit visit) const {
        std::size_t nth = 0;
        for (std::size_t word = 0; word < places.size(); ++word) {
            for (std::uint64_t bits = places[word]; bits != 0; bits &= bits - 1)
                visit(64 * word + static_cast<std::size_t>(std::countr_zero(bits)), nth++);
        }
    }
};

}  // namespace rosenblatt
