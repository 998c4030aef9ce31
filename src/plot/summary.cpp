#include "plot/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rosenblatt/names.hpp"
#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

/// The parts, separated by commas, in lines that fit beside a heading.
std::string wrapped(const std::vector<std::string>& parts) {
    constexpr std::size_t line_width = 66;
    std::string text;
    std::size_t used = 0;
    for (const std::string& part : parts) {
        const std::size_t width = display_width(part) + 2;
        if (!text.empty() && used + width > line_width) {
            text += ",\n";
            used = 0;
        } else if (!text.empty()) {
            text += ", ";
        }
        text += part;
        used += width;
    }
    return text;
}

std::string describe_file(const std::string& path, const Reading& reading) {
    if (path.empty()) return counted(reading.rows, "row");
    return fmt::format("{}: {}, {}", path == "-" ? "standard input" : printable(path),
                       counted(reading.rows, "row"), reading.format);
}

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

std::string describe_accuracy(const Evaluation& evaluation, std::string_view rows) {
    return fmt::format("{}{}; always {} gives {}", percent(evaluation.accuracy), rows,
                       in_quotes(evaluation.classes[evaluation.commonest_class]),
                       percent(evaluation.baseline_accuracy));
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
        report.stop_reason == StopReason::separated     ? "the classes are separated"
        : report.stop_reason == StopReason::max_epochs  ? "reached the limit on epochs"
        : report.stop_reason == StopReason::plateau     ? "reached a plateau"
        : report.stop_reason == StopReason::interrupted ? "interrupted"
                                                        : "reached the limit on updates";
    return fmt::format("{}, after {} and {}", why, counted(report.epochs, "epoch"),
                       counted(report.updates, "update"));
}

std::string describe_auc(const Evaluation& evaluation) {
    return evaluation.auc ? fmt::format("{:.3f}", *evaluation.auc) : "";
}

void add_diagnosis(Facts& facts, const Training& training) {
    if (!training.diagnosis) return;
    const auto& [separable, bound, inseparable] = *training.diagnosis;
    if (training.report.stop_reason == StopReason::separated) {
        if (bound)
            facts.add("Bound",
                      fmt::format("{} made, of at most {} by Novikoff's theorem",
                                  counted(training.report.updates, "update"), whole(*bound)));
    } else if (!separable) {
        facts.add(
            "Why",
            "a quick check couldn't tell whether a plane separates these rows: try `separable`");
    } else if (*separable) {
        facts.add(
            "Why",
            fmt::format("separable{}: raise {},",
                        bound ? fmt::format(", with at most {} updates needed", whole(*bound)) : "",
                        training.report.stop_reason == StopReason::max_updates ? "--max-updates"
                                                                               : "--epochs"));
        facts.add("", "or take the plane from `separable -o MODEL`");
    } else {
        facts.add("Why", "no plane separates these rows: try pocket, averaged or kernel");
        std::vector<std::string> names;
        names.reserve(inseparable.size());
        for (const Label label : inseparable)
            names.push_back(training.model.classes.names[static_cast<std::size_t>(label)]);
        if (!names.empty())
            facts.add("", fmt::format("({} can't be separated from the rest)", some_of(names)));
    }
}

}  // namespace

void Facts::add(std::string_view heading, std::string_view fact) {
    if (!fact.empty()) lines.emplace_back(heading, fact);
}

std::string number(double value, int digits) { return fmt::format("{:.{}g}", value + 0.0, digits); }

std::string whole(double value) {
    return value < 1e15 ? grouped(static_cast<std::size_t>(value)) : number(value, 3);
}

/// Only a model without errors shows 100%.
std::string percent(double share) {
    return fmt::format("{:.1f}%", share < 1 ? std::min(100 * share, 99.9) : 100);
}

std::string margin_text(const Margin& margin) {
    if (margin.upper <= margin.lower * (1 + 1e-6)) return number(margin.lower, 6);
    return fmt::format("between {} and {}", number(margin.lower, 6), number(margin.upper, 6));
}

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

std::string describe_learner(const Options& options) {
    return fmt::format("{}, rate {}, margin {}, order {}", name_of(options.algorithm), options.rate,
                       options.margin.value_or(0), name_of(options.order.value_or(Order::cyclic)));
}

std::string describe_expansion(const Model& model) {
    const auto* expansion = std::get_if<KernelModel>(&model.predictor);
    if (expansion == nullptr) return "";
    const Kernel& kernel = expansion->kernel;
    const std::string vectors = counted(expansion->support.size(), "support vector");
    if (model.options.algorithm != Algorithm::kernel)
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

Facts data_facts(const std::string& path, const Reading& reading, const Schema& schema) {
    Facts facts;
    facts.add("Data", describe_file(path, reading));
    add_features(facts, schema);
    facts.add("Label", describe_label(schema));
    return facts;
}

Facts training_facts(const std::string& path, const Training& training,
                     const std::optional<Evaluation>& test) {
    const Evaluation& own = training.evaluation;
    Facts facts = data_facts(path, own.reading, training.model.schema);
    facts.add("Classes", describe_classes(own));
    facts.add("Learner", describe_learner(training.model.options));
    // A model that was loaded may come with no report.
    if (!path.empty() || training.report.epochs != 0)
        facts.add("Stopped", describe_stop(training.report));
    add_diagnosis(facts, training);
    facts.add("Learnt", describe_expansion(training.model));
    add_equation(facts, training.model);
    facts.add("Accuracy", describe_accuracy(own, path.empty() ? "" : " on the training rows"));
    if (test)
        facts.add("Test", describe_accuracy(*test, " on " + counted(test->reading.rows, "row")));
    return facts;
}

Facts cross_validation_facts(const std::string& path, const CrossValidation& result,
                             const Options& options) {
    const std::vector<double>& folds = result.fold_accuracies;
    const auto [worst, best] = std::minmax_element(folds.begin(), folds.end());
    Facts facts = data_facts(path, result.evaluation.reading, result.schema);
    facts.add("Classes", describe_classes(result.evaluation));
    facts.add("Learner", describe_learner(options));
    facts.add("Folds", fmt::format("{}, with accuracies from {} to {}", folds.size(),
                                   percent(*worst), percent(*best)));
    facts.add("Accuracy", describe_accuracy(result.evaluation, " on held-out rows"));
    facts.add("AUC", describe_auc(result.evaluation));
    return facts;
}

Facts evaluation_facts(const std::string& path, const Evaluation& evaluation) {
    Facts facts;
    facts.add("Data", describe_file(path, evaluation.reading));
    facts.add("Classes", describe_classes(evaluation));
    facts.add("Accuracy", describe_accuracy(evaluation, ""));
    facts.add("AUC", describe_auc(evaluation));
    return facts;
}

}  // namespace rosenblatt::plot
