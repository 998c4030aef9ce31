#include "evaluate/metrics.hpp"
#include "jobs/diagnosis.hpp"
#include "jobs/on_sources.hpp"
#include "learn/spread.hpp"
#include "learn/start.hpp"
#include "model/learners.hpp"
#include "model/units.hpp"
#include "plot/model_figure.hpp"
#include "rosenblatt/probability.hpp"

namespace rosenblatt {

Needs needs_of(const DataOptions& data, const Options& options) {
    const bool textbook = defaults_of(resolve(options).algorithm).is_textbook();
    return {data.scale.value_or(textbook ? Scale::none : Scale::automatic),
            textbook ? Precision::float64 : Precision::float32};
}

Options with_encoded_start(Options options, const Schema& schema, std::size_t classes) {
    const auto start = starting_planes(options, feature_count(schema), plane_count(classes));
    if (!start) return options;
    const LinearModel encoded = Units(schema).from_file(*start);
    options.init = Init::given;
    options.given_weights.clear();
    for (std::size_t k = 0; k < encoded.planes(); ++k) {
        for (std::size_t j = 0; j < encoded.features(); ++j)
            options.given_weights.push_back(encoded.weight(k, j));
        options.given_weights.push_back(encoded.bias[k]);
    }
    return options;
}

void keep_spread(Model& model, const Examples& examples) {
    Spread spread = spread_of(
        Batch(examples, column_count(examples.rows), model.classes.names.size(), model.options));
    if (!std::isfinite(spread.overall)) return;
    model.feature_means = std::move(spread.means);
    model.feature_variances = std::move(spread.variances);
}

Training train(TrainingData read, const Options& options, const ProgressCallback& progress,
               Draw draw) {
    const Options resolved = resolve(options);
    const Examples examples = read.dataset.examples();
    const std::size_t classes = read.classes.names.size();
    const Options encoded = with_encoded_start(resolved, read.schema, classes);
    Learnt learnt;
    const auto run = [&]() -> Trained {
        learnt = learn(examples, classes, encoded, progress);
        return {learnt.predictor, learnt.report};
    };
    const double temperature = train_and_calibrate(run, examples, classes, encoded, progress);
    const Units units(read.schema);
    for (Update& update : learnt.report.trace) units.to_file(update.weights, update.bias);

    Model model = {std::move(read.schema),      std::move(read.classes),
                   std::move(learnt.predictor), resolved,
                   std::move(learnt.state),     std::move(learnt.dual)};
    model.temperature =
        temperature;
    if (std::holds_alternative<TableSchema>(model.schema)) keep_spread(model, examples);
    const std::vector<Label> predictions = predict(model.predictor, examples.rows, options.threads);
    Evaluation evaluation = measure(read.dataset, predictions, model.classes);
    if (draw != Draw::nothing) {
        const auto history = draw == Draw::updates
                                 ? plot::replay(examples, classes, encoded, learnt.report, progress)
                                 : std::nullopt;
        evaluation.picture = plot::draw_model({model.schema, model.classes.names, examples},
                                              {model, predictions}, history);
    }
    auto diagnosis = diagnose(examples, classes, resolved, learnt.report, progress);
    return {std::move(model), std::move(learnt.report), std::move(evaluation),
            std::move(diagnosis)};
}

Training train(Source& source, const DataOptions& data, const Options& options,
               const ProgressCallback& progress, Draw draw) {
    TrainingData read =
        encode_training_data(source, data, needs_of(data, options), {options.threads, progress});
    source = {};  // An unpacked file can be as large as the rows.
    return train(std::move(read), options, progress, draw);
}

Training train(const DataFile& file, const DataOptions& data, const Options& options,
               const ProgressCallback& progress, Draw draw) {
    resolve(options);  // Bad options are found before a long read.
    Source source = open_source(file, {}, {options.threads, progress});
    return train(source, data, options, progress, draw);
}

}  // namespace rosenblatt
