// Temperature scaling (Guo, Pleiss, Sun and Weinberger, 2017): p = softmax(scores / T), with T
// chosen for the least log loss. As in Platt (1999), each of n labels is trusted only
// (n + 1)/(n + 2), so T stays above 0 when every row is right.

#include "rosenblatt/probability.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "evaluate/folds.hpp"
#include "learn/learners.hpp"
#include "learn/row_order.hpp"
#include "model/learners.hpp"
#include "model/row_access.hpp"
#include "simd/vectors.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

/// Of each row of scores. One plane competes with a score of zero.
void softmax(std::span<const double> scores, std::size_t planes, double sharpness,
             double* chances) {
    const std::size_t classes = class_count(planes);
    const std::size_t rows = scores.size() / planes;
    for (std::size_t i = 0; i < rows; ++i) {
        const double* own = &scores[i * planes];
        double top = planes == 1 ? 0 : own[0];
        for (std::size_t k = 0; k < planes; ++k) top = std::max(top, own[k]);
        double* exponents = chances + (i + 1) * classes - planes;
        if (planes == 1) exponents[-1] = -sharpness * top;
        for (std::size_t k = 0; k < planes; ++k)
            exponents[k] = own[k] == top ? 0 : sharpness * (own[k] - top);
    }
    simd::vector_kernels().exponentials(chances, rows * classes);
    for (double* row = chances; row != chances + rows * classes; row += classes) {
        const double total = std::reduce(row, row + classes);
        for (std::size_t k = 0; k < classes; ++k) row[k] /= total;
    }
}

class ScoreSample {
public:
    ScoreSample(const Examples& examples, std::size_t planes)
        : examples_(examples), planes_(planes) {}

    [[nodiscard]] std::size_t size() const { return rows_.size(); }

    void add(const Predictor& predictor, std::span<const std::size_t> rows, unsigned threads) {
        std::vector<Label> labels(rows.size());
        scores_.resize((rows_.size() + rows.size()) * planes_);
        predict(predictor, ChosenRows(examples_.rows, rows).view(), labels,
                std::span(scores_).last(rows.size() * planes_), threads);
        rows_.insert(rows_.end(), rows.begin(), rows.end());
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
    [[nodiscard]] std::pair<double, double> derivatives(double sharpness, double typical) const {
        const std::size_t classes = class_count(planes_);
        const double doubt = 1 / static_cast<double>(rows_.size() + 2);
        const double to_others = doubt / static_cast<double>(classes - 1);
        const double unit = 1 / typical;
        const std::size_t block = 1 + 1024 / classes;
        std::vector<double> all_chances(block * classes);
        double slope = 0;
        double curvature = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const double* scores = &scores_[i * planes_];
            if (i % block == 0) {
                softmax({scores, std::min(block, rows_.size() - i) * planes_}, planes_,
                        sharpness * unit, all_chances.data());
            }
            const double* chances = &all_chances[(i % block + 1) * classes - planes_];
            double mean = 0;
            double square = 0;
            double total = 0;
            for (std::size_t k = 0; k < planes_; ++k) {
                const double score = scores[k] * unit;
                mean += chances[k] * score;
                square += chances[k] * score * score;
                total += score;
            }
            const auto label = static_cast<std::size_t>(examples_.labels[rows_[i]]);
            const double own =
                planes_ == 1 ? static_cast<double>(label) * total : scores[label] * unit;
            const double target = (1 - doubt) * own + to_others * (total - own);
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

class Calibration {
public:
    Calibration(const Examples& examples, std::size_t planes, const Options& options)
        : examples_(examples),
          options_(options),
          planes_(planes),
          classes_(class_count(planes)),
          row_size_(1 + value_count(examples.rows) /
                            std::max<std::size_t>(1, row_count(examples.rows))),
          most_(std::clamp<std::size_t>(std::min(40'000 / planes, 4'000'000 / row_size_), 2'000,
                                        20'000)),
          sample_(examples, planes) {
        options_.trace = false;
        for (std::size_t row = 0; row < examples.labels.size(); ++row) {
            if (examples.weights.empty() || examples.weights[row] != 0) used_.push_back(row);
        }
    }

    /// Whether a fold is sure to be needed, and worth a thread that the training leaves idle.
    [[nodiscard]] bool can_start_early() const {
        return options_.algorithm == Algorithm::averaged && has_folds() &&
               is_too_sure({}, used_.size(), column_count(examples_.rows)) &&
               (planes_ == 1 || options_.multiclass == Multiclass::joint) &&
               threads_for(used_.size() * row_size_, 1U << 13U, options_.threads) > 1;
    }

    /// Trains without the next fold, and scores that fold.
    void add_fold(const ProgressCallback& progress) {
        if (fold_of_.empty()) fold_of_ = deal_folds(examples_, classes_, folds, options_.seed);
        std::vector<double> weights(examples_.weights.begin(), examples_.weights.end());
        weights.resize(fold_of_.size(), 1);
        std::vector<std::size_t> held_out;
        std::copy_if(used_.begin(), used_.end(), std::back_inserter(held_out),
                     [&](std::size_t row) { return fold_of_[row] == folds_done_; });
        for (const std::size_t row : held_out) weights[row] = 0;
        sample_.add(learn_predictor({examples_.rows, examples_.labels, weights}, classes_, options_,
                                    progress),
                    thinned(std::move(held_out), most_), options_.threads);
        ++folds_done_;
    }

    double finish(const Predictor& predictor, const Report& report, bool may_train,
                  const ProgressCallback& progress) && {
        if (used_.empty()) return 1;
        const bool too_sure = options_.algorithm == Algorithm::kernel ||
                              is_too_sure(report, used_.size(), column_count(examples_.rows));
        // A textbook learner may have taken its whole budget, and five more would be felt.
        const std::size_t work = report.epochs * used_.size() * row_size_ * planes_;
        const bool affordable =
            !defaults_of(options_.algorithm).is_textbook() || work < 100'000'000;
        // A temperature from n rows adds about 1/(2n) to the log loss.
        const std::size_t enough_held_out = work < 20'000'000 ? 300 : 30;
        if (may_train && too_sure && affordable && has_folds() &&
            report.stop_reason != StopReason::interrupted) {
            while (folds_done_ < folds && sample_.size() < enough_held_out) add_fold(progress);
        } else {
            sample_.add(predictor, thinned(std::move(used_), most_), options_.threads);
        }
        return sample_.best_temperature();
    }

private:
    static constexpr std::size_t folds = 5;

    [[nodiscard]] bool has_folds() const { return used_.size() >= 2 * folds * classes_; }

    const Examples& examples_;
    Options options_;
    std::size_t planes_;
    std::size_t classes_;
    std::size_t row_size_;
    std::size_t most_;
    ScoreSample sample_;
    std::vector<std::size_t> used_;
    std::vector<std::uint32_t> fold_of_;
    std::size_t folds_done_ = 0;
};

}  // namespace

bool is_too_sure(const Report& report, std::size_t rows, std::size_t features) {
    return report.stop_reason == StopReason::separated || rows < 10 * features;
}

double fit_temperature(const Predictor& predictor, const Report& report, const Examples& examples,
                       const Options& options, bool may_train, const ProgressCallback& progress) {
    return Calibration(examples, plane_count(predictor), options)
        .finish(predictor, report, may_train, progress);
}

double train_and_calibrate(const std::function<Trained()>& train, const Examples& examples,
                           std::size_t classes, const Options& options,
                           const ProgressCallback& progress) {
    const Options resolved = resolve(options);
    // The fold is dealt before the training has had its look at the examples.
    check_labels(examples, classes);
    Calibration calibration(examples, plane_count(classes), resolved);
    std::optional<Trained> trained;
    std::atomic<bool> unwanted = false;
    const auto run_training = [&] {
        try {
            unwanted = trained.emplace(train()).report.stop_reason == StopReason::interrupted;
        } catch (...) {
            unwanted = true;
            throw;
        }
    };
    const auto run_fold = [&] {
        try {
            calibration.add_fold([&](const Progress& /*progress*/) { return !unwanted; });
        } catch (const std::exception&) {
            // The training meets the same fault, or else the fold is tried again below.
        }
    };
    const unsigned tasks = calibration.can_start_early() ? 2 : 1;
    parallel_for(tasks, tasks, [&](std::size_t task, unsigned /*worker*/) {
        task == 0 ? run_training() : run_fold();
    });
    return std::move(calibration)
        .finish(trained.value().predictor, trained.value().report, true, progress);
}

std::vector<double> probabilities(std::span<const double> scores, std::size_t planes,
                                  double temperature) {
    const std::size_t classes = class_count(planes);
    std::vector<double> chances(scores.size() / planes * classes);
    softmax(scores, planes, 1 / temperature, chances.data());
    return chances;
}

}  // namespace rosenblatt
