#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/dates.hpp"
#include "layout.hpp"
#include "rosenblatt/names.hpp"
#include "support/text.hpp"
#include "views.hpp"

namespace rosenblatt::cli {

std::string describe_file(const std::string& path, const Reading& reading) {
    return fmt::format("{}: {}, {}", path == "-" ? "standard input" : printable(path),
                       counted(reading.rows, "row"), reading.format);
}

void add_features(Facts& facts, const Schema& schema) {
    constexpr std::size_t most = 24;
    const auto* table = std::get_if<TableSchema>(&schema);
    facts.add("Features",
              grouped(feature_count(schema)) +
                  (table != nullptr ? ", from " + counted(table->columns.size(), "column") : ""));
    if (table == nullptr) return;
    for (const auto& [kind, heading] : {std::pair(ColumnKind::number, "  numbers"),
                                        {ColumnKind::date, "  dates"},
                                        {ColumnKind::category, "  categories"},
                                        {ColumnKind::text, "  words"}}) {
        std::vector<std::string> parts;
        for (const Column& column : table->columns) {
            if (column.kind != kind) continue;
            parts.push_back(printable(column.name) +
                            (column.is_numeric() ? "" : " (" + grouped(column.features()) + ")"));
        }
        if (parts.size() > most + 1) {
            parts[most] = fmt::format("and {} more", grouped(parts.size() - most));
            parts.resize(most + 1);
        }
        facts.add(heading, wrapped(parts));
    }
}

std::string describe_label(const Schema& schema) {
    const auto* table = std::get_if<TableSchema>(&schema);
    if (table == nullptr || !table->label_position) return "";
    const std::size_t number = *table->label_position + 1;
    return fmt::format("column {}{}{}", number,
                       table->named ? ", " + in_quotes(table->label_name) : "",
                       number == table->width ? " (the last)" : "");
}

namespace {

std::string describe_classes(const Evaluation& evaluation) {
    constexpr std::size_t most = 30;
    std::vector<std::string> parts;
    for (std::size_t k = 0; k < std::min(most, evaluation.classes.size()); ++k) {
        parts.push_back(fmt::format("{} {}", in_quotes(evaluation.classes[k]),
                                    grouped(evaluation.rows_per_class[k])));
    }
    if (evaluation.classes.size() > most)
        parts.push_back(fmt::format("and {} more", evaluation.classes.size() - most));
    return wrapped(parts);
}

/// Only a model without errors shows 100%.
std::string percent(double share) {
    return fmt::format("{:.1f}%", share < 1 ? std::min(100 * share, 99.9) : 100);
}

std::string describe_accuracy(const Evaluation& evaluation, std::string_view rows) {
    return fmt::format("{}{}; always {} gives {}", percent(evaluation.accuracy), rows,
                       in_quotes(evaluation.classes[evaluation.commonest_class]),
                       percent(evaluation.baseline_accuracy));
}

std::string describe_learner(const Options& options) {
    return fmt::format("{}, rate {}, margin {}, order {}", name_of(options.algorithm), options.rate,
                       options.margin.value_or(0), name_of(options.order.value_or(Order::cyclic)));
}

std::string describe_expansion(const Model& model) {
    const auto* expansion = std::get_if<KernelModel>(&model.predictor);
    if (expansion == nullptr) return "";
    const Kernel& kernel = expansion->kernel;
    const std::string vectors = counted(expansion->support.size(), "support vector");
    if (model.options.algorithm == Algorithm::voted)
        return fmt::format("votes after each of {}, on {}",
                           counted(expansion->terms.size(), "step"), vectors);
    const std::string gamma = number(kernel.gamma.value_or(1), 6);
    const std::string formula =
        kernel.kind == KernelKind::linear ? "x·z"
        : kernel.kind == KernelKind::rbf
            ? fmt::format("exp(-{}·‖x - z‖²)", gamma)
            : fmt::format("({}·x·z + {})^{}", gamma, number(kernel.coef0), kernel.degree);
    return fmt::format("{}, vote {}, kernel {}", vectors, name_of(model.options.vote), formula);
}

/// Such as 3·x1 + 2·x2 - 4.
std::string weighted_sum(const LinearModel& planes, std::size_t k,
                         const std::vector<std::string>& names, int digits) {
    std::string text;
    for (std::size_t j = 0; j <= names.size(); ++j) {
        const double weight = j < names.size() ? planes.weight(k, j) : planes.bias[k];
        text += j == 0 ? (weight < 0 ? "-" : "") : (weight < 0 ? " - " : " + ");
        text += number(std::abs(weight), digits);
        if (j == names.size()) break;
        const bool is_word = names[j].find_first_of(" =+-") == std::string::npos &&
                             names[j].find_first_of("0123456789") != 0;
        text += is_word ? "·" + printable(names[j]) : "·[" + printable(names[j]) + "]";
    }
    return text;
}

/// The learnt equation, if it is short enough to read.
void add_equation(Facts& facts, const Model& model) {
    if (!std::holds_alternative<LinearModel>(model.predictor) ||
        feature_count(model.predictor) > 6 || plane_count(model.predictor) > 5) {
        return;
    }
    const LinearModel planes = in_file_units(model);
    const std::vector<std::string> names = feature_names(model.schema);
    const std::vector<std::string>& classes = model.classes.names;
    const int digits = is_single(model.predictor) ? 5 : 8;
    if (planes.planes() == 1) {
        facts.add("Equation",
                  fmt::format("{} if {} > 0, else {}", in_quotes(classes[1]),
                              weighted_sum(planes, 0, names, digits), in_quotes(classes[0])));
        return;
    }
    facts.add("Equation", "the class with the highest of");
    for (std::size_t k = 0; k < classes.size(); ++k)
        facts.add("", in_quotes(classes[k]) + ": " + weighted_sum(planes, k, names, digits));
}

std::string describe_stop(const Report& report) {
    const std::string_view why =
        report.stop_reason == StopReason::separated    ? "the classes are separated"
        : report.stop_reason == StopReason::max_epochs ? "reached the limit on epochs"
                                                       : "reached the limit on updates";
    return fmt::format("{}, after {} and {}", why, counted(report.epochs, "epoch"),
                       counted(report.updates, "update"));
}

/// All the features if they are few, and otherwise those with the largest weights as learnt.
std::vector<std::size_t> features_to_show(const LinearModel& model, std::size_t most) {
    std::vector<std::size_t> features(model.features());
    std::iota(features.begin(), features.end(), 0);
    if (features.size() <= most) return features;
    std::vector<double> size(features.size());
    for (std::size_t k = 0; k < model.planes(); ++k) {
        for (const std::size_t j : features)
            size[j] = std::max(size[j], std::abs(model.weight(k, j)));
    }
    std::stable_sort(features.begin(), features.end(),
                     [&](auto a, auto b) { return size[a] > size[b]; });
    features.resize(most);
    return features;
}

/// Each class's scores and, beside them if the classes are few, the confusion matrix.
std::string classes_table(const Evaluation& evaluation) {
    const std::size_t known = evaluation.scores.size();
    const bool with_confusion = known <= 20;
    Grid grid = {{"true class"}};
    for (std::size_t k = 0; with_confusion && k < known; ++k)
        grid[0].push_back((k == 0 ? "predicted " : "") + in_quotes(evaluation.classes[k]));
    grid[0].insert(grid[0].end(), {"precision", "recall", "F1"});
    for (std::size_t k = 0; k < std::max(known, with_confusion ? evaluation.confusion.size() : 0);
         ++k) {
        auto& line =
            grid.emplace_back(1, k < known ? in_quotes(evaluation.classes[k]) : "(others)");
        for (std::size_t j = 0; with_confusion && j < known; ++j)
            line.push_back(grouped(evaluation.confusion[k][j]));
        if (k == known) continue;
        const ClassScores& scores = evaluation.scores[k];
        line.insert(line.end(),
                    {percent(scores.precision), percent(scores.recall), percent(scores.f1)});
    }
    return '\n' + aligned(grid);
}

std::string describe_auc(const Evaluation& evaluation) {
    return evaluation.auc ? fmt::format("{:.3f}", *evaluation.auc) : "";
}

/// The most influential columns, and what stands in for a missing value in each.
std::string influence_table(const Model& model) {
    const auto* table = std::get_if<TableSchema>(&model.schema);
    if (table == nullptr) return "";
    std::vector<Effect> ranked = influences(model);
    ranked.resize(std::min<std::size_t>(ranked.size(), 40));
    Grid grid = {{"column", "influence", "if missing"}};
    for (const auto& [i, size] : ranked) {
        const Column& column = table->columns[i];
        const std::string stand_in = column.kind == ColumnKind::category ? "no category"
                                     : column.kind == ColumnKind::text   ? "no words"
                                     : !column.fill                      ? "an error"
                                     : column.kind == ColumnKind::date   ? write_date(*column.fill)
                                                                         : number(*column.fill, 6);
        grid.push_back({printable(column.name), number(size, 3), stand_in});
    }
    return '\n' + aligned(grid);
}

}  // namespace

std::string cross_validation_text(const CrossValidation& result, const Arguments& given) {
    const auto [worst, best] =
        std::minmax_element(result.fold_accuracies.begin(), result.fold_accuracies.end());
    Facts facts;
    facts.add("Data", describe_file(given.file.path, result.evaluation.reading));
    add_features(facts, result.schema);
    facts.add("Label", describe_label(result.schema));
    facts.add("Classes", describe_classes(result.evaluation));
    facts.add("Learner", describe_learner(resolve(given.learner)));
    facts.add("Folds", fmt::format("{}, with accuracies from {} to {}", given.folds,
                                   percent(*worst), percent(*best)));
    facts.add("Accuracy", describe_accuracy(result.evaluation, " on held-out rows"));
    facts.add("AUC", describe_auc(result.evaluation));
    return facts.text + classes_table(result.evaluation);
}

std::string training_text(const Training& training, const std::optional<Evaluation>& test,
                          const Arguments& given) {
    const Evaluation& own = training.evaluation;
    Facts facts;
    facts.add("Data", describe_file(given.file.path, own.reading));
    add_features(facts, training.model.schema);
    facts.add("Label", describe_label(training.model.schema));
    facts.add("Classes", describe_classes(own));
    facts.add("Learner", describe_learner(training.model.options));
    facts.add("Stopped", describe_stop(training.report));
    add_diagnosis(facts, training);
    facts.add("Learnt", describe_expansion(training.model));
    add_equation(facts, training.model);
    facts.add("Accuracy", describe_accuracy(own, " on the training rows"));
    if (test)
        facts.add("Test", describe_accuracy(*test, " on " + counted(test->reading.rows, "row")));
    facts.add("Model", given.output_path.empty() ? "not saved (to save it, pass -o FILE)"
                                                 : printable(given.output_path));
    return (given.learner.trace ? trace_text(training) : "") + facts.text +
           dual_text(training.model, 12);
}

std::string evaluation_text(const Evaluation& evaluation, const Arguments& given) {
    Facts facts;
    facts.add("Data", describe_file(given.file.path, evaluation.reading));
    facts.add("Classes", describe_classes(evaluation));
    facts.add("Accuracy", describe_accuracy(evaluation, ""));
    facts.add("AUC", describe_auc(evaluation));
    return facts.text + classes_table(evaluation);
}

std::string model_text(const Model& model) {
    constexpr std::size_t most_features = 80;
    constexpr std::size_t most_planes = 10;
    const std::vector<std::string>& classes = model.classes.names;
    Facts facts;
    facts.add("Learner", describe_learner(model.options));
    add_features(facts, model.schema);
    facts.add("Label", describe_label(model.schema));
    facts.add("Classes", some_of(classes, 30));
    facts.add("Learnt", describe_expansion(model));
    const auto* linear = std::get_if<LinearModel>(&model.predictor);
    if (linear == nullptr) return facts.text;

    const LinearModel own_units = in_file_units(model);
    const std::size_t planes = std::min(own_units.planes(), most_planes);
    facts.add("Rule",
              planes == 1
                  ? fmt::format("{} if the weighted sum plus the bias is above 0, otherwise {}",
                                in_quotes(classes[1]), in_quotes(classes[0]))
                  : "the class whose weighted sum plus bias is highest");

    Grid grid = {{"feature"}};
    for (std::size_t k = 0; k < planes; ++k)
        grid[0].push_back(planes == 1 ? "weight" : printable(classes[k]));
    const auto add_row = [&](const std::string& name, auto value_of) {
        auto& row = grid.emplace_back(1, name);
        for (std::size_t k = 0; k < planes; ++k)
            row.push_back(number(value_of(k), is_single(model.predictor) ? 6 : 8));
    };
    const std::vector<std::string> names = feature_names(model.schema);
    for (const std::size_t j : features_to_show(*linear, most_features)) {
        add_row(printable(names[j]), [&](std::size_t k) { return own_units.weight(k, j); });
    }
    add_row("(bias)", [&](std::size_t k) { return own_units.bias[k]; });
    const bool partial = names.size() > most_features || own_units.planes() > planes;
    return facts.text + influence_table(model) + '\n' + aligned(grid) +
           (partial
                ? "\nThis is a part of the model, with its largest weights; --json prints it all.\n"
                : "") +
           dual_text(model, few_rows);
}

}  // namespace rosenblatt::cli
