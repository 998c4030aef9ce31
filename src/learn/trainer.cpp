#include "rosenblatt/trainer.hpp"

#include "learn/linear_learner.hpp"
#include "model/learners.hpp"
#include "support/team.hpp"

namespace rosenblatt {
namespace {

Options resumable(const Options& options) {
    if (!can_resume(options)) {
        throw OptionError(
            "a Trainer runs the primal and averaged algorithms; call learn for the others");
    }
    return resolve(options);
}

}  // namespace

Trainer::Trainer(std::size_t features, std::size_t classes, const Options& options)
    : learner_(std::make_unique<LinearLearner>(features, classes, resumable(options))) {}

Trainer::Trainer(const TrainingState& state, const Options& options)
    : learner_(std::make_unique<LinearLearner>(state, resumable(options))) {}

Trainer::Trainer(Trainer&& other) noexcept = default;
Trainer& Trainer::operator=(Trainer&& other) noexcept = default;
Trainer::~Trainer() = default;

Report Trainer::fit(const Examples& examples, const ProgressCallback& progress) {
    Team team;
    return learner_->fit(learner_->check(examples), progress);
}

Report Trainer::partial_fit(const Examples& batch, const ProgressCallback& progress) {
    Team team;
    return learner_->partial_fit(learner_->check(batch), progress);
}

void Trainer::set_options(const Options& options) { learner_->set_options(resumable(options)); }
const Options& Trainer::options() const { return learner_->options(); }
std::size_t Trainer::classes() const { return learner_->classes(); }
LinearModel Trainer::model() const { return learner_->model(); }
TrainingState Trainer::state() const { return learner_->state(); }

}  // namespace rosenblatt
