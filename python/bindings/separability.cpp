#include "rosenblatt/separability.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "lesson.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt::python {
namespace {

nb::dict as_fields(Verdict verdict) {
    nb::dict fields;
    fields["positive"] = verdict.question.positive;
    fields["negative"] = verdict.question.negative;
    fields["separable"] = verdict.separable;
    if (!verdict.separable) fields["reason"] = verdict.reason;
    if (verdict.separable == true) {
        fields["weights"] = to_numpy(std::move(verdict.weights));
        fields["bias"] = verdict.bias;
    }
    if (const auto& margin = verdict.margin) {
        fields["margin"] = margin->lower;
        fields["margin_upper"] = margin->upper;
        fields["radius"] = margin->radius;
        fields["mistake_bound"] = margin->mistake_bound;
    }
    if (verdict.separable != false) return fields;
    std::vector<std::int64_t> rows;
    std::vector<double> weights;
    for (const WitnessRow& member : verdict.witness) {
        rows.push_back(static_cast<std::int64_t>(member.row));
        weights.push_back(member.weight);
    }
    fields["witness_rows"] = to_numpy(std::move(rows));
    fields["witness_weights"] = to_numpy(std::move(weights));
    fields["tolerance"] = witness_tolerance;
    return fields;
}

/// Returns whether all the classes are separable, and the fields of each verdict.
nb::tuple decide(const nb::tuple& arguments, std::size_t classes, const std::string& first_class,
                 bool bound, std::optional<std::uint64_t> work) {
    Lesson lesson(arguments);
    SeparabilityOptions options = {bound};
    options.work = work.value_or(options.work);
    std::vector<Verdict> verdicts;
    {
        const nb::gil_scoped_release released;
        verdicts = separability(
            lesson.examples(0),
            classes == 1 ? std::vector{only_class(first_class)} : all_questions(classes), options,
            lesson.progress());
    }
    const std::optional<bool> overall = all_separable(verdicts);
    nb::list all;
    for (Verdict& verdict : verdicts) all.append(as_fields(std::move(verdict)));
    return nb::make_tuple(overall, all);
}

}  // namespace

void bind_separability(nb::module_& module) {
    using namespace nb::literals;
    module.def("separability", decide, "lesson"_a, "classes"_a, "first_class"_a, "bound"_a,
               "work"_a.none());
}

}  // namespace rosenblatt::python
