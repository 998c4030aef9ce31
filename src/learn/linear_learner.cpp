#include "learn/linear_learner.hpp"

#include <algorithm>

#include "learn/budget.hpp"
#include "learn/lockstep.hpp"
#include "learn/pass.hpp"
#include "learn/plateau.hpp"
#include "learn/start.hpp"
#include "model/learners.hpp"
#include "model/model.hpp"

namespace rosenblatt {
namespace {

template <class T>
void mark_separated(Weights<T>& weights, const Run& run) {
    for (const Problem& problem : run.problems) {
        if (problem.stopped == StopReason::separated)
            std::fill_n(&weights.separated[problem.first_plane], problem.planes, 1);
    }
}

template <class T>
void run_until_stopped(Weights<T>& weights, Run& run, bool whole) {
    std::optional<PlateauWatch<T>> watch;
    // The loss of one search says nothing of progress.
    if (whole && run.options.plateau && !searches(run.options)) {
        watch.emplace(weights, run.problems, run.batch, run.options, run.epoch_limit);
    }
    Shortlist<T> shortlist(weights, run);
    while (run.begin_epoch()) {
        if (run.epochs() == 0) std::fill(weights.separated.begin(), weights.separated.end(), 0);
        run_pass(weights, run, &shortlist);
        run.end_epoch(whole);
        if (watch) watch->end_epoch(run.epochs());
    }
    mark_separated(weights, run);
}

}  // namespace

/// Calls use(weights), laying them out for the occasion if there are none yet.
template <class Use>
auto LinearLearner::inspect(Use use) const {
    if (const auto* weights = std::get_if<Weights<float>>(&current_)) return use(*weights);
    if (const auto* weights = std::get_if<Weights<double>>(&current_)) return use(*weights);
    const WeightLayout layout = {plane_count(classes_), features_};
    const auto* state = std::get_if<TrainingState>(&current_);
    if (state == nullptr) return use(Weights<double>(layout, options_));
    if (std::holds_alternative<std::vector<float>>(state->last.weights))
        return use(Weights<float>(layout, options_, *state));
    return use(Weights<double>(layout, options_, *state));
}

/// Turns laid-out weights back into a state.
void LinearLearner::put_away() {
    if (std::holds_alternative<Weights<float>>(current_) ||
        std::holds_alternative<Weights<double>>(current_))
        current_ = state();
}

template <class Matrix>
Weights<typename Matrix::Value>& LinearLearner::weights_for(const Matrix& /*matrix*/) {
    using T = typename Matrix::Value;
    constexpr bool sparse = RowOf<Matrix>::is_sparse;
    auto layout = WeightLayout::best_for<T>(plane_count(classes_), features_, sparse);
    // On dense rows, an L1 penalty sweeps along each plane at each visit.
    if (!sparse && options_.penalty.l1 > 0) layout.width = 1;
    if (!sparse && features_ <= short_row && allows_lockstep(options_, layout.planes))
        layout = WeightLayout::side_by_side<T>(layout.planes, features_, false);

    auto* weights = std::get_if<Weights<T>>(&current_);
    if (weights != nullptr && weights->layout() == layout) return *weights;
    put_away();
    const auto* state = std::get_if<TrainingState>(&current_);
    current_ =
        state != nullptr ? Weights<T>(layout, options_, *state) : Weights<T>(layout, options_);
    return std::get<Weights<T>>(current_);
}

/// Calls train(weights), and however that ends, leaves the weights with no need of the batch.
template <class Train>
void LinearLearner::train_on(const Batch& batch, Train train) {
    const auto train_as = [&](const auto& matrix) {
        auto& weights = weights_for(matrix);
        const auto let_go = [&] {
            if (weights.sums && !relies_on_rows_) weights.sums->settle();
        };
        try {
            train(weights);
        } catch (...) {
            let_go();
            throw;
        }
        let_go();
    };
    try {
        std::visit(train_as, batch.rows());
    } catch (const NotFinite&) {
        explain_not_finite(batch.rows(), batch.weights());
    }
}

LinearLearner::LinearLearner(std::size_t features, std::size_t classes, Options options)
    : features_(features), classes_(classes), options_(std::move(options)) {
    check_shape(features, classes);
    if (auto start = starting_planes(options_, features, plane_count(classes)))
        current_ = TrainingState{std::move(*start)};
}

LinearLearner::LinearLearner(const TrainingState& state, Options options)
    : features_(state.last.features()),
      classes_(class_count(state.last.planes())),
      options_(std::move(options)),
      current_(state) {
    rosenblatt::check(state);
}

Report LinearLearner::run_epochs(Run& run, bool whole) {
    train_on(run.batch, [&](auto& weights) { run_until_stopped(weights, run, whole); });
    return run.finish();
}

Report LinearLearner::fit(const Batch& batch, const ProgressCallback& progress,
                          const Observer& observer) {
    batch.require_rows();
    // A pass finds NaN and infinity as it goes, but only in the rows that it reaches.
    if (options_.epochs == 0U || options_.max_updates || searches(options_) ||
        !batch.held_out().empty()) {
        batch.require_finite();
    }
    const std::size_t planes = plane_count(classes_);
    Run run(batch, options_, planes, epoch_limit(options_, extent_of(batch), planes), progress,
            observer);
    return run_epochs(run, true);
}

Report LinearLearner::fit(const Parts& parts, std::uint64_t epochs,
                          const ProgressCallback& progress) {
    Batch batch = check({Dense<double>{{}, 0, features_}, {}});
    Run run(batch, options_, plane_count(classes_), epochs, progress);
    const auto passes_of = [](const auto& kept) -> std::uint64_t {
        if constexpr (requires { kept.passes; }) return kept.passes;
        return 0;
    };
    for (std::uint64_t pass = std::visit(passes_of, current_); run.begin_epoch(); ++pass) {
        parts(pass, [&](const Examples& examples, double from, double to) {
            batch = check(examples);
            run.part = {from, to};
            train_on(batch, [&](auto& weights) {
                std::fill(weights.separated.begin(), weights.separated.end(), 0);
                weights.passes = pass;
                run_pass(weights, run);
            });
            return !run.running().empty();
        });
        run.end_epoch();
    }
    // The rows are gone by now, and only their type is used.
    if (run.epochs() != 0) train_on(batch, [&](auto& weights) { mark_separated(weights, run); });
    return run.finish();
}

Report LinearLearner::partial_fit(const Batch& batch, const ProgressCallback& progress) {
    if (options_.balance_classes)
        throw OptionError("one batch can't tell how to balance the classes; give class weights");
    batch.require_finite();
    Run run(batch, options_, plane_count(classes_), batch.size() == 0 ? 0 : 1, progress);
    return run_epochs(run, false);
}

void LinearLearner::set_options(Options options) {
    if (options.algorithm != options_.algorithm ||
        (options.penalty.l1 > 0) != (options_.penalty.l1 > 0))
        put_away();
    options_ = std::move(options);
}

LinearModel LinearLearner::model() const {
    return inspect([](const auto& weights) { return weights.model(); });
}

TrainingState LinearLearner::state() const {
    return inspect([](const auto& weights) { return weights.state(); });
}

}  // namespace rosenblatt
