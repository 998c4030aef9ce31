#include "rosenblatt/jobs.hpp"

#include "encode/encode.hpp"
#include "evaluate/accuracy.hpp"
#include "jobs/diagnosis.hpp"
#include "learn/start.hpp"
#include "model/learners.hpp"
#include "model/units.hpp"
#include "rosenblatt/learn.hpp"

namespace rosenblatt {
namespace {

/// New rows are rounded as the training rows were.
Precision precision_of(const Model& model) {
    return is_single(model.predictor) ? Precision::float32 : Precision::float64;
}

/// The user's starting weights are in the file's units, and the learner's are in the encoded ones.
Options with_encoded_start(Options options, const Units& units, std::size_t features,
                           std::size_t planes) {
    const auto start = starting_planes(options, features, planes);
    if (!start) return options;
    const LinearModel encoded = units.from_file(*start);
    options.init = Init::given;
    options.given_weights.clear();
    for (std::size_t k = 0; k < planes; ++k) {
        for (std::size_t j = 0; j < features; ++j)
            options.given_weights.push_back(encoded.weight(k, j));
        options.given_weights.push_back(encoded.bias[k]);
    }
    return options;
}

}  // namespace

Training train(const DataFile& file, const DataOptions& data, const Options& options,
               const ProgressCallback& progress) {
    const Options resolved = resolve(options);
    const bool textbook = defaults_of(options.algorithm).is_textbook();
    TrainingData read =
        read_training_data(file, data,
                           {data.scale.value_or(textbook ? Scale::none : Scale::automatic),
                            textbook ? Precision::float64 : Precision::float32},
                           {options.threads, progress});

    const Units units(read.schema);
    const std::size_t classes = read.classes.names.size();
    Learnt learnt =
        learn(read.dataset.examples(), classes,
              with_encoded_start(resolved, units, feature_count(read.schema), plane_count(classes)),
              progress);
    for (Update& update : learnt.report.trace) units.to_file(update.weights, update.bias);
    Model model = {std::move(read.schema),      std::move(read.classes),
                   std::move(learnt.predictor), resolved,
                   std::move(learnt.state),     std::move(learnt.dual)};
    Evaluation evaluation = measure(
        read.dataset, predict(model.predictor, read.dataset.rows, options.threads), model.classes);
    auto diagnosis = diagnose(read.dataset.examples(), classes, resolved, learnt.report, progress);
    return {std::move(model), std::move(learnt.report), std::move(evaluation),
            std::move(diagnosis)};
}

Predictions predict(const Model& model, const DataFile& file, const DataOptions& data,
                    unsigned threads, const ProgressCallback& progress) {
    const Dataset dataset =
        read_new_data(file, data, model.schema, nullptr, precision_of(model), {threads, progress});
    return {{dataset.format, row_count(dataset.rows), dataset.notes},
            predict(model.predictor, dataset.rows, threads)};
}

Evaluation evaluate(const Model& model, const DataFile& file, const DataOptions& data,
                    unsigned threads, const ProgressCallback& progress) {
    const Dataset dataset = read_new_data(file, data, model.schema, &model.classes,
                                          precision_of(model), {threads, progress});
    return measure(dataset, predict(model.predictor, dataset.rows, threads), model.classes);
}

}  // namespace rosenblatt
