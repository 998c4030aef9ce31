#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "arrays.hpp"
#include "bindings.hpp"
#include "rosenblatt/model.hpp"
#include "rosenblatt/names.hpp"
#include "shared_trainer.hpp"

namespace rosenblatt::python {
namespace {

using namespace nb::literals;

/// Takes the GIL now and then, to let Ctrl-C through and to tell `on_epoch` of finished epochs.
class Watcher {
public:
    explicit Watcher(nb::handle on_epoch) : on_epoch_(on_epoch) {}

    bool operator()(const Progress& progress) {
        const auto now = std::chrono::steady_clock::now();
        if (now < next_look_) return true;
        next_look_ = now + std::chrono::milliseconds(50);
        const nb::gil_scoped_acquire acquired;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        if (progress.report != nullptr) tell(*progress.report);
        return true;
    }

    void tell(const Report& report) {
        for (; !on_epoch_.is_none() && told_ < report.epochs; ++told_) {
            on_epoch_(told_ + 1, report.updates_per_epoch[told_], report.loss_per_epoch[told_]);
        }
    }

private:
    nb::handle on_epoch_;
    std::size_t told_ = 0;
    std::chrono::steady_clock::time_point next_look_;
};

nb::tuple learn(SharedTrainer& self, const Options& options, bool partial, nb::handle x,
                nb::handle y, nb::handle weights, nb::handle held_out, nb::handle on_epoch) {
    Matrix matrix(x);
    const OptionalArray<const Label> labels(y);
    const OptionalArray<const double> row_weights(weights);
    const OptionalArray<const std::size_t> held_out_rows(held_out);
    Watcher watcher(on_epoch);
    const Report report = self.use([&](Trainer& trainer) {
        trainer.set_options(options);
        const Examples examples = {matrix.rows(options.threads), labels.values, row_weights.values,
                                   held_out_rows.values};
        return partial ? trainer.partial_fit(examples, std::ref(watcher))
                       : trainer.fit(examples, std::ref(watcher));
    });
    watcher.tell(report);
    return nb::make_tuple(name_of(report.stop_reason), report.epochs, report.updates,
                          report.updates_per_epoch, report.loss_per_epoch);
}

/// Goes on from these planes, unless they are the trainer's own.
void adopt(SharedTrainer& self, nb::handle weights, nb::handle bias) {
    const PlanesArgument planes(weights, bias);
    self.use([&](Trainer& trainer) {
        TrainingState state = {planes.copy()};
        if (state.last == trainer.model()) return;
        trainer = Trainer(state, trainer.options());
    });
}

/// A pickle holds the bytes of a model file, which later releases can open.
nb::bytes get_state(SharedTrainer& self) {
    const std::string bytes = self.use([](const Trainer& trainer) {
        TrainingState state = trainer.state();
        const Classes unnamed = {
            std::vector<std::string>(std::max<std::size_t>(2, state.last.planes()))};
        return to_bytes({plain_schema(state.last.features()), unnamed, state.last,
                         trainer.options(), std::move(state)});
    });
    return nb::bytes(bytes.data(), bytes.size());
}

void set_state(SharedTrainer* self, const nb::bytes& bytes) {
    const Model model = from_bytes({bytes.c_str(), bytes.size()});
    new (self) SharedTrainer(Trainer(model.state.value(), model.options));
}

}  // namespace

void bind_trainer(nb::module_& module) {
    nb::class_<SharedTrainer>(module, "Trainer")
        .def("__init__",
             [](SharedTrainer* self, std::size_t features, std::size_t classes,
                const Options& options) {
                 new (self) SharedTrainer(Trainer(features, classes, options));
             })
        .def("learn", learn, "options"_a, "partial"_a, "x"_a, "y"_a, "weights"_a.none(),
             "held_out"_a.none(), "on_epoch"_a.none())
        .def("adopt", adopt)
        .def("planes",
             [](SharedTrainer& self) {
                 return to_numpy(self.use([](const Trainer& trainer) { return trainer.model(); }));
             })
        .def("__getstate__", get_state)
        .def("__setstate__", set_state);
}

}  // namespace rosenblatt::python
