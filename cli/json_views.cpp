#include "json_text.hpp"
#include "rosenblatt/names.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

std::string line_of(const Json& json) { return text_of(json) + '\n'; }

Json evaluation_object(const Evaluation& evaluation) {
    Json json = {{"rows", evaluation.reading.rows},
                 {"accuracy", evaluation.accuracy},
                 {"baseline_accuracy", evaluation.baseline_accuracy},
                 {"classes", evaluation.classes},
                 {"rows_per_class", evaluation.rows_per_class},
                 {"confusion", evaluation.confusion},
                 {"notes", evaluation.reading.notes}};
    for (const ClassScores& scores : evaluation.scores) {
        json["precision"].push_back(scores.precision);
        json["recall"].push_back(scores.recall);
        json["f1"].push_back(scores.f1);
    }
    if (evaluation.auc) json["auc"] = *evaluation.auc;
    return json;
}

Json column_list(const Schema& schema) {
    Json list = Json::array();
    const auto* table = std::get_if<TableSchema>(&schema);
    for (std::size_t i = 0; table != nullptr && i < table->columns.size(); ++i) {
        const Column& column = table->columns[i];
        list.push_back({{"name", column.name},
                        {"kind", name_of(column.kind)},
                        {"features", column.features()}});
        if (column.fill) list.back()["if_missing"] = *column.fill;
    }
    return list;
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

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json verdict_object(const Separation& found, const Verdict& verdict) {
    const auto side = [&](std::optional<Label> label) {
        const auto place = static_cast<std::size_t>(label.value_or(-1));
        return place < found.classes.names.size() ? found.classes.names[place] : "rest";
    };
    Json json = {{"positive", side(verdict.question.positive)},
                 {"negative", side(verdict.question.negative)},
                 {"separable", or_null(verdict.separable)}};
    if (!verdict.separable) json["reason"] = verdict.reason;
    if (verdict.separable == true)
        json.update({{"weights", verdict.weights}, {"bias", verdict.bias}});
    if (const auto& margin = verdict.margin) {
        json.update({{"margin", margin->lower},
                     {"margin_upper", margin->upper},
                     {"radius", margin->radius},
                     {"mistake_bound", margin->mistake_bound}});
    }
    if (verdict.separable == false) json["tolerance"] = witness_tolerance;
    for (const WitnessRow& member : verdict.witness)
        json["witness"].push_back({{"row", member.row + 1}, {"weight", member.weight}});
    return json;
}

}  // namespace

std::string separation_json(const Separation& found) {
    Json json = {{"rows", found.reading.rows},
                 {"classes", found.classes.names},
                 {"feature_names", feature_names(found.schema)},
                 {"notes", found.reading.notes},
                 {"separable", or_null(all_separable(found.verdicts))}};
    if (found.verdicts.size() == 1) json.update(verdict_object(found, found.verdicts[0]));
    for (std::size_t i = 0; found.verdicts.size() > 1 && i < found.verdicts.size(); ++i) {
        json["questions"].push_back(verdict_object(found, found.verdicts[i]));
    }
    return line_of(json);
}

std::string training_json(const Training& training, const std::optional<Evaluation>& test,
                          bool with_trace) {
    const Evaluation& own = training.evaluation;
    Json json = {{"rows", own.reading.rows},
                 {"features", feature_count(training.model.schema)},
                 {"label", label_column(training.model.schema)},
                 {"columns", column_list(training.model.schema)},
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
    if (const auto& diagnosis = training.diagnosis) {
        json.update({{"separable", or_null(diagnosis->separable)},
                     {"mistake_bound", or_null(diagnosis->mistake_bound)}});
    }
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

std::string cross_validation_json(const CrossValidation& result) {
    Json json = evaluation_object(result.evaluation);
    json.update({{"folds", result.fold_accuracies.size()},
                 {"fold_accuracies", result.fold_accuracies},
                 {"columns", column_list(result.schema)}});
    return line_of(json);
}

std::string model_json(const Model& model) {
    Json json = {{"algorithm", name_of(model.options.algorithm)},
                 {"label", label_column(model.schema)},
                 {"columns", column_list(model.schema)},
                 {"temperature", or_null(model.temperature)},
                 {"classes", model.classes.names},
                 {"feature_names", feature_names(model.schema)}};
    add_dual_form(json, model);
    add_expansion(json, model);
    if (std::holds_alternative<LinearModel>(model.predictor)) {
        const LinearModel own_units = in_file_units(model);
        const std::vector<std::string> names = column_names(model.schema);
        for (const auto& [i, size] : influences(model))
            json["influence"].push_back({{"column", names[i]}, {"size", size}});
        json["bias"] = own_units.bias;
        json["weights"] =
            as_rows(std::get<std::vector<double>>(own_units.weights), own_units.planes());
    }
    return line_of(json);
}

}  // namespace rosenblatt::cli
