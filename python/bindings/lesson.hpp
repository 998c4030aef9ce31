#pragma once

#include <chrono>

#include "arrays.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt::python {

/// Follows long work for Python: lets Ctrl-C through, and tells `on_epoch` of finished epochs.
class Watcher {
public:
    explicit Watcher(nb::object on_epoch = nb::none()) : on_epoch_(std::move(on_epoch)) {}

    /// Needs no GIL.
    ProgressCallback progress();

    /// (stop reason, epochs, updates, updates per epoch, loss per epoch, trace)
    nb::tuple finish(Report report);

private:
    void tell_epochs(const Report& report);

    nb::object on_epoch_;
    std::size_t epochs_told_ = 0;
    std::chrono::steady_clock::time_point next_look_;
};

/// The arrays of one call to learn.
class Lesson : public Watcher {
public:
    /// The arguments are (x, labels, weights, held-out rows, on_epoch). The last three may be None.
    explicit Lesson(const nb::tuple& arguments);

    /// Needs no GIL.
    Examples examples(unsigned threads);

private:
    Matrix matrix_;
    OptionalArray<const Label> labels_;
    OptionalArray<const double> weights_;
    OptionalArray<const std::size_t> held_out_;
};

}  // namespace rosenblatt::python
