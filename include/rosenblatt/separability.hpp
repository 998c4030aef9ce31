#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rosenblatt/progress.hpp"
#include "rosenblatt/rows.hpp"

namespace rosenblatt {

/// In each column, a witness's two means differ by at most this share of the witness rows' own
/// weighted mean distance from those means.
constexpr double witness_tolerance = 1e-10;

struct SeparabilityOptions {
    /// Whether to find the largest margin too.
    bool bound = true;
    /// The multiply-adds that each question may take. The default is about a minute's worth.
    std::uint64_t work = 300'000'000'000;
    unsigned threads = 0;
};

/// Of the rows extended by a constant 1.
struct Margin {
    /// The largest margin γ lies between these. The plane that is given has the first.
    double lower = 0;
    double upper = 0;
    /// The largest norm, R.
    double radius = 0;
    /// Novikoff's (R/γ)²: the most updates that the rule can make from zero.
    double mistake_bound = 0;
};

struct WitnessRow {
    /// From 0.
    std::size_t row;
    double weight;
    bool positive;
};

struct Question {
    Label positive = 1;
    /// Empty for all the other classes.
    std::optional<Label> negative = {};
};

struct Verdict {
    Question question = {};
    /// Empty for undecided.
    std::optional<bool> separable = {};

    /// If separable: w·x + b is above 0 for every positive row and below 0 for every other, in
    /// exact arithmetic, and stays so if each number is moved by half a unit in its last place.
    std::vector<double> weights = {};
    double bias = 0;
    std::optional<Margin> margin = {};

    /// If not: at most features + 2 rows, whose weights sum to 1 on each side, and whose two
    /// weighted means agree. Any plane would have that point on both of its sides.
    std::vector<WitnessRow> witness = {};

    /// If undecided: what ran out, and what is known.
    std::string reason = {};
};

/// For two classes, one question. For more, each pair and then each class against the rest.
std::vector<Question> all_questions(std::size_t classes);

/// Whether a plane can separate the classes, with evidence. Rows of weight 0 are left out, and
/// other weights don't matter. One side of a question may have no rows.
std::vector<Verdict> separability(const Examples& examples, const std::vector<Question>& questions,
                                  const SeparabilityOptions& options = {},
                                  const ProgressCallback& progress = {});

/// Whether every class can be separated from the rest, as far as the verdicts tell.
std::optional<bool> all_separable(const std::vector<Verdict>& verdicts);

}  // namespace rosenblatt
