#include "help.hpp"

#include <fmt/core.h>

#include <map>

#include "layout.hpp"
#include "model/learners.hpp"
#include "rosenblatt/names.hpp"
#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

std::string learners_help() {
    std::string models = "The model of each algorithm:\n";
    Grid grid = {{"  algorithm", "scale", "order", "margin", "multiclass", "budget"}};
    for (const LearnerDefaults& usual : learner_table) {
        models += fmt::format("  {:<10} {}\n", usual.name, usual.returns);
        const std::string budget = usual.updates != 0 ? counted(usual.updates, "update")
                                   : usual.is_textbook()
                                       ? "a second's work"
                                       : fmt::format("{} to 1,000 epochs", usual.fewest_epochs);
        grid.push_back({fmt::format("  {}", usual.name), usual.is_textbook() ? "none" : "auto",
                        std::string(name_of(usual.order)), number(usual.margin),
                        std::string(name_of(usual.multiclass)), budget});
    }
    return models + "\nDefaults:\n" + aligned(grid) + '\n';
}

std::string_view examples_of(std::string_view command) {
    const std::map<std::string_view, std::string_view> examples = {{"", R"(
  rosenblatt train loans.csv -o loans.model
  rosenblatt predict loans.model applicants.csv
  rosenblatt demo book
  rosenblatt train --help)"},
                                                                   {"train", R"(
  rosenblatt train loans.csv --label approved --ignore id -o loans.model
  rosenblatt train points.txt --algorithm primal --trace
  rosenblatt train rings.csv --kernel rbf --plot rings.svg --report rings.html
  rosenblatt train clicks.csv.gz --stream --resume clicks.model --epochs 2 -o clicks.model
  rosenblatt train news.train.svm.xz --test news.test.svm.xz
  rosenblatt train train-images.gz --labels train-labels.gz -o digits.model)"},
                                                                   {"cv", R"(
  rosenblatt cv loans.csv --label approved
  rosenblatt cv loans.csv --kernel rbf --folds 10 --seed 1)"},
                                                                   {"predict", R"(
  rosenblatt predict loans.model applicants.csv -o decisions.csv
  rosenblatt predict loans.model applicants.csv --keep id --proba --explain
  echo 5.1,3.5,1.4,0.2 | rosenblatt predict iris.model -)"},
                                                                   {"eval", R"(
  rosenblatt eval loans.model last-year.csv
  rosenblatt eval digits.model test-images.gz --labels test-labels.gz --json)"},
                                                                   {"show", R"(
  rosenblatt show loans.model
  rosenblatt show loans.model --json)"},
                                                                   {"separable", R"(
  rosenblatt separable sonar.csv -o sonar.model
  rosenblatt separable iris.csv --classes versicolor,virginica --json)"},
                                                                   {"demo", R"(
  rosenblatt demo book
  rosenblatt demo iris --report iris.html
  rosenblatt demo iris --data > iris.csv)"}};
    return examples.at(command);
}

}  // namespace

std::string help_footer(std::string_view command) {
    return fmt::format("{}Examples:{}",
                       command == "train" || command == "cv" ? learners_help() : "",
                       examples_of(command));
}

}  // namespace rosenblatt::cli
