#include <array>
#include <utility>

#include "learn/learners.hpp"
#include "learn/linear_learner.hpp"
#include "learn/start.hpp"
#include "support/team.hpp"

namespace rosenblatt {

/// Declares a row's function and calls it, so a row without one is an error when linking.
template <Algorithm algorithm>
Learnt call_learner(const Task& task) {
    Learnt learn_as(Learner<algorithm>, const Task& task);
    return learn_as(Learner<algorithm>(), task);
}

namespace {

template <std::size_t... places>
constexpr auto learner_calls(std::index_sequence<places...> /*all*/) {
    return std::array{&call_learner<Algorithm{places}>...};
}

Learnt learn_resumable(const Task& task) {
    std::optional<LinearLearner> learner(std::in_place, task.features(), task.classes,
                                         task.options);
    learner->rely_on_rows();
    Report report = learner->fit(task.batch, task.progress);
    if (!task.keeps_state) return {learner->model(), std::move(report)};
    TrainingState state = learner->state();
    learner.reset();  // Its weights would be a third copy.
    return {model_from(state, task.options.threads), std::move(report), std::move(state)};
}

Learnt run_learner(const Examples& examples, std::size_t classes, const Options& options,
                   const ProgressCallback& progress, bool keeps_state) {
    Team team;
    const Options resolved = resolve(options);
    check_shape(column_count(examples.rows), classes);
    const Batch batch(examples, column_count(examples.rows), classes, resolved);
    batch.require_rows();
    constexpr auto calls = learner_calls(std::make_index_sequence<learner_table.size()>());
    return calls.at(static_cast<std::size_t>(resolved.algorithm))(
        {batch, classes, resolved, progress, keeps_state});
}

}  // namespace

// LinearLearner keeps the mean too, if its options are those of `averaged`.
Learnt learn_as(Learner<named("primal")>, const Task& task) { return learn_resumable(task); }
Learnt learn_as(Learner<named("averaged")>, const Task& task) { return learn_resumable(task); }

Learnt learn(const Examples& examples, std::size_t classes, const Options& options,
             const ProgressCallback& progress) {
    return run_learner(examples, classes, options, progress, true);
}

Predictor learn_predictor(const Examples& examples, std::size_t classes, const Options& options,
                          const ProgressCallback& progress) {
    return run_learner(examples, classes, options, progress, false).predictor;
}

}  // namespace rosenblatt
