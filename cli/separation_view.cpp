// The verdicts of `separable`, in words.

#include <fmt/core.h>

#include <cmath>

#include "layout.hpp"
#include "support/text.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

constexpr std::size_t most_lines = 70;

/// In full, since the check is of exactly these numbers.
std::string exactly(double value) { return fmt::format("{}", value + 0.0); }

/// A bound that is a whole number may have been rounded to just below it.
std::string bound_text(const Margin& margin) { return whole(margin.mistake_bound * (1 + 1e-9)); }

std::string side_name(const Separation& found, std::optional<Label> label) {
    const auto& names = found.classes.names;
    return label && static_cast<std::size_t>(*label) < names.size()
               ? in_quotes(names[static_cast<std::size_t>(*label)])
               : "the rest";
}

std::string plane_text(const Separation& found, const Verdict& verdict, Facts facts) {
    facts.add("Verdict", fmt::format("separable: w·x + b is above 0 for {} and below 0 for {}",
                                     side_name(found, verdict.question.positive),
                                     side_name(found, verdict.question.negative)));
    if (const auto& margin = verdict.margin) {
        facts.add("Margin", fmt::format("γ = {} and R = {}, for the rows extended by a 1",
                                        margin_text(*margin), number(margin->radius, 6)));
        facts.add("Bound",
                  fmt::format("from zero, the perceptron makes at most (R/γ)² = {} updates",
                              bound_text(*margin)));
    }
    const std::vector<std::string> names = feature_names(found.schema);
    if (names.size() > most_lines)
        return listed(facts) +
               "\nThe plane has too many weights to list; --json prints them, and -o saves them.\n";
    Grid grid = {{"feature", "weight"}};
    for (std::size_t j = 0; j < names.size(); ++j)
        grid.push_back({printable(names[j]), exactly(verdict.weights[j])});
    grid.push_back({"(bias)", exactly(verdict.bias)});
    return listed(facts) + '\n' + aligned(grid);
}

std::string witness_text(const Separation& found, const Verdict& verdict, Facts facts) {
    const std::string positive = side_name(found, verdict.question.positive);
    const std::string negative = side_name(found, verdict.question.negative);
    facts.add("Verdict",
              fmt::format("not separable: no plane has {} on one side and {} on the other",
                          positive, negative));
    Grid grid = {{"row", "class", "weight"}};
    for (const WitnessRow& member :
         std::span(verdict.witness).first(std::min(most_lines, verdict.witness.size()))) {
        grid.push_back({std::to_string(member.row + 1), member.positive ? positive : negative,
                        exactly(member.weight)});
    }
    const std::string more = verdict.witness.size() > most_lines
                                 ? fmt::format("… and {} more, which --json lists\n",
                                               verdict.witness.size() - most_lines)
                                 : "";
    return fmt::format(
        "{}\nThese {} show why. Mixed with these weights, the rows of each class give the\n"
        "same point, and a plane can't have one point on both of its sides.\n\n{}{}\n"
        "In each column the two mixtures agree to {} of the rows' mean distance from them.\n"
        "Rows are counted from the first row of data.\n",
        listed(facts), counted(verdict.witness.size(), "row"), aligned(grid), more,
        witness_tolerance);
}

std::string questions_text(const Separation& found, const Facts& facts) {
    Grid grid = {{"class", "against", "verdict", "margin", "updates at most", "witness rows"}};
    for (const Verdict& verdict : found.verdicts) {
        grid.push_back({side_name(found, verdict.question.positive),
                        side_name(found, verdict.question.negative),
                        !verdict.separable   ? "undecided"
                        : *verdict.separable ? "separable"
                                             : "not separable",
                        verdict.margin ? margin_text(*verdict.margin) : "-",
                        verdict.margin ? bound_text(*verdict.margin) : "-",
                        verdict.witness.empty() ? "-" : grouped(verdict.witness.size())});
    }
    return listed(facts) + '\n' + aligned(grid) +
           "\nFor one question's plane or witness, pass --classes A,B or --positive A, or --json "
           "for all.\n";
}

}  // namespace

std::string separation_text(const Separation& found, const Arguments& given) {
    Facts facts = data_facts(given.file.path, found.reading, found.schema);
    if (found.model) facts.add("Model", printable(given.output_path));
    if (found.verdicts.size() > 1) return questions_text(found, facts);
    const Verdict& verdict = found.verdicts[0];
    if (verdict.separable)
        return (*verdict.separable ? plane_text : witness_text)(found, verdict, facts);
    facts.add("Verdict", "undecided: " + verdict.reason);
    return listed(facts);
}

}  // namespace rosenblatt::cli
