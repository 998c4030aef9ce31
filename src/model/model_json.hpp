#pragma once

// The parts of a model that its file holds as JSON.

#include <string>

#include "rosenblatt/model.hpp"

namespace rosenblatt {

std::string to_json(const Options& options);
std::string to_json(const Classes& classes);
std::string to_json(const TableSchema& schema);
std::string to_json(const KernelModel& model);

// A field that the text lacks keeps its default.
Options options_from_json(const std::string& text);
KernelModel kernel_model_from_json(const std::string& text);
Classes classes_from_json(const std::string& text);
TableSchema table_schema_from_json(const std::string& text);

}  // namespace rosenblatt
