#include <nlohmann/json.hpp>

#include "rosenblatt/names.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

using Json = nlohmann::ordered_json;

/// ASCII only, so that no character of a name can act on a terminal.
std::string line_of(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

Json evaluation_object(const Evaluation& evaluation) {
    return {{"rows", evaluation.reading.rows},
            {"accuracy", evaluation.accuracy},
            {"baseline_accuracy", evaluation.baseline_accuracy},
            {"classes", evaluation.classes},
            {"rows_per_class", evaluation.rows_per_class},
            {"notes", evaluation.reading.notes}};
}

Json label_column(const Schema& schema) {
    const auto* table = std::get_if<TableSchema>(&schema);
    return table != nullptr && table->label_position ? Json(table->label_name) : Json();
}

}  // namespace

std::string training_json(const Training& training, const std::optional<Evaluation>& test) {
    const Evaluation& own = training.evaluation;
    Json json = {{"rows", own.reading.rows},
                 {"features", feature_count(training.model.schema)},
                 {"label", label_column(training.model.schema)},
                 {"classes", own.classes},
                 {"rows_per_class", own.rows_per_class},
                 {"algorithm", name_of(training.model.options.algorithm)},
                 {"epochs", training.report.epochs},
                 {"updates", training.report.updates},
                 {"updates_per_epoch", training.report.updates_per_epoch},
                 {"stop_reason", name_of(training.report.stop_reason)},
                 {"train_accuracy", own.accuracy},
                 {"baseline_accuracy", own.baseline_accuracy},
                 {"notes", own.reading.notes}};
    if (test) {
        json["test_accuracy"] = test->accuracy;
        json["test"] = evaluation_object(*test);
    }
    return line_of(json);
}

std::string evaluation_json(const Evaluation& evaluation) {
    return line_of(evaluation_object(evaluation));
}

std::string predictions_json(const Model& model, const Predictions& predictions) {
    Json labels = Json::array();
    for (const Label label : predictions.labels)
        labels.push_back(model.classes.names[static_cast<std::size_t>(label)]);
    Json json = {{"rows", predictions.reading.rows}, {"notes", predictions.reading.notes}};
    json["predictions"] = std::move(labels);
    return line_of(json);
}

std::string model_json(const Model& model) {
    const LinearModel own_units = in_file_units(model);
    Json json = {{"algorithm", name_of(model.options.algorithm)},
                 {"label", label_column(model.schema)},
                 {"classes", model.classes.names},
                 {"feature_names", feature_names(model.schema)},
                 {"bias", own_units.bias}};
    Json& planes = json["weights"];
    const std::span weights = std::get<std::vector<double>>(own_units.weights);
    for (std::size_t k = 0; k < own_units.planes(); ++k) {
        const auto plane = weights.subspan(k * own_units.features(), own_units.features());
        planes.push_back(std::vector(plane.begin(), plane.end()));
    }
    return line_of(json);
}

}  // namespace rosenblatt::cli
