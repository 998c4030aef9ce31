#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "frame.hpp"
#include "jobs/on_sources.hpp"
#include "lesson.hpp"
#include "rosenblatt/names.hpp"

namespace rosenblatt::python {
namespace {

/// The label is the frame's last column. Returns (model, report, notes).
nb::tuple train_on_frame(const nb::tuple& columns, const Options& options,
                         const nb::dict& settings) {
    DataOptions data = {.ignore = nb::cast<Texts>(settings["ignore"]),
                        .categorical = nb::cast<Texts>(settings["categorical"]),
                        .text = nb::cast<Texts>(settings["text"]),
                        .day_first = nb::cast<std::optional<bool>>(settings["day_first"]),
                        .weight = nb::cast<std::string>(settings["weight"]),
                        .classes = nb::cast<Texts>(settings["classes"])};
    if (!settings["scale"].is_none())
        data.scale = parse_choice<Scale>(nb::cast<std::string>(settings["scale"]));
    Frame frame(columns);
    Watcher watcher;
    Training training = [&] {
        const nb::gil_scoped_release released;
        return train(frame.source, data, options, watcher.progress());
    }();
    return nb::make_tuple(std::move(training.model), watcher.finish(std::move(training.report)),
                          training.evaluation.reading.notes);
}

/// Returns (labels, scores, the note on unseen values).
nb::tuple predict_frame(const Model& model, const nb::tuple& columns, std::optional<bool> day_first,
                        unsigned threads) {
    Frame frame(columns);
    Watcher watcher;
    Predictions found = [&] {
        const nb::gil_scoped_release released;
        return predict(model, frame.source, {.day_first = day_first}, {.scores = true},
                       {threads, watcher.progress()});
    }();
    const std::size_t rows = found.labels.size();
    return nb::make_tuple(to_numpy(std::move(found.labels)),
                          to_numpy(std::move(found.scores), rows), found.unseen_note);
}

/// (name, kind) for each column of a table that the model uses.
nb::list column_kinds(const Model& model) {
    nb::list kinds;
    if (const auto* table = std::get_if<TableSchema>(&model.schema)) {
        for (const Column& column : table->columns)
            kinds.append(nb::make_tuple(column.name, std::string(name_of(column.kind))));
    }
    return kinds;
}

}  // namespace

void bind_tables(nb::module_& module) {
    using namespace nb::literals;
    module.def("train_on_frame", train_on_frame);
    module.def("predict_frame", predict_frame, "model"_a, "frame"_a, "day_first"_a.none(),
               "threads"_a);
    module.def("column_kinds", column_kinds);
}

}  // namespace rosenblatt::python
