#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/dates.hpp"
#include "layout.hpp"
#include "support/text.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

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
    return listed(cross_validation_facts(given.file.path, result, resolve(given.learner))) +
           classes_table(result.evaluation);
}

std::string training_text(const Training& training, const std::optional<Evaluation>& test,
                          const Arguments& given) {
    Facts facts = training_facts(given.file.path, training, test);
    facts.add("Model", given.output_path.empty() ? "not saved (to save it, pass -o FILE)"
                                                 : printable(given.output_path));
    return (given.learner.trace ? trace_text(training) : "") + listed(facts) +
           dual_text(training.model, 12);
}

std::string evaluation_text(const Evaluation& evaluation, const Arguments& given) {
    return listed(evaluation_facts(given.file.path, evaluation)) + classes_table(evaluation);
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
    if (linear == nullptr) return listed(facts);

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
    return listed(facts) + influence_table(model) + '\n' + aligned(grid) +
           (partial
                ? "\nThis is a part of the model, with its largest weights; --json prints it all.\n"
                : "") +
           dual_text(model, few_rows);
}

}  // namespace rosenblatt::cli
