// Rounds and shares cross over as tuples of arrays, which Dask can measure and send as they are.

#include "rosenblatt/mixing.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "bindings.hpp"
#include "lesson.hpp"
#include "model/checked_rows.hpp"
#include "model/model_json.hpp"
#include "rosenblatt/probability.hpp"
#include "shared_trainer.hpp"

namespace rosenblatt::python {
namespace {

/// Byte by byte, since an array that has come over a network may be unaligned.
template <class T>
std::vector<T> copy_of(const Array& array) {
    std::vector<T> values(array.bytes().size() / sizeof(T));
    std::memcpy(values.data(), array.bytes().data(), values.size() * sizeof(T));
    return values;
}

LinearModel planes_from(nb::handle planes) {
    if (planes.is_none()) return {};
    const Array weights(planes[0]);
    std::vector<double> bias = copy_of<double>(Array(planes[1]));
    if (weights.item_size() == sizeof(float)) return {copy_of<float>(weights), std::move(bias)};
    return {copy_of<double>(weights), std::move(bias)};
}

nb::tuple to_tuple(Round round) {
    return nb::make_tuple(to_numpy(std::move(round.start)), to_json(round.options),
                          round.options.threads, round.passes, round.rows);
}

Round round_from(const nb::tuple& parts) {
    Options options = options_from_json(nb::cast<std::string>(parts[1]));
    options.threads = nb::cast<unsigned>(parts[2]);
    return {planes_from(parts[0]), std::move(options), nb::cast<std::uint64_t>(parts[3]),
            nb::cast<std::uint64_t>(parts[4])};
}

nb::tuple to_tuple(Share share) {
    const nb::object mean =
        share.mean.planes() == 0 ? nb::none() : nb::object(to_numpy(std::move(share.mean)));
    return nb::make_tuple(to_numpy(std::move(share.last)), mean, share.updates, share.loss,
                          share.clean);
}

Share share_from(nb::handle parts) {
    return {planes_from(parts[0]), planes_from(parts[1]), nb::cast<std::uint64_t>(parts[2]),
            nb::cast<double>(parts[3]), nb::cast<std::vector<std::uint8_t>>(parts[4])};
}

template <class Work>
auto without_gil(Work work) {
    const nb::gil_scoped_release released;
    return work();
}

nb::tuple learn_partition(const nb::tuple& given, std::uint64_t partition,
                          const nb::tuple& arguments) {
    const Round round = round_from(given);
    Lesson lesson(arguments);
    return to_tuple(without_gil(
        [&] { return learn_share(round, partition, lesson.examples(round.options.threads)); }));
}

nb::tuple combine_shares(const nb::args& given) {
    std::vector<Share> shares;
    for (const nb::handle share : given) shares.push_back(share_from(share));
    return to_tuple(without_gil([&] { return combine(shares); }));
}

void require_finite_rows(const nb::tuple& arguments) {
    Lesson lesson(arguments);
    const nb::gil_scoped_release released;
    const Examples examples = lesson.examples(1);
    const CheckedRows checked(examples.rows, column_count(examples.rows), 1);
    require_finite(checked.view(), examples.weights);
}

/// The lesson's rows are scores, which the identity passes on as they are.
double temperature_of_scores(const nb::tuple& arguments) {
    Lesson lesson(arguments);
    const nb::gil_scoped_release released;
    const Examples examples = lesson.examples(1);
    const std::size_t planes = column_count(examples.rows);
    std::vector<double> identity(planes * planes);
    for (std::size_t k = 0; k < planes; ++k) identity[k * planes + k] = 1;
    return fit_temperature(LinearModel{std::move(identity), std::vector<double>(planes)}, {},
                           examples, {}, false);
}

}  // namespace

void bind_mixing(nb::module_& module) {
    using Counts = std::vector<std::uint64_t>;
    module.def("require_mixable", require_mixable);
    module.def("require_finite", require_finite_rows);
    module.def("learn_share", learn_partition);
    module.def("combine_shares", combine_shares);
    module.def("temperature_of_scores", temperature_of_scores);
    nb::class_<Mixer>(module, "Mixer")
        .def("__init__",
             [](Mixer* self, SharedTrainer& start, const Options& options,
                const Counts& rows_per_partition, const Counts& rows_per_class) {
                 start.use([&](const Trainer& trainer) {
                     new (self) Mixer(Trainer(trainer.state(), options), rows_per_partition,
                                      rows_per_class);
                 });
             })
        .def("running", &Mixer::running)
        .def("round", [](const Mixer& self) { return to_tuple(self.round()); })
        .def("mix", [](Mixer& self, const nb::tuple& total) { self.mix(share_from(total)); })
        .def("report", [](const Mixer& self) { return Watcher().finish(self.report()); })
        .def("trainer", [](const Mixer& self) { return new SharedTrainer(self.trainer()); });
}

}  // namespace rosenblatt::python
