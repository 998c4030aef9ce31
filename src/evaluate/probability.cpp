// Temperature scaling (Guo, Pleiss, Sun and Weinberger, 2017): p = softmax(scores / T), with T
// chosen for the least log loss. As in Platt (1999), each of n labels is trusted only (n + 1)/(n +
// 2), so T stays above 0 when every row is right.

#include "rosenblatt/probability.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "evaluate/folds.hpp"
#include "learn/row_order.hpp"
#include "model/learners.hpp"
#include "simd/row.hpp"

namespace rosenblatt {
namespace {

/// One plane competes with a score of zero.
void softmax(const double* scores, std::size_t planes, double sharpness, double* chances) {
    if (planes == 1) {
        const double odds = std::exp(-std::abs(sharpness * scores[0]));
        chances[scores[0] > 0 ? 1 : 0] = 1 / (1 + odds);
        chances[scores[0] > 0 ? 0 : 1] = odds / (1 + odds);
        return;
    }
    const double top = *std::max_element(scores, scores + planes);
    double total = 0;
    for (std::size_t k = 0; k < planes; ++k)
        total += chances[k] = std::exp(sharpness * (scores[k] - top));
    for (std::size_t k = 0; k < planes; ++k) chances[k] /= total;
}

class ScoreSample {
public:
    ScoreSample(const Examples& examples, std::size_t planes)
        : examples_(examples), planes_(planes) {}

    [[nodiscard]] std::size_t size() const { return rows_.size(); }

    void add(const Predictor& predictor, std::span<const std::size_t> rows, unsigned threads) {
        std::visit([&](const auto& matrix) { add_from(matrix, predictor, rows, threads); },
                   examples_.rows);
    }

    /// The loss is convex in 1/T, so Newton's method within a bracket finds its least.
    [[nodiscard]] double best_temperature() const {
        double typical = 0;
        for (const double score : scores_)
            typical += std::abs(score) / static_cast<double>(scores_.size());
        if (!std::isnormal(typical)) return 1;
        double low = 1e-3;
        double high = 1e4;
        double sharpness = 2;
        for (int step = 0; step < 40; ++step) {
            const auto [slope, curvature] = derivatives(sharpness, typical);
            (slope > 0 ? high : low) = sharpness;
            const double newton = sharpness - slope / curvature;
            const double next = newton > low && newton < high ? newton : std::sqrt(low * high);
            if (std::abs(next / std::exchange(sharpness, next) - 1) < 1e-4) break;
        }
        // Scores differ between CPUs in their last bits, and the model's bytes shouldn't.
        int exponent = 0;
        const double mantissa = std::frexp(typical / sharpness, &exponent);
        return std::ldexp(std::round(mantissa * 128) / 128, exponent);
    }

private:
    template <class Matrix>
    void add_from(const Matrix& matrix, const Predictor& predictor,
                  std::span<const std::size_t> rows, unsigned threads) {
        using T = typename Matrix::Value;
        std::vector<T> values;
        std::vector<std::int64_t> indices;
        std::vector<std::int64_t> offsets = {0};
        values.reserve(rows.size() * (matrix.values.size() / matrix.rows));
        for (const std::size_t row : rows) {
            const auto x = row_at(matrix, row);
            values.insert(values.end(), x.values, x.values + x.size);
            if constexpr (RowOf<Matrix>::is_sparse)
                indices.insert(indices.end(), x.indices, x.indices + x.size);
            offsets.push_back(std::ssize(values));
        }
        const Rows part =
            RowOf<Matrix>::is_sparse
                ? Rows(Csr<T, std::int64_t>{values, indices, offsets, rows.size(), matrix.columns})
                : Dense<T>{values, rows.size(), matrix.columns};
        std::vector<Label> labels(rows.size());
        rows_.insert(rows_.end(), rows.begin(), rows.end());
        scores_.resize(rows_.size() * planes_);
        predict(predictor, part, labels, std::span(scores_).last(rows.size() * planes_), threads);
    }

    [[nodiscard]] std::pair<double, double> derivatives(double sharpness, double typical) const {
        const std::size_t classes = std::max<std::size_t>(2, planes_);
        const double doubt = 1 / static_cast<double>(rows_.size() + 2);
        std::vector<double> chances(classes);
        double slope = 0;
        double curvature = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const double* scores = &scores_[i * planes_];
            softmax(scores, planes_, sharpness / typical, chances.data());
            double mean = 0;
            double square = 0;
            double target = 0;
            for (std::size_t k = classes - planes_; k < classes; ++k) {
                const double score = scores[k + planes_ - classes] / typical;
                mean += chances[k] * score;
                square += chances[k] * score * score;
                target += score * (static_cast<Label>(k) == examples_.labels[rows_[i]]
                                       ? 1 - doubt
                                       : doubt / static_cast<double>(classes - 1));
            }
            const double weight = examples_.weights.empty() ? 1 : examples_.weights[rows_[i]];
            slope += weight * (mean - target);
            curvature += weight * (square - mean * mean);
        }
        return {slope, curvature};
    }

    const Examples& examples_;
    std::size_t planes_;
    std::vector<std::size_t> rows_;
    std::vector<double> scores_;
};

/// At most so many of the rows, chosen at random.
std::vector<std::size_t> thinned(std::vector<std::size_t> rows, std::size_t most) {
    if (rows.size() <= most) return rows;
    std::vector<std::size_t> chosen(most);
    RowOrder(rows.size(), Order::shuffle, 0, 0).next(chosen);
    std::sort(chosen.begin(), chosen.end());
    for (std::size_t& place : chosen) place = rows[place];
    return chosen;
}

}  // namespace

double fit_temperature(const Predictor& predictor, const Report& report, const Examples& examples,
                       const Options& options, bool may_train, const ProgressCallback& progress) {
    constexpr std::size_t folds = 5;
    const std::size_t planes = plane_count(predictor);
    const std::size_t classes = std::max<std::size_t>(2, planes);
    std::vector<std::size_t> used;
    for (std::size_t row = 0; row < examples.labels.size(); ++row) {
        if (examples.weights.empty() || examples.weights[row] != 0) used.push_back(row);
    }
    if (used.empty()) return 1;
    const std::size_t row_size =
        1 + std::visit([](const auto& matrix) { return matrix.values.size() / matrix.rows; },
                       examples.rows);
    const std::size_t most =
        std::clamp<std::size_t>(std::min(40'000 / planes, 4'000'000 / row_size), 2'000, 20'000);

    const bool too_sure = report.stop_reason == StopReason::separated ||
                          options.algorithm == Algorithm::kernel ||
                          used.size() < 10 * feature_count(predictor);
    // A textbook learner may have taken its whole budget, and five more would be felt.
    const std::size_t work = report.epochs * used.size() * row_size * planes;
    const bool affordable = !defaults_of(options.algorithm).is_textbook() || work < 100'000'000;
    const std::size_t enough_held_out = work < 20'000'000 ? 400 : 30;
    ScoreSample sample(examples, planes);
    if (!may_train || !too_sure || !affordable || used.size() < 2 * folds * classes) {
        sample.add(predictor, thinned(std::move(used), most), options.threads);
        return sample.best_temperature();
    }
    Options quiet = options;
    quiet.trace = false;
    const std::vector<std::uint32_t> fold_of = deal_folds(examples, classes, folds, options.seed);
    for (std::size_t fold = 0; fold < folds && sample.size() < enough_held_out; ++fold) {
        std::vector<double> weights(examples.weights.begin(), examples.weights.end());
        weights.resize(fold_of.size(), 1);
        std::vector<std::size_t> held_out;
        std::copy_if(used.begin(), used.end(), std::back_inserter(held_out),
                     [&](std::size_t row) { return fold_of[row] == fold; });
        for (const std::size_t row : held_out) weights[row] = 0;
        sample.add(
            learn({examples.rows, examples.labels, weights}, classes, quiet, progress).predictor,
            thinned(std::move(held_out), most), options.threads);
    }
    return sample.best_temperature();
}

std::vector<double> probabilities(std::span<const double> scores, std::size_t planes,
                                  double temperature) {
    const std::size_t classes = std::max<std::size_t>(2, planes);
    std::vector<double> chances(scores.size() / planes * classes);
    for (std::size_t row = 0; row < scores.size() / planes; ++row)
        softmax(&scores[row * planes], planes, 1 / temperature, &chances[row * classes]);
    return chances;
}

}  // namespace rosenblatt
