#pragma once

// Seeded random problems, in every storage.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "rosenblatt/rosenblatt.hpp"

namespace rosenblatt::test {

enum class Values : std::uint8_t {
    gaussian,
    /// −1, 0 and 1, so that scores tie exactly.
    ties,
    /// Tenths, so that scores tie but for rounding.
    near_ties,
    /// Their products overflow the type or, for double, nearly do.
    huge,
    /// Their products underflow the type.
    tiny,
    /// Each column has its own magnitude, so that sums cancel and small terms are lost.
    uneven,
};

inline constexpr std::array all_values = {Values::gaussian, Values::ties, Values::near_ties,
                                          Values::huge,     Values::tiny, Values::uneven};

template <class T, class Index>
struct SparseCopy {
    std::vector<T> values;
    std::vector<Index> indices;
    std::vector<Index> offsets = {0};
    std::size_t columns = 0;

    [[nodiscard]] Rows view() const {
        return Csr<T, Index>{values, indices, offsets, offsets.size() - 1, columns};
    }
};

template <class T>
struct Problem {
    std::size_t rows;
    std::size_t columns;
    std::size_t classes;
    std::vector<T> x = {};
    std::vector<Label> y = {};
    std::vector<double> weights = {};

    [[nodiscard]] Rows dense() const { return Dense<T>{x, rows, columns}; }
    [[nodiscard]] Examples examples() const { return {dense(), y, weights}; }

    [[nodiscard]] Examples slice(std::size_t first, std::size_t count) const {
        return {
            Dense<T>{std::span(x).subspan(first * columns, count * columns), count, columns},
            std::span(y).subspan(first, count),
            weights.empty() ? std::span<const double>() : std::span(weights).subspan(first, count)};
    }

    template <class Index>
    [[nodiscard]] SparseCopy<T, Index> sparse(bool scrambled = false) const {
        SparseCopy<T, Index> copy;
        copy.columns = columns;
        std::vector<std::size_t> order(columns);
        std::iota(order.begin(), order.end(), 0);
        std::mt19937 random(1);
        for (std::size_t i = 0; i < rows; ++i) {
            if (scrambled) std::shuffle(order.begin(), order.end(), random);
            for (const std::size_t j : order) {
                if (x[i * columns + j] == 0) continue;
                copy.values.push_back(x[i * columns + j]);
                copy.indices.push_back(static_cast<Index>(j));
            }
            copy.offsets.push_back(static_cast<Index>(copy.values.size()));
        }
        return copy;
    }
};

template <class T>
T draw_value(Values kind, std::size_t column, std::mt19937_64& random) {
    constexpr bool single = sizeof(T) == sizeof(float);
    const double normal = std::normal_distribution<>()(random);
    switch (kind) {
        case Values::ties:
            return static_cast<T>(static_cast<int>(random() % 3) - 1);
        case Values::near_ties:
            return static_cast<T>((static_cast<int>(random() % 7) - 3) * 0.1);
        case Values::huge:
            return static_cast<T>(normal * (single ? 4e18 : 1e151));
        case Values::tiny:
            return static_cast<T>(normal * (single ? 1e-23 : 1e-162));
        case Values::uneven:
            return static_cast<T>(std::round(normal) *
                                  std::pow(10.0, static_cast<double>(column * 5 % 19) - 9));
        default:
            return static_cast<T>(normal);
    }
}

/// A third of the values are zero. Labels follow the first columns, but for a share that is random.
template <class T>
Problem<T> draw_problem(std::size_t rows, std::size_t columns, std::size_t classes, Values kind,
                        std::mt19937_64& random, double noise = 0.2) {
    Problem<T> problem = {rows, columns, classes};
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; ++j) {
            problem.x.push_back(random() % 3 == 0 ? 0 : draw_value<T>(kind, j, random));
        }
        const T* row = &problem.x[i * columns];
        const auto largest = std::max_element(row, row + std::min(columns, classes)) - row;
        const bool is_noise = std::bernoulli_distribution(noise)(random);
        problem.y.push_back(is_noise ? static_cast<Label>(random() % classes)
                                     : static_cast<Label>(largest));
    }
    return problem;
}

/// Runs a check once with each instruction set that this machine has.
template <class Check>
void on_every_target(Check check) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

inline LinearModel fitted(const Examples& examples, std::size_t classes, const Options& options,
                          Report* report = nullptr) {
    Trainer trainer(column_count(examples.rows), classes, options);
    const Report done = trainer.fit(examples);
    if (report != nullptr) *report = done;
    return trainer.model();
}

/// The message of the error that an action throws, or nothing.
template <class Kind = InputError, class Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const Kind& error) {
        return error.what();
    }
    return "";
}

inline ::testing::AssertionResult contains(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

}  // namespace rosenblatt::test
