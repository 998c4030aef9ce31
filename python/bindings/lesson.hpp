#pragma once

#include <chrono>

#include "arrays.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt::python {

/// One call to learn, from Python's side: its arrays, Ctrl-C, and its report.
class Lesson {
public:
    /// The arguments are (x, labels, weights, held-out rows, on_epoch), and the last three may be
    /// None.
    explicit Lesson(const nb::tuple& arguments);

    /// These need no GIL.
    Examples examples(unsigned threads);
    ProgressCallback progress();

    /// (stop reason, epochs, updates, updates per epoch, loss per epoch, trace)
    nb::tuple finish(Report report);

private:
    void tell_epochs(const Report& report);

    Matrix matrix_;
    OptionalArray<const Label> labels_;
    OptionalArray<const double> weights_;
    OptionalArray<const std::size_t> held_out_;
    nb::object on_epoch_;
    std::size_t epochs_told_ = 0;
    std::chrono::steady_clock::time_point next_look_;
};

}  // namespace rosenblatt::python
