#include <nanobind/stl/optional.h>

#include "bindings.hpp"
#include "learn/update_sums.hpp"
#include "lesson.hpp"
#include "model_bytes.hpp"
#include "rosenblatt/probability.hpp"
#include "shared_trainer.hpp"
#include "support/team.hpp"

namespace rosenblatt::python {
namespace {

/// Returns the report and, if asked for, a temperature.
nb::tuple learn(SharedTrainer& self, const Options& options, const nb::tuple& arguments,
                bool partial, bool calibrate) {
    Team team;
    Lesson lesson(arguments);
    std::optional<double> temperature;
    const nb::tuple report = lesson.finish(self.use([&](Trainer& trainer) {
        trainer.set_options(options);
        const Examples examples = lesson.examples(options.threads);
        Report done;
        Predictor predictor;
        const auto run = [&]() -> Trained {
            done = partial ? trainer.partial_fit(examples, lesson.progress())
                           : trainer.fit(examples, lesson.progress());
            if (calibrate) predictor = trainer.model();
            return {predictor, done};
        };
        if (calibrate && !partial) {
            temperature =
                train_and_calibrate(run, examples, trainer.classes(), options, lesson.progress());
        } else {
            run();
            if (calibrate) temperature = fit_temperature(predictor, done, examples, options, false);
        }
        return done;
    }));
    return nb::make_tuple(report, temperature);
}

/// Goes on from these planes, unless they are the trainer's own.
void adopt(SharedTrainer& self, nb::handle weights, nb::handle bias) {
    const PlanesArgument planes(weights, bias);
    self.use([&](Trainer& trainer) {
        if (!planes.equals(trainer.model())) trainer = Trainer({planes.copy()}, trainer.options());
    });
}

Model model_of(SharedTrainer& self) {
    return self.use([](const Trainer& trainer) {
        Team team;
        TrainingState state = trainer.state();
        return unnamed_model({model_from(state, trainer.options().threads), {}, std::move(state)},
                             trainer.options());
    });
}

/// The last weights stand in for the model, which the file then need not hold as well.
nb::bytes get_state(SharedTrainer& self) {
    return pickled(self.use([](const Trainer& trainer) {
        TrainingState state = trainer.state();
        return unnamed_model({state.last, {}, std::move(state)}, trainer.options());
    }));
}

void set_state(SharedTrainer* self, const nb::bytes& bytes) {
    const Model model = unpickled(bytes);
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
        .def("learn", learn)
        .def("adopt", adopt)
        .def("copy",
             [](SharedTrainer& self) {
                 return new SharedTrainer(self.use([](const Trainer& trainer) {
                     return Trainer(trainer.state(), trainer.options());
                 }));
             })
        .def("model", model_of)
        .def("planes",
             [](SharedTrainer& self) {
                 return to_numpy(self.use([](const Trainer& trainer) { return trainer.model(); }));
             })
        .def("__getstate__", get_state)
        .def("__setstate__", set_state);
}

}  // namespace rosenblatt::python
