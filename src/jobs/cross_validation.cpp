#include <fmt/core.h>

#include <algorithm>

#include "evaluate/folds.hpp"
#include "evaluate/metrics.hpp"
#include "jobs/on_sources.hpp"
#include "model/checked_rows.hpp"
#include "rosenblatt/learn.hpp"

namespace rosenblatt {

CrossValidation cross_validate(const DataFile& file, std::size_t folds, const DataOptions& data,
                               const Options& options, const ProgressCallback& progress,
                               Draw draw) {
    if (folds < 2) throw OptionError("cross-validation needs at least 2 folds");
    Needs needs = needs_of(data, options);
    needs.folds = true;
    const Workers workers = {options.threads, progress};
    Source source = open_source(file, {}, workers);
    TrainingData whole = encode_training_data(source, data, needs, workers);
    const std::vector<Label>& labels = whole.dataset.labels;
    const std::size_t classes = whole.classes.names.size();
    const std::size_t rows = weighed_rows(whole.dataset.examples());
    if (folds > rows)
        throw InputError(fmt::format("{} rows are too few for {} folds", rows, folds),
                         {Remedy::fewer_folds});
    Options each = options;
    each.trace = false;
    std::optional<Training> on_all_rows;
    if (draw != Draw::nothing) on_all_rows = train(whole, each, progress, {draw});
    whole.dataset.release_rows();
    const std::vector<std::uint32_t> fold_of =
        deal_folds(whole.dataset.examples(), classes, folds, options.seed);

    std::vector<Label> predictions(labels.size());
    std::vector<double> accuracies(folds);
    std::vector<std::optional<double>> areas(folds);
    const unsigned threads = threads_for(folds * labels.size(), 256, options.threads);
    each.threads =
        std::max(1U, threads / static_cast<unsigned>(std::min<std::size_t>(folds, threads)));
    workers.run("folds", folds, threads, [&](std::size_t fold, unsigned /*worker*/) {
        std::vector<std::uint8_t> trains(labels.size());
        std::transform(fold_of.begin(), fold_of.end(), trains.begin(),
                       [&](std::uint32_t own) { return own != fold ? 1 : 0; });
        Schema schema;
        const Dataset dataset = whole.encode_fold(trains, schema, {each.threads});
        const std::vector<double> weights = dataset.weights_of(trains);
        const Predictor predictor = learn({dataset.rows, labels, weights}, classes,
                                          with_encoded_start(each, schema, classes))
                                        .predictor;

        std::vector<Label> found(labels.size());
        std::vector<double> scores(classes == 2 ? labels.size() : 0);
        predict(predictor, dataset.rows, found, scores, each.threads);
        std::vector<double> held_out(labels.size());
        for (std::size_t row = 0; row < labels.size(); ++row) {
            if (fold_of[row] != fold) continue;
            held_out[row] = 1;
            predictions[row] = found[row];
            accuracies[fold] += found[row] == labels[row] ? 1 : 0;
        }
        accuracies[fold] /= static_cast<double>(std::count(held_out.begin(), held_out.end(), 1));
        AreaUnderCurve area;
        if (classes == 2) area.add(scores, labels, held_out);
        areas[fold] = std::move(area).result();
    });

    Evaluation evaluation = measure(whole.dataset, predictions, whole.classes);
    // Each fold's scores are on a scale of their own, so their areas are averaged.
    std::erase(areas, std::nullopt);
    for (const auto& area : areas)
        evaluation.auc =
            evaluation.auc.value_or(0) + area.value() / static_cast<double>(areas.size());
    return {std::move(whole.schema), std::move(evaluation), std::move(accuracies),
            std::move(on_all_rows)};
}

}  // namespace rosenblatt
