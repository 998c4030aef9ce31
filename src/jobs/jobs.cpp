#include "rosenblatt/jobs.hpp"

#include "encode/encode.hpp"
#include "evaluate/accuracy.hpp"
#include "rosenblatt/trainer.hpp"

namespace rosenblatt {
namespace {

/// New rows are rounded as the training rows were.
Precision precision_of(const Model& model) {
    return std::holds_alternative<std::vector<float>>(model.predictor.weights) ? Precision::float32
                                                                               : Precision::float64;
}

}  // namespace

Training train(const DataFile& file, const DataOptions& data, const Options& options,
               const ProgressCallback& progress) {
    // The textbook's learner takes the numbers exactly as they are. The practical one scales them,
    // and halves their size.
    const bool textbook = resolve(options).algorithm == Algorithm::primal;
    TrainingData read = read_training_data(
        file, data, data.scale.value_or(textbook ? Scale::none : Scale::automatic),
        textbook ? Precision::float64 : Precision::float32, {options.threads, progress});

    Trainer trainer(feature_count(read.schema), read.classes.names.size(), options);
    Report report = trainer.fit(read.dataset.examples(), progress);
    Model model = {std::move(read.schema), std::move(read.classes), trainer.model(),
                   trainer.options(), trainer.state()};
    Evaluation evaluation = measure(
        read.dataset, predict(model.predictor, read.dataset.rows, options.threads), model.classes);
    return {std::move(model), std::move(report), std::move(evaluation)};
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
