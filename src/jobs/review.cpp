#include "jobs/review.hpp"

#include "evaluate/metrics.hpp"
#include "jobs/on_sources.hpp"
#include "model/checked_rows.hpp"
#include "plot/figure.hpp"
#include "plot/model_figure.hpp"
#include "rosenblatt/learn.hpp"

namespace rosenblatt {
namespace {

bool are_the_same(const Predictor& one, const Predictor& other) {
    if (one.index() != other.index()) return false;
    if (const auto* linear = std::get_if<LinearModel>(&one))
        return *linear == std::get<LinearModel>(other);
    const auto& first = std::get<KernelModel>(one);
    const auto& second = std::get<KernelModel>(other);
    return first.support.values == second.support.values &&
           first.coefficients() == second.coefficients();
}

/// Trains again, and follows that if it ends at the same model.
std::optional<plot::History> history_of(Review& given, const Examples& examples) {
    const Model& model = given.model;
    const std::size_t classes = model.classes.names.size();
    const Options options = with_encoded_start(resolve(model.options), model.schema, classes);
    Learnt again = learn(examples, classes, options, given.progress);
    if (!are_the_same(again.predictor, model.predictor)) return std::nullopt;
    given.report = std::move(again.report);
    return plot::replay(examples, classes, options, given.report, given.progress);
}

/// `schema` is the model's, unless the model has yet to encode the rows.
Training review_rows(Review& given, Dataset dataset, const Schema& schema) {
    Model& model = given.model;
    const bool encodes = &schema != &model.schema;
    dataset.labels.assign(given.labels.begin(), given.labels.end());
    dataset.weights.assign(given.weights.begin(), given.weights.end());
    const Examples examples = dataset.examples();
    check_lengths(examples);
    std::vector<Label> predictions(given.labels.size());
    encodes ? predict(model, dataset.rows, predictions)
            : predict(model.predictor, dataset.rows, predictions, {});
    Evaluation evaluation = measure(dataset, predictions, model.classes);

    const bool follows = given.draw == Draw::updates && column_count(dataset.rows) <= 2;
    if (given.draw == Draw::updates && model.feature_means.empty() && !encodes)
        keep_spread(model, examples);
    const auto history = follows && !encodes ? history_of(given, examples) : std::nullopt;
    Figure figure = *plot::draw_model({schema, model.classes.names, examples, 0},
                                      {model, predictions, 0, encodes}, history);
    if (follows && !history && given.report.updates != 0) {
        figure.step_notes = {
            "There is no player, since one fit on these rows, with no penalty, doesn't give this "
            "model."};
    }
    evaluation.picture = std::make_shared<Figure>(std::move(figure));
    return {std::move(model), std::move(given.report), std::move(evaluation)};
}

}  // namespace

Training review(Review given, const Rows& matrix) {
    Model& model = given.model;
    const std::size_t columns = matrix_columns(model.schema);
    const bool named = std::holds_alternative<TableSchema>(model.schema);
    const Schema plain =
        plain_schema(columns, named ? feature_names(model.schema) : std::vector<std::string>());
    const bool is_plain = keeps_matrix(model.schema);
    Dataset dataset;
    dataset.rows = matrix;
    if (!is_plain && !std::holds_alternative<LinearModel>(model.predictor))
        return review_rows(given, std::move(dataset), plain);
    if (!is_plain) model = {plain, model.classes, in_matrix_columns(model), model.options};
    return review_rows(given, std::move(dataset), model.schema);
}

Training review(Review given, Source& table, const DataOptions& data) {
    const Model& model = given.model;
    return review_rows(given,
                       new_data_encoder(model, data, Beside::nothing)(table, {0, given.progress}),
                       model.schema);
}

}  // namespace rosenblatt
