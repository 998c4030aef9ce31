#include <algorithm>

#include "encode/encode.hpp"
#include "io/numbers.hpp"
#include "model/checked_rows.hpp"
#include "plot/verdict_figure.hpp"
#include "rosenblatt/jobs.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// A plane for each class against the rest, which is what a linear model is.
std::optional<Model> model_from(const Separation& found) {
    const std::size_t planes = plane_count(found.classes.names.size());
    if (found.classes.names.size() < 2 || all_separable(found.verdicts) != true)
        return std::nullopt;
    std::vector<double> weights;
    std::vector<double> bias;
    for (const Verdict& verdict : std::span(found.verdicts).last(planes)) {
        weights.insert(weights.end(), verdict.weights.begin(), verdict.weights.end());
        bias.push_back(verdict.bias);
    }
    return Model{found.schema, found.classes, LinearModel{std::move(weights), std::move(bias)},
                 resolve({.algorithm = Algorithm::primal})};
}

}  // namespace

Question only_class(std::string_view label) {
    const bool negative =
        parse_number(label).value_or(1) <= 0 || equals_ignoring_case(label, "false");
    return negative ? Question{1, 0} : Question{0, 1};
}

Separation separate(const DataFile& file, const DataOptions& data,
                    const SeparabilityOptions& options, const ProgressCallback& progress,
                    Draw draw) {
    Source source = open_source(file, {}, {options.threads, progress});
    TrainingData read = encode_training_data(source, data, {Scale::none, Precision::float64, 1},
                                             {options.threads, progress});
    const Dataset& dataset = read.dataset;
    const std::vector<std::string>& names = read.classes.names;
    auto verdicts = separability(
        dataset.examples(),
        names.size() == 1 ? std::vector{only_class(names[0])} : all_questions(names.size()),
        options, progress);
    Separation found = {{dataset.format, weighed_rows(dataset.examples()), dataset.notes},
                        std::move(read.schema),
                        std::move(read.classes),
                        std::move(verdicts)};
    found.model = model_from(found);
    if (draw != Draw::nothing) {
        found.picture = plot::draw_verdicts({found.schema, found.classes.names, dataset.examples()},
                                            found.verdicts);
    }
    return found;
}

}  // namespace rosenblatt
