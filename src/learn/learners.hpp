#pragma once

#include "learn/batch.hpp"
#include "model/learners.hpp"
#include "rosenblatt/learn.hpp"

namespace rosenblatt {

/// What every learner is given. The options are resolved, and there are rows to learn from.
struct Task {
    const Batch& batch;
    std::size_t classes;
    const Options& options;
    const ProgressCallback& progress;
    /// Whether anyone will want to go on from the result.
    bool keeps_state = true;

    [[nodiscard]] std::size_t features() const { return column_count(batch.rows()); }
    [[nodiscard]] std::size_t planes() const { return plane_count(classes); }
};

/// Picks out a row of learner_table, for each of which a file here defines
///
///     Learnt learn_as(Learner<named("NAME")>, const Task& task)
template <Algorithm>
struct Learner {};

/// As `learn`, sparing the work on all but the predictor.
Predictor learn_predictor(const Examples& examples, std::size_t classes, const Options& options,
                          const ProgressCallback& progress);

}  // namespace rosenblatt
