#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "lesson.hpp"
#include "model/planes_of.hpp"
#include "model/prediction.hpp"
#include "model/units.hpp"
#include "model_bytes.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/names.hpp"
#include "rosenblatt/probability.hpp"
#include "shared_trainer.hpp"
#include "speller.hpp"
#include "support/team.hpp"

namespace rosenblatt::python {
namespace {

using namespace nb::literals;

/// `spelling` is None, or as Speller takes it.
void predict_planes(nb::handle weights, nb::handle bias, nb::handle x, nb::handle labels_out,
                    nb::handle scores_out, nb::handle spelling, unsigned threads) {
    const PlanesArgument planes(weights, bias);
    Matrix matrix(x);
    const OptionalArray<Label> labels(labels_out);
    const OptionalArray<double> scores(scores_out);
    Prediction job = {planes.view(), labels.values, scores.values, threads};
    std::optional<Speller> speller;
    if (!spelling.is_none())
        job.after_run = std::cref(speller.emplace(spelling, job.planes(), labels.values));
    const nb::gil_scoped_release released;
    matrix.strided() ? predict(job, *matrix.strided()) : predict(job, matrix.rows(threads));
}

void predict_model(const Model& model, nb::handle x, nb::handle labels_out, nb::handle scores_out,
                   nb::handle spelling, unsigned threads) {
    Matrix matrix(x);
    const OptionalArray<Label> labels(labels_out);
    const OptionalArray<double> scores(scores_out);
    std::optional<Speller> speller;
    if (!spelling.is_none()) speller.emplace(spelling, plane_count(model.predictor), labels.values);
    const nb::gil_scoped_release released;
    predict(model, matrix.rows(threads), labels.values, scores.values, threads);
    if (speller) (*speller)(0, labels.values.size());
}

nb::tuple learn_model(const Options& options, const nb::tuple& arguments, std::size_t classes) {
    Team team;
    Lesson lesson(arguments);
    Learnt learnt = [&] {
        const nb::gil_scoped_release released;
        return learn(lesson.examples(options.threads), classes, options, lesson.progress());
    }();
    const nb::tuple report = lesson.finish(std::move(learnt.report));
    return nb::make_tuple(unnamed_model(std::move(learnt), options), report);
}

void name(Model& model, const std::vector<std::string>& classes,
          const std::vector<std::string>& feature_names, const std::string& annotation,
          double temperature) {
    if (temperature > 0) model.temperature = temperature;
    if (!feature_names.empty() || std::holds_alternative<TableSchema>(model.schema))
        model.schema = plain_schema(feature_count(model.predictor), feature_names);
    model.classes = {classes};
    model.annotation = annotation;
}

bool has_planes(const Model& model, nb::handle weights, nb::handle bias) {
    const PlanesArgument planes(weights, bias);
    return keeps_matrix(model.schema) ? planes.equals(planes_of(model))
                                      : planes.equals(in_matrix_columns(model));
}

Model with_planes(const Model& model, nb::handle weights, nb::handle bias) {
    return unnamed_model({PlanesArgument(weights, bias).copy(), {}}, model.options);
}

/// The training state is in the schema's units, so it carries over only where those are the file's.
std::unique_ptr<SharedTrainer> trainer_of(const Model& model) {
    const TrainingState fresh = {in_matrix_columns(model)};
    const bool resumes = model.state && fresh.last == std::get<LinearModel>(model.predictor);
    return std::make_unique<SharedTrainer>(Trainer(resumes ? *model.state : fresh, model.options));
}

std::vector<std::string> names_of_matrix_columns(const Model& model) {
    const auto* table = std::get_if<TableSchema>(&model.schema);
    return table != nullptr && table->named ? feature_names(model.schema)
                                            : std::vector<std::string>();
}

/// (α, Gram matrix or None), or None.
nb::object dual_form(const Model& model) {
    if (!model.dual) return nb::none();
    const auto& [rows, alpha, gram] = *model.dual;
    return nb::make_tuple(to_numpy(alpha, plane_count(model.predictor)),
                          gram.empty() ? nb::none() : to_numpy(gram, rows.size()));
}

/// (support vectors' rows, their coefficients, bias, gamma)
nb::object expansion(const Model& model) {
    const auto& own = std::get<KernelModel>(model.predictor);
    return nb::make_tuple(to_numpy(own.support.rows), to_numpy(own.coefficients(), own.planes),
                          to_numpy(own.bias()), own.kernel.gamma.value_or(1));
}

}  // namespace

void bind_model(nb::module_& module) {
    const nb::call_guard<nb::gil_scoped_release> without_gil;
    module.def("predict_planes", predict_planes, "weights"_a, "bias"_a, "x"_a, "labels"_a,
               "scores"_a.none(), "spelling"_a.none(), "threads"_a);
    module.def("probabilities", [](nb::handle scores, double temperature) {
        const Array array(scores);
        if (array.dimensions() != 2 || !(temperature > 0))
            throw InputError("this model has no probabilities");
        return to_numpy(probabilities(array.span<const double>(), array.shape(1), temperature),
                        array.shape(0));
    });
    module.def("learn", learn_model);
    module.def("load", load, without_gil);
    nb::class_<Model>(module, "Model")
        .def("save", save, without_gil)
        .def("predict", predict_model, "x"_a, "labels"_a, "scores"_a.none(), "spelling"_a.none(),
             "threads"_a)
        .def("copy", [](const Model& self) { return self; })
        .def("name", name)
        .def("has_planes", has_planes)
        .def("algorithm",
             [](const Model& self) { return std::string(name_of(self.options.algorithm)); })
        .def("temperature", [](const Model& self) { return self.temperature.value_or(0); })
        .def("is_linear",
             [](const Model& self) { return std::holds_alternative<LinearModel>(self.predictor); })
        .def("feature_names", [](const Model& self) { return feature_names(self.schema); })
        .def("with_planes", with_planes)
        .def("trainer", trainer_of)
        .def("planes", [](const Model& self) { return to_numpy(in_matrix_columns(self)); })
        .def("dual_form", dual_form)
        .def("expansion", expansion)
        .def("columns", [](const Model& self) { return matrix_columns(self.schema); })
        .def("column_names", names_of_matrix_columns)
        .def("class_names", [](const Model& self) { return self.classes.names; })
        .def_ro("options", &Model::options)
        .def_rw("annotation", &Model::annotation)
        .def("__getstate__", pickled)
        .def("__setstate__",
             [](Model* self, const nb::bytes& bytes) { new (self) Model(unpickled(bytes)); });
}

}  // namespace rosenblatt::python
