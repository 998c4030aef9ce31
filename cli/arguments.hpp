#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "rosenblatt/data_options.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt::cli {

enum class Command : std::uint8_t { train, cv, predict, eval, show, separable, demo };

struct Arguments {
    Command command = Command::train;
    DataFile file;
    DataOptions data;
    Options learner;
    Wanted wanted;
    std::size_t folds = 5;
    std::string model_path;
    std::string output_path;
    std::string plot_path;
    std::string report_path;
    std::string test_path;
    std::string test_labels_path;
    std::string resume_path;
    /// Loaded while parsing, since its options are the defaults.
    std::shared_ptr<const Model> resumed;
    std::string demo;
    bool stream = false;
    bool demo_data = false;
    bool animate = false;
    bool no_bound = false;
    std::optional<std::uint64_t> work;
    bool json = false;
};

/// Returns nothing if the help or the version was asked for, and has been printed.
/// Throws OptionError for bad usage.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace rosenblatt::cli
