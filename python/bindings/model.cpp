#include "rosenblatt/model.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "shared_trainer.hpp"

namespace rosenblatt::python {
namespace {

using namespace nb::literals;

void predict_planes(nb::handle weights, nb::handle bias, nb::handle x, nb::handle labels_out,
                    nb::handle scores_out, unsigned threads) {
    const PlanesArgument planes(weights, bias);
    Matrix matrix(x);
    const OptionalArray<Label> labels(labels_out);
    const OptionalArray<double> scores(scores_out);
    const nb::gil_scoped_release released;
    if (const auto& strided = matrix.strided()) {
        predict(planes.view(), *strided, labels.values, scores.values, threads);
    } else {
        predict(planes.view(), matrix.rows(threads), labels.values, scores.values, threads);
    }
}

Model model_of(SharedTrainer& trainer, const std::vector<std::string>& classes,
               const std::vector<std::string>& feature_names, const std::string& annotation) {
    return trainer.use([&](const Trainer& own) -> Model {
        LinearModel planes = own.model();
        return {plain_schema(planes.features(), feature_names),
                {classes},
                std::move(planes),
                own.options(),
                own.state(),
                annotation};
    });
}

/// The training state is in the schema's units, so it carries over only where those are the file's.
std::unique_ptr<SharedTrainer> trainer_of(const Model& model) {
    const TrainingState fresh = {in_matrix_columns(model)};
    const bool resumes = model.state && fresh.last == model.predictor;
    return std::make_unique<SharedTrainer>(Trainer(resumes ? *model.state : fresh, model.options));
}

std::vector<std::string> column_names(const Model& model) {
    const auto* table = std::get_if<TableSchema>(&model.schema);
    return table != nullptr && table->named ? feature_names(model.schema)
                                            : std::vector<std::string>();
}

}  // namespace

void bind_model(nb::module_& module) {
    const nb::call_guard<nb::gil_scoped_release> without_gil;
    module.def("predict_planes", predict_planes, "weights"_a, "bias"_a, "x"_a, "labels"_a,
               "scores"_a.none(), "threads"_a);
    module.def("load", load, without_gil);
    module.def("model_of", model_of);
    nb::class_<Model>(module, "Model")
        .def("save", save, without_gil)
        .def("trainer", trainer_of)
        .def("column_names", column_names)
        .def("class_names", [](const Model& self) { return self.classes.names; })
        .def_ro("options", &Model::options)
        .def_ro("annotation", &Model::annotation)
        .def("__getstate__",
             [](const Model& self) {
                 const std::string bytes = to_bytes(self);
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def("__setstate__", [](Model* self, const nb::bytes& bytes) {
            new (self) Model(from_bytes({bytes.c_str(), bytes.size()}));
        });
}

}  // namespace rosenblatt::python
