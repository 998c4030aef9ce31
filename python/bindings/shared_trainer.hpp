#pragma once

#include <nanobind/nanobind.h>

#include <mutex>

#include "rosenblatt/trainer.hpp"

namespace rosenblatt::python {

/// A trainer that Python's threads can share.
class SharedTrainer {
public:
    explicit SharedTrainer(Trainer trainer) : trainer_(std::move(trainer)) {}

    /// Runs work(trainer) without the GIL, one thread at a time.
    template <class Work>
    auto use(Work work) {
        const nanobind::gil_scoped_release released;
        const std::scoped_lock lock(in_use_);
        return work(trainer_);
    }

private:
    Trainer trainer_;
    /// Recursive, since a signal handler may look at the model while it is being trained.
    std::recursive_mutex in_use_;
};

}  // namespace rosenblatt::python
