#pragma once

// The results of the commands, as text for people and as JSON for programs.

#include <optional>
#include <string>

#include "arguments.hpp"
#include "layout.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt::cli {

std::string training_text(const Training& training, const std::optional<Evaluation>& test,
                          const Arguments& given);
std::string evaluation_text(const Evaluation& evaluation, const Arguments& given);
std::string cross_validation_text(const CrossValidation& result, const Arguments& given);
std::string separation_text(const Separation& found, const Arguments& given);
std::string model_text(const Model& model);
std::string trace_text(const Training& training);
/// Nothing unless the model has a dual form over at most so many rows.
std::string dual_text(const Model& model, std::size_t most_rows);

std::string cross_validation_json(const CrossValidation& result);
std::string separation_json(const Separation& found);
std::string training_json(const Training& training, const std::optional<Evaluation>& test,
                          bool with_trace);
std::string evaluation_json(const Evaluation& evaluation);
std::string model_json(const Model& model);
/// Predicts in pieces, and writes to a file or, for "-", to standard output.
Reading write_predictions_json(const Model& model, const Arguments& given, const std::string& path,
                               const ProgressCallback& progress);

}  // namespace rosenblatt::cli
