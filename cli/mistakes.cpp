#include "mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "io/file_names.hpp"
#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

/// What other tools call our commands and options.
constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"fit", "train"},         {"learn", "train"},        {"test", "eval"},
     {"score", "eval"},        {"classify", "predict"},   {"target", "label"},
     {"lr", "rate"},           {"learning-rate", "rate"}, {"eta", "rate"},
     {"eta0", "rate"},         {"max-iter", "epochs"},    {"iterations", "epochs"},
     {"random-state", "seed"}, {"n-jobs", "threads"},     {"sep", "delimiter"},
     {"no-header", "header"},  {"drop", "ignore"},        {"exclude", "ignore"},
     {"columns", "features"},  {"save", "output"},        {"model", "output"}});

/// Without its case, its value, and the dashes in front, which a word processor may have joined.
std::string bare(std::string_view word) {
    std::string name = normalised(word.substr(0, word.find('=')), true);
    name.erase(0, name.find_first_not_of("-–—"));
    std::ranges::replace(name, '_', '-');
    return name;
}

/// The fewest letters to add, drop or change.
std::size_t edits_between(std::string_view from, std::string_view to) {
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t j = 1; j < costs.size(); ++j) {
            const std::size_t changed = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = costs[j];
            costs[j] = std::min({changed, costs[j] + 1, costs[j - 1] + 1});
        }
    }
    return costs.back();
}

/// Such as "; did you mean --epochs?", or nothing if no name is near.
std::string suggestion(const std::string& word, const std::vector<std::string>& names) {
    std::string typed = bare(word);
    const auto* synonym =
        std::ranges::find(synonyms, typed, [](const auto& pair) { return pair.first; });
    const std::string_view meant = synonym != synonyms.end() ? synonym->second : "";
    std::size_t fewest = typed.size() < 3 ? 1 : typed.size() < 5 ? 2 : 3;
    std::string text;
    for (const std::string& name : names) {
        const std::string known = bare(name);
        const bool is_part = std::min(typed.size(), known.size()) >= 3 &&
                             (known.starts_with(typed) || typed.starts_with(known));
        const std::size_t edits = known == typed || known == meant ? 0
                                  : is_part                        ? 1
                                                                   : edits_between(typed, known);
        if (edits >= fewest) continue;
        fewest = edits;
        text = fmt::format("; did you mean {}?", name);
    }
    return text;
}

}  // namespace

std::string explain_stray(const std::string& word, const std::string& command,
                          const std::vector<Syntax>& all) {
    const std::string name = word.substr(0, word.find('='));
    std::vector<std::string> commands;
    std::vector<std::string> owners;
    for (const Syntax& syntax : all) {
        commands.push_back(syntax.command);
        if (std::ranges::count(syntax.options, name) != 0) owners.push_back(syntax.command);
    }
    if (command.empty()) {
        if (!owners.empty()) return fmt::format("{} goes after the command", name);
        const std::string guess = suggestion(word, commands);
        return fmt::format("there is no command {}{}", in_quotes(word),
                           guess.empty()
                               ? fmt::format("; the commands are {}", fmt::join(commands, ", "))
                               : guess);
    }
    if (!word.starts_with('-') && !word.starts_with("–") && !word.starts_with("—")) {
        return fmt::format(
            "{} is one word too many for {}\n  (a list takes commas and no spaces, and a name with "
            "a space in it needs quotes)",
            in_quotes(word), command);
    }
    if (!owners.empty() && std::ranges::count(owners, command) == 0)
        return fmt::format("{} has no option {}, which is for {}", command, name,
                           fmt::join(owners, ", "));
    return fmt::format(
        "{} has no option {}{}", command, printable(name),
        suggestion(word, std::ranges::find(all, command, &Syntax::command)->options));
}

void check_output_names(const Arguments& given) {
    require_fitting_name(given.plot_path, "--plot writes an SVG picture (.svg)");
    require_fitting_name(given.report_path, "--report writes a web page (.html)");
    if (given.command == Command::predict) {
        require_fitting_name(given.output_path,
                             given.json ? "-o writes JSON (.json)" : "-o writes CSV (.csv)", true);
    } else if (given.command != Command::demo) {
        require_fitting_name(given.output_path, "-o writes a model (.model)");
    }
}

}  // namespace rosenblatt::cli
