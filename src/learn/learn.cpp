#include <array>

#include "learn/learners.hpp"
#include "learn/linear_learner.hpp"
#include "learn/start.hpp"

namespace rosenblatt {
namespace {

Learnt learn_resumable(const Task& task) {
    LinearLearner learner(task.features(), task.classes, task.options);
    Report report = learner.fit(task.batch, task.progress);
    if (!task.keeps_state) return {learner.model(), std::move(report)};
    return {learner.model(), std::move(report), learner.state()};
}

Learnt run_learner(const Examples& examples, std::size_t classes, const Options& options,
                   const ProgressCallback& progress, bool keeps_state) {
    const Options resolved = resolve(options);
    check_shape(column_count(examples.rows), classes);
    const Batch batch(examples, column_count(examples.rows), classes, resolved);
    batch.require_rows();
    // In the order of Algorithm.
    constexpr std::array learners = {learn_resumable, learn_resumable, learn_dual,
                                     learn_pocket,    learn_voted,     learn_kernel};
    return learners.at(static_cast<std::size_t>(resolved.algorithm))(
        {batch, classes, resolved, progress, keeps_state});
}

}  // namespace

Learnt learn(const Examples& examples, std::size_t classes, const Options& options,
             const ProgressCallback& progress) {
    return run_learner(examples, classes, options, progress, true);
}

Predictor learn_predictor(const Examples& examples, std::size_t classes, const Options& options,
                          const ProgressCallback& progress) {
    return run_learner(examples, classes, options, progress, false).predictor;
}

}  // namespace rosenblatt
