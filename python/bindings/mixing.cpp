// Rounds and shares cross over as tuples of arrays, which Dask can measure and send as they are.

#include "rosenblatt/mixing.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <optional>

#include "bindings.hpp"
#include "lesson.hpp"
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
    const Array weights(planes[0]);
    std::vector<double> bias = copy_of<double>(Array(planes[1]));
    if (weights.item_size() == sizeof(float)) return {copy_of<float>(weights), std::move(bias)};
    return {copy_of<double>(weights), std::move(bias)};
}

nb::tuple to_tuple(Round round) {
    return nb::make_tuple(to_numpy(std::move(round.start)), round.passes, to_json(round.options),
                          round.options.threads, round.rows);
}

Round round_from(const nb::tuple& parts) {
    Options options = options_from_json(nb::cast<std::string>(parts[2]));
    options.threads = nb::cast<unsigned>(parts[3]);
    return {planes_from(parts[0]), std::move(options), nb::cast<std::uint64_t>(parts[1]),
            nb::cast<std::uint64_t>(parts[4])};
}

nb::list to_list(ModelSum sum) {
    nb::list layers;
    for (LinearModel& layer : std::move(sum).layers()) layers.append(to_numpy(std::move(layer)));
    return layers;
}

nb::tuple to_tuple(Share share) {
    return nb::make_tuple(to_list(std::move(share.last)), to_list(std::move(share.mean)),
                          share.updates, share.losses, share.clean);
}

/// Straight into the total, so that only one layer at a time is held twice.
Share sum_of(const nb::list& shares) {
    Share total;
    for (const nb::handle parts : shares) {
        for (const nb::handle layer : nb::list(parts[0])) total.last.add(planes_from(layer));
        for (const nb::handle layer : nb::list(parts[1])) total.mean.add(planes_from(layer));
        total.add({.last = {},
                   .mean = {},
                   .updates = nb::cast<std::uint64_t>(parts[2]),
                   .losses = nb::cast<std::vector<double>>(parts[3]),
                   .clean = nb::cast<std::vector<std::uint8_t>>(parts[4])});
    }
    return total;
}

template <class Work>
auto without_gil(Work work) {
    const nb::gil_scoped_release released;
    return work();
}

/// A partition, and the arrays that it has a view of.
struct HeldPartition {
    HeldPartition(const nb::tuple& given, std::uint64_t number, const nb::tuple& arguments)
        : lesson(arguments) {
        const Round round = round_from(given);
        const nb::gil_scoped_release released;
        partition.emplace(round, number, lesson.examples(round.options.threads));
    }

    Lesson lesson;
    std::optional<Partition> partition;
};

nb::tuple learn_held(const nb::tuple& given, const nb::list& held) {
    const Round round = round_from(given);
    std::vector<Partition> partitions;
    for (const nb::handle each : held)
        partitions.push_back(nb::cast<const HeldPartition&>(each).partition.value());
    return to_tuple(without_gil([&] { return learn_share(round, partitions); }));
}

/// Returns the number of the round, its updates and its loss.
nb::tuple mix(Mixer& mixer, const nb::list& shares) {
    mixer.mix(sum_of(shares));
    const Report& report = mixer.report();
    return nb::make_tuple(report.epochs, report.updates_per_epoch.back(),
                          report.loss_per_epoch.back());
}

nb::tuple sample_lesson(const nb::tuple& arguments) {
    Lesson lesson(arguments);
    FeatureSample sample = without_gil([&] {
        const Examples examples = lesson.examples(1);
        return sample_features(examples.rows, examples.weights);
    });
    return nb::make_tuple(sample.rows, to_numpy(std::move(sample.sums)), sample.squares);
}

bool samples_differ(const std::vector<std::vector<std::uint64_t>>& rows_per_class,
                    const nb::list& given) {
    std::vector<FeatureSample> samples;
    for (const nb::handle parts : given) {
        samples.push_back({nb::cast<std::uint64_t>(parts[0]), copy_of<double>(Array(parts[1])),
                           nb::cast<double>(parts[2])});
    }
    return partitions_differ(rows_per_class, samples);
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
    module.def("sample_features", sample_lesson);
    module.def("partitions_differ", samples_differ);
    module.def("learn_share", learn_held);
    module.def("add_shares", [](const nb::list& shares) { return to_tuple(sum_of(shares)); });
    module.def("temperature_of_scores", temperature_of_scores);
    nb::class_<HeldPartition>(module, "Partition")
        .def(nb::init<const nb::tuple&, std::uint64_t, const nb::tuple&>());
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
        .def("mix", mix)
        .def("is_too_sure",
             [](const Mixer& self, std::size_t rows, std::size_t features) {
                 return is_too_sure(self.report(), rows, features);
             })
        .def("report", [](const Mixer& self) { return Watcher().finish(self.report()); })
        .def("trainer", [](const Mixer& self) { return new SharedTrainer(self.trainer()); });
}

}  // namespace rosenblatt::python
