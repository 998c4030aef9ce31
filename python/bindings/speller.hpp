#pragma once

#include <algorithm>
#include <cstring>

#include "arrays.hpp"
#include "rosenblatt/error.hpp"

namespace rosenblatt::python {

/// spelt[i] = classes[labels[i]], on the bytes of arrays of any one type. NumPy takes longer over
/// that than it takes to score a short row.
class Speller {
public:
    /// `spelling` is (classes, spelt).
    Speller(nb::handle spelling, std::size_t planes, std::span<const Label> labels)
        : classes_(spelling[0]),
          spelt_(spelling[1]),
          labels_(labels),
          item_size_(spelt_.values.size() / std::max<std::size_t>(1, labels.size())) {
        if (classes_.values.size() < class_count(planes) * item_size_)
            throw InputError("coef_ has more planes than classes_ has classes");
    }

    void operator()(std::size_t first, std::size_t last) const {
        const auto copy = [&, from = classes_.values.data(), to = spelt_.values.data(),
                           labels = labels_.data()](auto size) {
            for (std::size_t i = first; i < last; ++i)
                std::memcpy(to + i * size, from + static_cast<std::size_t>(labels[i]) * size, size);
        };
        if (item_size_ == 8) return copy(std::integral_constant<std::size_t, 8>());
        if (item_size_ == 4) return copy(std::integral_constant<std::size_t, 4>());
        if (item_size_ == 1) return copy(std::integral_constant<std::size_t, 1>());
        copy(item_size_);
    }

private:
    OptionalArray<const std::uint8_t> classes_;
    OptionalArray<std::uint8_t> spelt_;
    std::span<const Label> labels_;
    std::size_t item_size_;
};

}  // namespace rosenblatt::python
