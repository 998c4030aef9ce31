#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>

#include "bindings.hpp"
#include "frame.hpp"
#include "io/file_names.hpp"
#include "jobs/review.hpp"
#include "lesson.hpp"
#include "model/checked_rows.hpp"
#include "plot/verdict_figure.hpp"
#include "rosenblatt/names.hpp"

namespace rosenblatt::python {
namespace {

/// The inverse of Watcher::finish, without the trace.
Report report_from(const nb::tuple& parts) {
    return {parse_choice<StopReason>(nb::cast<std::string>(parts[0])),
            nb::cast<std::uint64_t>(parts[1]),
            nb::cast<std::uint64_t>(parts[2]),
            nb::cast<std::vector<std::uint64_t>>(parts[3]),
            nb::cast<std::vector<double>>(parts[4]),
            {}};
}

/// `form` is "plot", "animation" or "report". The rows are a matrix or a table, and the other is
/// None.
std::string draw_model(const std::string& form, const Model& model, const nb::tuple& report,
                       nb::handle x, nb::handle table, std::optional<bool> day_first,
                       nb::handle label_array, nb::handle weight_array) {
    const OptionalArray<const Label> labels(label_array);
    const OptionalArray<const double> weights(weight_array);
    std::optional<Matrix> matrix;
    std::optional<Frame> frame;
    if (table.is_none()) {
        matrix.emplace(x);
    } else {
        frame.emplace(nb::cast<nb::tuple>(table));
    }
    Watcher watcher;
    Review given = {model,
                    report_from(report),
                    labels.values,
                    weights.values,
                    form == "plot" ? Draw::picture : Draw::updates,
                    watcher.progress()};
    const nb::gil_scoped_release released;
    const Training training =
        frame ? review(std::move(given), frame->source, {.day_first = day_first})
              : review(std::move(given), matrix.value().rows(0));
    return form == "report" ? report_page("", training)
                            : to_animated_svg(*training.evaluation.picture);
}

/// From the fields of a Separability, with its classes as numbers.
Verdict verdict_from(nb::handle fields) {
    const auto number = [&](const char* name) { return nb::cast<double>(fields[name]); };
    const auto negative = nb::cast<std::optional<Label>>(fields["negative"]);
    // Rows of one class alone leave a side empty.
    const Label positive = nb::cast<std::optional<Label>>(fields["positive"]).value_or(1);
    Verdict verdict = {{positive, negative}, nb::cast<std::optional<bool>>(fields["separable"])};
    if (!verdict.separable) {
        verdict.reason = nb::cast<std::optional<std::string>>(fields["reason"]).value_or("");
    } else if (*verdict.separable) {
        verdict.weights = nb::cast<std::vector<double>>(fields["weights"]);
        verdict.bias = number("bias");
        if (!fields["margin"].is_none())
            verdict.margin = {number("margin"), number("margin_upper")};
    } else {
        const auto rows = nb::cast<std::vector<std::size_t>>(fields["witness_rows"]);
        const auto weights = nb::cast<std::vector<double>>(fields["witness_weights"]);
        for (std::size_t i = 0; i < rows.size(); ++i)
            verdict.witness.push_back({rows[i], weights.at(i), false});
    }
    return verdict;
}

std::string draw_verdicts(const nb::tuple& arguments, const Texts& classes, const Texts& names,
                          const nb::list& all_fields) {
    Lesson lesson(arguments);
    std::vector<Verdict> verdicts;
    for (const nb::handle fields : all_fields) verdicts.push_back(verdict_from(fields));
    const nb::gil_scoped_release released;
    const Examples examples = lesson.examples(0);
    const CheckedRows checked(examples.rows, column_count(examples.rows), 0);
    require_finite(checked.view());
    const Schema schema = plain_schema(column_count(examples.rows), names);
    return to_svg(*plot::draw_verdicts({schema, classes, examples, 0}, verdicts));
}

}  // namespace

void bind_pictures(nb::module_& module) {
    using namespace nb::literals;
    module.def("draw_model", draw_model, "form"_a, "model"_a, "report"_a, "x"_a.none(),
               "table"_a.none(), "day_first"_a.none(), "labels"_a, "weights"_a.none());
    module.def("draw_verdicts", draw_verdicts);
    module.def("write_file", [](const std::filesystem::path& path, const std::string& text,
                                const std::string& kind) {
        require_fitting_name(path.string(), "save writes " + kind);
        write_file(path.string(), text);
    });
}

}  // namespace rosenblatt::python
