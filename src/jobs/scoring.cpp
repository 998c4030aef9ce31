#include <cmath>

#include "evaluate/metrics.hpp"
#include "jobs/on_sources.hpp"
#include "plot/model_figure.hpp"
#include "rosenblatt/probability.hpp"

namespace rosenblatt {
namespace {

void check(const Model& model, const Wanted& wanted) {
    if (wanted.threshold && !(*wanted.threshold >= 0 && *wanted.threshold <= 1))
        throw OptionError("the threshold is a probability, from 0 to 1");
    if (wanted.threshold && model.classes.names.size() != 2)
        throw OptionError("a threshold is for a model of two classes");
    if ((wanted.probabilities || wanted.threshold) && !model.temperature) {
        throw InputError(
            "this model has no probabilities\n  (those of train, AveragedPerceptron and "
            "TableClassifier have)");
    }
}

/// The score above which the second of two classes is predicted.
double cut_off(const Model& model, std::optional<double> threshold) {
    return threshold ? model.temperature.value() * std::log(*threshold / (1 - *threshold)) : 0;
}

Predictions decide(const Model& model, const Dataset& dataset, const Wanted& wanted,
                   unsigned threads) {
    const std::size_t rows = row_count(dataset.rows);
    const std::size_t planes = plane_count(model.predictor);
    Predictions found = {{dataset.format, rows, dataset.notes}, large_vector<Label>(rows)};
    if (wanted.scores || wanted.probabilities || wanted.threshold || wanted.explanations)
        found.scores = large_vector<double>(rows * planes);
    predict(model.predictor, dataset.rows, found.labels, found.scores, threads);
    if (wanted.threshold) {
        const double least = cut_off(model, wanted.threshold);
        for (std::size_t row = 0; row < rows; ++row)
            found.labels[row] = found.scores[row] > least ? 1 : 0;
    }
    if (wanted.probabilities)
        found.probabilities = probabilities(found.scores, planes, model.temperature.value());
    if (wanted.explanations) found.explanations = explain(model, dataset.rows, found.labels);
    if (!wanted.scores && !wanted.explanations) found.scores = {};
    return found;
}

}  // namespace

Precision precision_of(const Model& model) {
    return is_single(model.predictor) ? Precision::float32 : Precision::float64;
}

Predictions predict(const Model& model, Source& source, const DataOptions& data,
                    const Wanted& wanted, const Workers& workers) {
    check(model, wanted);
    auto kept = keep_columns(source, wanted.keep);
    Predictions found = decide(
        model, encode_new_data(source, data, model.schema, nullptr, precision_of(model), workers),
        wanted, workers.requested_threads);
    found.kept = std::move(kept);
    return found;
}

Predictions predict(const Model& model, const DataFile& file, const DataOptions& data,
                    const Wanted& wanted, unsigned threads, const ProgressCallback& progress) {
    Source source = open_new_data(file, model.schema, {threads, progress});
    return predict(model, source, data, wanted, {threads, progress});
}

Evaluation evaluate(const Model& model, const DataFile& file, const DataOptions& data,
                    std::optional<double> threshold, unsigned threads,
                    const ProgressCallback& progress, Draw draw) {
    const Wanted wanted = {.scores = model.classes.names.size() == 2, .threshold = threshold};
    check(model, wanted);
    Source source = open_new_data(file, model.schema, {threads, progress});
    const Dataset dataset = encode_new_data(source, data, model.schema, &model.classes,
                                            precision_of(model), {threads, progress});
    const Predictions found = decide(model, dataset, wanted, threads);
    Evaluation evaluation = measure(dataset, found.labels, model.classes);
    if (wanted.scores)
        evaluation.auc = area_under_curve(found.scores, dataset.labels, dataset.weights);
    if (draw != Draw::nothing) {
        evaluation.picture =
            plot::draw_model({model.schema, model.classes.names, dataset.examples()},
                             {model, found.labels, cut_off(model, threshold)});
    }
    return evaluation;
}

}  // namespace rosenblatt
