#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "rosenblatt/kernel.hpp"
#include "rosenblatt/rows.hpp"

namespace rosenblatt {

/// Training rows that a model keeps.
struct SupportVectors {
    std::size_t features = 0;
    /// Row after row, or the entries of sparse rows. In the type of the rows that were learnt from.
    std::variant<std::vector<double>, std::vector<float>> values = {};
    /// Both are empty for dense rows.
    std::vector<std::uint32_t> indices = {};
    std::vector<std::uint64_t> offsets = {};
    /// If not empty, it has been subtracted from each. Distances between points far from the
    /// origin would otherwise be lost to rounding.
    std::vector<double> center = {};
    std::vector<double> squared_norms = {};
    /// The training row that each was, from 0, or −1 for starting weights.
    std::vector<std::int64_t> rows = {};

    [[nodiscard]] std::size_t size() const { return rows.size(); }
};

enum class Tally : std::uint8_t {
    none,      ///< a plane's score is the sum of its terms
    by_sign,   ///< each plane votes +1 if its sum so far is above 0, and otherwise −1
    by_class,  ///< the vote goes to the plane whose sum so far is highest
};

/// The model of the kernel and voted learners. All the planes share the support vectors.
/// The score of a model that votes is the weighted mean of its votes.
struct KernelModel {
    Kernel kernel;
    std::size_t planes = 0;
    SupportVectors support = {};
    std::vector<Term> terms = {};
    Tally tally = Tally::none;

    /// For each plane, each support vector's total coefficient.
    [[nodiscard]] std::vector<double> coefficients() const;
    /// For each plane, the total bias.
    [[nodiscard]] std::vector<double> bias() const;
};

/// Writes a label for each row and, unless `scores` is empty, a score for each row and plane.
void predict(const KernelModel& model, const Rows& rows, std::span<Label> labels,
             std::span<double> scores = {}, unsigned threads = 0);

}  // namespace rosenblatt
