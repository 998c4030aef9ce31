// A problem has stalled once its mean loss, or its error on held-out rows, has failed to beat its
// best by the tolerance for so many epochs running. That is scikit-learn's test. But the loss of a
// small separable problem doesn't fall at all until the very end. So a stall on the training loss
// is forgiven, for up to (20,000 / rows)² epochs or a few milliseconds' work, whichever is less,
// unless `separability` proves that no plane will do, or finds so thin a margin that the bound on
// updates (Novikoff, 1962) is far more than the epochs allow.

#include "learn/plateau.hpp"

#include <numeric>

#include "learn/budget.hpp"
#include "model/scorer.hpp"
#include "rosenblatt/separability.hpp"

namespace rosenblatt {

template <class T>
PlateauWatch<T>::PlateauWatch(const Weights<T>& weights, std::span<Problem> problems,
                              const Batch& batch, const Options& options, std::uint64_t epoch_limit)
    : weights_(weights),
      problems_(problems),
      batch_(batch),
      options_(options),
      epoch_limit_(epoch_limit),
      records_(problems.size()) {
    const auto rows = static_cast<double>(batch.size());
    const auto columns = static_cast<double>(weights.layout().features);
    const double smallness = 20'000 / rows;
    // About the work of a verdict. Past this it would cost more than the usual epochs do.
    const bool is_quick_to_decide = rows * columns * std::min(rows, columns) <= 1e6;
    if (smallness < 2 || !is_quick_to_decide || !batch.held_out().empty() ||
        options.penalty.applies())
        return;
    grace_epochs_ =
        std::min(static_cast<std::uint64_t>(smallness * smallness),
                 work_in_a_second / 150 / epoch_work(extent_of(batch), weights.layout().planes));
}

template <class T>
void PlateauWatch<T>::end_epoch(std::uint64_t epochs) {
    const Plateau& plateau = options_.plateau.value();
    const std::vector<double> errors = held_out_errors();
    for (std::size_t i = 0; i < problems_.size(); ++i) {
        Problem& problem = problems_[i];
        Record& record = records_[i];
        if (problem.stopped) continue;
        const double value = errors.empty() ? mean_objective(problem) : errors[i];
        record.epochs_stalled =
            value > record.best - plateau.tolerance ? record.epochs_stalled + 1 : 0;
        record.best = std::min(record.best, value);

        const bool stalled = record.epochs_stalled >= plateau.patience;
        record.updates += problem.epoch.updates;
        const bool is_forgiven =
            stalled && epochs < grace_epochs_ &&
            (record.has_stalled || may_separate(problem, record.updates / epochs));
        record.has_stalled |= stalled;
        if ((record.has_stalled && epochs == epoch_limit_) || (stalled && !is_forgiven)) {
            problem.stopped = StopReason::plateau;
        }
    }
}

template <class T>
auto PlateauWatch<T>::norms_of(const Problem& problem) const -> Norms {
    Norms norms;
    for (std::size_t k = 0; k < problem.planes; ++k) {
        const auto& plane = weights_.planes.each[problem.first_plane + k];
        if (plane.peak == 0) continue;
        for (std::size_t j = 0; j < weights_.layout().features; ++j) {
            const double weight = weights_.planes.weights[plane.start + j * plane.spacing];
            norms.absolute += std::abs(weight);
            norms.squared += weight * weight;
        }
    }
    return norms;
}

template <class T>
double PlateauWatch<T>::mean_objective(const Problem& problem) const {
    const double loss = problem.epoch.coarse_loss / static_cast<double>(batch_.size());
    if (!options_.penalty.applies()) return loss;
    const Norms norms = norms_of(problem);
    return loss + options_.penalty.l1 * norms.absolute + options_.penalty.l2 * norms.squared / 2;
}

template <class T>
std::vector<double> PlateauWatch<T>::held_out_errors() const {
    if (batch_.held_out().empty()) return {};
    const std::size_t count = weights_.layout().planes;
    std::vector<std::size_t> planes(count);
    std::iota(planes.begin(), planes.end(), 0);
    std::vector<double> errors(problems_.size());
    double total = 0;

    const auto count_errors = [&]<class Matrix>(const Matrix& matrix) {
        Scorer<RowOf<Matrix>> scorer(weights_.planes, planes);
        const auto rows = batch_.held_out();
        const std::size_t ahead = fetch_distance(matrix);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const double weight = batch_.sample_weight(rows[i]);
            if (weight == 0) continue;
            const auto x = row_at(matrix, rows[i]);
            const auto label = static_cast<std::size_t>(batch_.labels()[rows[i]]);
            scorer.load(x, row_at(matrix, rows[std::min(i + ahead, rows.size() - 1)]));
            total += weight;
            if (problems_.size() == 1) {
                errors[0] += scorer.label() == label ? 0 : weight;
                continue;
            }
            for (std::size_t k = 0; k < count; ++k) {
                errors[k] += scorer.is_positive(k) == (k == label) ? 0 : weight;
            }
        }
    };
    visit_rows_of<T>(batch_.rows(), count_errors);
    if (total == 0) throw InputError("the sample weights of the held-out rows are all zero");
    for (double& error : errors) error /= total;
    return errors;
}

template <class T>
bool PlateauWatch<T>::may_separate(const Problem& problem, std::uint64_t updates_per_epoch) const {
    if (problem.planes != 1) return true;
    const Question question = {static_cast<Label>(problems_.size() == 1 ? 1 : problem.first_plane)};
    const auto verdict_on_every = [&](std::size_t stride) {
        std::vector<double> counts(batch_.labels().size());
        for (std::size_t nth = 0; nth < batch_.size(); nth += stride)
            counts[batch_.row_number(nth)] = 1;
        return separability({batch_.rows(), batch_.labels(), counts}, {question},
                            {.bound = stride == 1, .threads = 1})[0];
    };
    // Where the classes overlap, a few of the rows mostly prove it.
    const std::size_t stride = batch_.size() / (24 * (weights_.layout().features + 2));
    if (stride >= 4 && verdict_on_every(stride).separable == false) return false;
    const Verdict verdict = verdict_on_every(1);
    if (!verdict.margin) return verdict.separable != false;
    // The bound is a worst case, and the fewer the features, the sooner a run finds the gap by
    // luck. Of some 3,700 random runs that did end, none had a bound as many times too high as
    // this.
    const auto features = static_cast<double>(weights_.layout().features);
    const double slack = std::max(300.0, 1e7 / (features * features * features * features));
    return verdict.margin->mistake_bound <=
           slack * static_cast<double>(updates_per_epoch) * static_cast<double>(epoch_limit_);
}

template class PlateauWatch<float>;
template class PlateauWatch<double>;

}  // namespace rosenblatt
