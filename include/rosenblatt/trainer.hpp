#pragma once

#include <memory>

#include "rosenblatt/linear_model.hpp"
#include "rosenblatt/options.hpp"
#include "rosenblatt/progress.hpp"
#include "rosenblatt/rows.hpp"

namespace rosenblatt {

class LinearLearner;

/// `primal` or `averaged` training in progress. Each call goes on from where the last one stopped,
/// so five epochs and five more give the model of ten. The weights take the type of the rows last
/// given.
class Trainer {
public:
    /// Starts as Options::init says.
    Trainer(std::size_t features, std::size_t classes, const Options& options = {});
    /// Resumes, or starts from given weights if only `state.last` is filled in.
    Trainer(const TrainingState& state, const Options& options);
    Trainer(Trainer&& other) noexcept;
    Trainer& operator=(Trainer&& other) noexcept;
    ~Trainer();

    /// Runs epochs until one makes no update or a limit is reached. If it throws, or is
    /// cancelled, the updates made up to then stay.
    Report fit(const Examples& examples, const ProgressCallback& progress = {});

    /// Makes one pass over a batch. In cyclic order, a series of batches gives the model of one
    /// epoch over all their rows. A malformed batch is refused before it changes anything.
    Report partial_fit(const Examples& batch, const ProgressCallback& progress = {});

    /// Takes effect from the next call.
    void set_options(const Options& options);
    [[nodiscard]] const Options& options() const;
    [[nodiscard]] std::size_t classes() const;

    [[nodiscard]] LinearModel model() const;
    [[nodiscard]] TrainingState state() const;

private:
    std::unique_ptr<LinearLearner> learner_;
};

}  // namespace rosenblatt
