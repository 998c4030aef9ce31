#pragma once

// Prediction: with one plane, class 1 if w·x + b > 0; with more, the first class whose score is
// highest. The fastest way to that answer depends on the shape of the data.

#include <algorithm>
#include <functional>
#include <span>

#include "model/plain_score.hpp"
#include "model/strided.hpp"
#include "rosenblatt/error.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {

inline Label label_of(std::span<const double> scores) {
    if (scores.size() == 1) return scores[0] > 0 ? 1 : 0;
    return static_cast<Label>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

inline void require_room(std::size_t rows, std::size_t planes, std::span<Label> labels,
                         std::span<double> scores) {
    if (labels.size() != rows || (!scores.empty() && scores.size() != rows * planes)) {
        throw InputError(
            "predict needs room for a label, and a score for each plane, for each row");
    }
}

/// A model, and where its answers go.
struct Prediction {
    LinearView model;
    std::span<Label> labels;
    /// Empty if they aren't wanted.
    std::span<double> scores;
    unsigned requested_threads;
    /// Told of each run of rows that has its answers, on the thread that has them in its cache.
    std::function<void(std::size_t first, std::size_t last)> after_run = {};

    [[nodiscard]] std::size_t planes() const { return model.bias.size(); }
    [[nodiscard]] std::span<double> scores_of(std::size_t row) const {
        return scores.subspan(row * planes(), planes());
    }

    /// Answers for one row from its plain scores. `scratch` has room for them.
    template <class Row>
    void decide_plainly(const Row& x, std::size_t row, std::span<double> scratch) const {
        const std::span<double> plain = scores.empty() ? scratch : scores_of(row);
        std::visit(
            [&](auto weights) {
                const std::size_t features = weights.size() / planes();
                for (std::size_t k = 0; k < planes(); ++k) {
                    plain[k] = plain_dot(x, &weights[k * features]) + model.bias[k];
                    if (std::isnan(plain[k])) throw NotFinite();
                }
            },
            model.weights);
        labels[row] = label_of(plain);
    }

    /// Calls predict(first, last) for runs of rows, on as many threads as gain.
    /// Unless that would leave a thread idle, a run has at least `shortest` rows.
    template <class Predict>
    void in_parallel(std::size_t values, Predict predict, std::size_t shortest = 32) const {
        const std::size_t rows = labels.size();
        const unsigned threads =
            threads_for((values + 8 * rows) * (8 + planes()), 1U << 22U, requested_threads);
        const auto run = [&](std::size_t first, std::size_t last) {
            predict(first, last);
            if (after_run) after_run(first, last);
        };
        parallel_runs(rows, threads, run, std::clamp<std::size_t>(rows / threads, 1, shortest));
    }
};

/// These check the job and the rows, and choose among the ways below.
void predict(const Prediction& job, const Rows& rows);
void predict(const Prediction& job, const Strided& matrix);

/// One row at a time, with the lanes along the row. For long or sparse rows.
void predict_by_row(const Prediction& job, const Rows& rows);
void predict_by_row(const Prediction& job, const Strided& matrix);

/// Many rows at a time, with a lane for each. For several planes, if the rows are short or
/// the columns lie together.
void predict_by_tile(const Prediction& job, const Strided& matrix);

/// The plain scores of many rows, a few columns at a time. For one plane, in those same cases.
void predict_by_column(const Prediction& job, const Strided& matrix);

/// Calls use(T{}) with the wider of the weights' type and the rows'.
template <class Use>
void with_common_type(const LinearView& model, bool single_rows, Use use) {
    single_rows&& std::holds_alternative<std::span<const float>>(model.weights) ? use(float{})
                                                                                : use(double{});
}

}  // namespace rosenblatt
