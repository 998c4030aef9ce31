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

Json as_rows(std::span<const double> values, std::size_t rows) {
    Json json = Json::array();
    for (std::size_t i = 0; i < rows; ++i) {
        const auto row = values.subspan(i * (values.size() / rows), values.size() / rows);
        json.push_back(std::vector(row.begin(), row.end()));
    }
    return json;
}

Json trace_list(const Training& training) {
    Json list = Json::array();
    for (const Update& update : training.report.trace) {
        Json& json = list.emplace_back(Json{{"epoch", update.epoch},
                                            {"row", update.row + 1},
                                            {"score", update.score},
                                            {"step", update.step}});
        if (plane_count(training.model.predictor) > 1)
            json["class"] = training.model.classes.names[update.plane];
        if (!update.weights.empty()) json["weights"] = update.weights;
        if (!update.alpha.empty()) json["alpha"] = update.alpha;
        json["bias"] = update.bias;
    }
    return list;
}

void add_dual_form(Json& json, const Model& model) {
    if (!model.dual) return;
    const std::size_t planes = plane_count(model.predictor);
    json["alpha"] = planes == 1 ? Json(model.dual->alpha) : as_rows(model.dual->alpha, planes);
    if (!model.dual->gram.empty())
        json["gram"] = as_rows(model.dual->gram, model.dual->rows.size());
}

void add_expansion(Json& json, const Model& model) {
    const auto* expansion = std::get_if<KernelModel>(&model.predictor);
    if (expansion == nullptr) return;
    json["support_vectors"] = expansion->support.size();
    if (model.options.algorithm != Algorithm::kernel) return;
    const Kernel& kernel = expansion->kernel;
    json.update({{"kernel", name_of(kernel.kind)}, {"vote", name_of(model.options.vote)}});
    if (kernel.kind != KernelKind::linear) json["gamma"] = kernel.gamma.value_or(1);
    if (kernel.kind == KernelKind::poly)
        json.update({{"degree", kernel.degree}, {"coef0", kernel.coef0}});
}

}  // namespace

std::string training_json(const Training& training, const std::optional<Evaluation>& test,
                          bool with_trace) {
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
                 {"loss_per_epoch", training.report.loss_per_epoch},
                 {"stop_reason", name_of(training.report.stop_reason)},
                 {"train_accuracy", own.accuracy},
                 {"baseline_accuracy", own.baseline_accuracy},
                 {"notes", own.reading.notes}};
    add_expansion(json, training.model);
    if (with_trace) json["trace"] = trace_list(training);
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
    Json json = {{"algorithm", name_of(model.options.algorithm)},
                 {"label", label_column(model.schema)},
                 {"classes", model.classes.names},
                 {"feature_names", feature_names(model.schema)}};
    add_dual_form(json, model);
    add_expansion(json, model);
    if (std::holds_alternative<LinearModel>(model.predictor)) {
        const LinearModel own_units = in_file_units(model);
        json["bias"] = own_units.bias;
        json["weights"] =
            as_rows(std::get<std::vector<double>>(own_units.weights), own_units.planes());
    }
    return line_of(json);
}

}  // namespace rosenblatt::cli
