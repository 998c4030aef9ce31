#pragma once

// The results of the jobs in words, which the terminal and the report share.

#include <string>
#include <string_view>
#include <vector>

#include "rosenblatt/results.hpp"

namespace rosenblatt::plot {

struct Facts {
    /// Each has a heading and a fact, which may run over several lines.
    std::vector<std::pair<std::string, std::string>> lines;

    /// An empty fact is left out.
    void add(std::string_view heading, std::string_view fact);
};

/// To eight significant digits, which hides the rounding of sums such as 0.1 + 0.2.
std::string number(double value, int digits = 8);
std::string whole(double value);
std::string percent(double share);
std::string margin_text(const Margin& margin);

/// Such as 3·x1 + 2·x2 - 4.
std::string weighted_sum(const LinearModel& planes, std::size_t k,
                         const std::vector<std::string>& names, int digits);

void add_features(Facts& facts, const Schema& schema);
std::string describe_label(const Schema& schema);
std::string describe_learner(const Options& options);
std::string describe_expansion(const Model& model);

// `path` is empty for rows that came from no file.
Facts data_facts(const std::string& path, const Reading& reading, const Schema& schema);
Facts training_facts(const std::string& path, const Training& training,
                     const std::optional<Evaluation>& test);
Facts cross_validation_facts(const std::string& path, const CrossValidation& result,
                             const Options& options);
Facts evaluation_facts(const std::string& path, const Evaluation& evaluation);

}  // namespace rosenblatt::plot
