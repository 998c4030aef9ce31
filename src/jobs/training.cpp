#include <fmt/core.h>

#include "evaluate/metrics.hpp"
#include "jobs/diagnosis.hpp"
#include "jobs/on_sources.hpp"
#include "jobs/room.hpp"
#include "jobs/streaming.hpp"
#include "learn/spread.hpp"
#include "learn/start.hpp"
#include "model/checked_rows.hpp"
#include "model/learners.hpp"
#include "model/units.hpp"
#include "plot/model_figure.hpp"
#include "rosenblatt/names.hpp"
#include "rosenblatt/probability.hpp"
#include "rosenblatt/trainer.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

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
    keep_spread(model, spread_of(Batch(examples, column_count(examples.rows),
                                       model.classes.names.size(), model.options)));
}

void keep_spread(Model& model, Spread spread) {
    if (!std::isfinite(spread.overall)) return;
    model.feature_means = std::move(spread.means);
    model.feature_variances = std::move(spread.variances);
}

Encoding encoding_to_resume(const Model& model, const DataOptions& data) {
    const auto encode = [&model, any = new_data_encoder(model, data, Beside::labels_and_weights)](
                            Source& piece, const Workers& workers) {
        Dataset dataset = any(piece, workers);
        if (dataset.unknown_labels.empty()) return dataset;
        throw InputError(
            fmt::format("the model has no class {}, and can't learn a new one; its classes are {}",
                        in_quotes(std::ranges::min_element(dataset.unknown_labels)->first),
                        some_of(model.classes.names, 12)));
    };
    return {model.schema, model.classes, encode};
}

CsvHints hints_from(const Course& course) {
    return course.resume != nullptr ? hints_from(course.resume->schema) : CsvHints();
}

bool keeps_temperature(const TrainingState& state, const Report& report, std::size_t rows,
                       std::size_t features) {
    // Only a training on these rows alone can be done again without some of them. If every pass
    // was over as many rows, they are taken to have been the same.
    const bool has_seen_only_these =
        !state.visits.empty() && std::ranges::max(state.visits) == state.passes * rows;
    return is_too_sure(report, rows, features) && !has_seen_only_these;
}

namespace {

void require_resumable(const Model& model, const Options& options) {
    if (!model.state) {
        throw InputError(
            fmt::format("this {} model holds nothing to resume from; only those of averaged and "
                        "primal training do",
                        name_of(model.options.algorithm)));
    }
    if (options.algorithm != model.options.algorithm ||
        options.multiclass != model.options.multiclass) {
        throw OptionError(fmt::format("the model is {} and {}, and can be resumed only as that",
                                      name_of(model.options.algorithm),
                                      name_of(model.options.multiclass.value())));
    }
}

/// Returns the temperature.
std::optional<double> learn_on(const Model& model, const Examples& examples, Options options,
                               const ProgressCallback& progress, Learnt& learnt) {
    Trainer trainer(model.state.value(), options);
    Report report = trainer.fit(examples, progress);
    learnt = {trainer.model(), std::move(report), trainer.state()};
    const std::size_t rows = weighed_rows(examples);
    if (keeps_temperature(learnt.state.value(), learnt.report, rows, column_count(examples.rows)))
        return model.temperature;
    options.epochs = learnt.state.value().passes;
    return fit_temperature(learnt.predictor, learnt.report, examples, options, true, progress);
}

}  // namespace

Training train(TrainingData read, const Options& options, const ProgressCallback& progress,
               const Course& course) {
    Team team;
    const Options resolved = resolve(options);
    const Examples examples = read.dataset.examples();
    const std::size_t classes = read.classes.names.size();
    const Options encoded = with_encoded_start(resolved, read.schema, classes);
    Learnt learnt;
    const auto run = [&]() -> Trained {
        learnt = learn(examples, classes, encoded, progress);
        return {learnt.predictor, learnt.report};
    };
    const std::optional<double> temperature =
        course.resume != nullptr ? learn_on(*course.resume, examples, encoded, progress, learnt)
                                 : train_and_calibrate(run, examples, classes, encoded, progress);
    const bool is_whole_run =
        course.resume == nullptr && learnt.report.stop_reason != StopReason::interrupted;
    const Units units(read.schema);
    for (Update& update : learnt.report.trace) units.to_file(update.weights, update.bias);

    Model model = {std::move(read.schema),      std::move(read.classes),
                   std::move(learnt.predictor), resolved,
                   std::move(learnt.state),     std::move(learnt.dual)};
    model.temperature = temperature;
    if (std::holds_alternative<TableSchema>(model.schema)) keep_spread(model, examples);
    const std::vector<Label> predictions = predict(model.predictor, examples.rows, options.threads);
    Evaluation evaluation = measure(read.dataset, predictions, model.classes);
    if (course.draw != Draw::nothing) {
        const auto history = course.draw == Draw::updates && is_whole_run
                                 ? plot::replay(examples, classes, encoded, learnt.report, progress)
                                 : std::nullopt;
        evaluation.picture = plot::draw_model({model.schema, model.classes.names, examples},
                                              {model, predictions}, history);
    }
    auto diagnosis = is_whole_run ? diagnose(examples, classes, resolved, learnt.report, progress)
                                  : std::nullopt;
    return {std::move(model), std::move(learnt.report), std::move(evaluation),
            std::move(diagnosis)};
}

Training train(Source& source, const DataOptions& data, const Options& options,
               const ProgressCallback& progress, const Course& course) {
    const Workers workers = {options.threads, progress};
    const Model* resumed = course.resume;
    TrainingData read =
        resumed == nullptr
            ? encode_training_data(source, data, needs_of(data, options), workers)
            : TrainingData{resumed->schema, resumed->classes,
                           encoding_to_resume(*resumed, data).encode(source, workers)};
    source = {};  // An unpacked file can be as large as the rows.
    return train(std::move(read), options, progress, course);
}

Training train(const DataFile& file, const DataOptions& data, const Options& options,
               const ProgressCallback& progress, const Course& course) {
    const Options resolved = resolve(options);  // Bad options are found before a long read.
    if (course.resume != nullptr) require_resumable(*course.resume, resolved);
    if (course.stream) return train_streaming(file, data, options, progress, course);
    Team team;
    require_room_for(file, data, options, course);
    Source source = open_source(file, hints_from(course), {options.threads, progress});
    return train(source, data, options, progress, course);
}

}  // namespace rosenblatt
