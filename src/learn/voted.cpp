// The voted perceptron (Freund and Schapire, 1999): every weight vector that the rule went through
// votes, with the number of visits that it survived:
//
//     score(x) = Σₖ cₖ·sign(wₖ·x + bₖ) / Σₖ cₖ
//
// The model keeps the rows that caused updates, and not the weight vectors. That is never larger
// than the data, and sparse if the data is.

#include "learn/expansion.hpp"
#include "learn/learners.hpp"
#include "learn/linear_learner.hpp"

namespace rosenblatt {

Learnt learn_as(Learner<named("voted")>, const Task& task) {
    const auto learn_on = [&]<class Matrix>(const Matrix& /*matrix*/) -> Learnt {
        LinearLearner learner(task.features(), task.classes, task.options);
        Expansion<typename Matrix::Value> history(task.batch, task.planes(),
                                                  task.options.learn_bias.value());
        if (task.options.init != Init::zeros) history.start_from(learner.model());
        Report report = learner.fit(task.batch, task.progress,
                                    {[&](const Update& update) { history.add(update); }});

        TrainingState state = learner.state();
        if (report.stop_reason == StopReason::separated || report.updates == 0)
            return {std::move(state.last), std::move(report)};
        return {std::move(history).finish({KernelKind::linear}, Vote::voted,
                                          task.options.multiclass == Multiclass::joint,
                                          state.visits, state.separated),
                std::move(report)};
    };
    return std::visit(learn_on, task.batch.rows());
}

}  // namespace rosenblatt
