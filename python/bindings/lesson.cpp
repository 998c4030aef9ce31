#include "lesson.hpp"

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "rosenblatt/names.hpp"

namespace rosenblatt::python {

Lesson::Lesson(const nb::tuple& arguments)
    : Watcher(arguments[4]),
      matrix_(arguments[0]),
      labels_(arguments[1]),
      weights_(arguments[2]),
      held_out_(arguments[3]) {}

Examples Lesson::examples(unsigned threads) {
    return {matrix_.rows(threads), labels_.values, weights_.values, held_out_.values};
}

/// Takes the GIL now and then, to let Ctrl-C through and to tell of finished epochs.
ProgressCallback Watcher::progress() {
    return [this](const Progress& progress) {
        const auto now = std::chrono::steady_clock::now();
        if (now < next_look_) return true;
        next_look_ = now + std::chrono::milliseconds(50);
        const nb::gil_scoped_acquire acquired;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        if (progress.report != nullptr) tell_epochs(*progress.report);
        return true;
    };
}

void Watcher::tell_epochs(const Report& report) {
    for (; !on_epoch_.is_none() && epochs_told_ < report.epochs; ++epochs_told_) {
        on_epoch_(epochs_told_ + 1, report.updates_per_epoch[epochs_told_],
                  report.loss_per_epoch[epochs_told_]);
    }
}

nb::tuple Watcher::finish(Report report) {
    tell_epochs(report);
    nb::list trace;
    for (Update& update : report.trace) {
        nb::dict entry;
        entry["epoch"] = update.epoch;
        entry["row"] = update.row;
        entry["plane"] = update.plane;
        entry["score"] = update.score;
        entry["step"] = update.step;
        if (!update.weights.empty()) entry["weights"] = to_numpy(std::move(update.weights));
        if (!update.alpha.empty()) entry["alpha"] = to_numpy(std::move(update.alpha));
        entry["bias"] = update.bias;
        trace.append(entry);
    }
    return nb::make_tuple(name_of(report.stop_reason), report.epochs, report.updates,
                          report.updates_per_epoch, report.loss_per_epoch, trace);
}

}  // namespace rosenblatt::python
