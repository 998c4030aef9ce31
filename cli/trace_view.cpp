// The textbook's tables: a line for each update, α, and the Gram matrix.

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "layout.hpp"
#include "model/learners.hpp"
#include "support/text.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

/// More columns than this no longer fit on a screen.
constexpr std::size_t most_columns = 12;

std::string joined(const std::vector<double>& values) {
    std::string text;
    for (const double value : values) text += (text.empty() ? "" : ", ") + number(value);
    return "(" + text + ")";
}

std::string updates_table(const Training& training) {
    const Model& model = training.model;
    const std::vector<Update>& trace = training.report.trace;
    const bool many_planes = plane_count(model.predictor) > 1;
    const bool dual = has_alpha(model.options);
    const bool whole_alpha = !trace[0].alpha.empty() && trace[0].alpha.size() <= most_columns;

    Grid grid = {{"update", "epoch", "row"}};
    if (many_planes) grid[0].emplace_back("class");
    grid[0].insert(grid[0].end(), {"score", !dual ? "w" : whole_alpha ? "α" : "α of the row", "b"});
    std::map<std::pair<std::size_t, std::size_t>, double> alpha;
    std::size_t count = 0;
    for (const Update& update : trace) {
        const bool is_rival =
            many_planes && model.options.multiclass == Multiclass::joint && update.step < 0;
        auto& line = grid.emplace_back(std::vector{std::to_string(is_rival ? count : ++count),
                                                   std::to_string(update.epoch),
                                                   std::to_string(update.row + 1)});
        if (many_planes) line.push_back(printable(model.classes.names[update.plane]));
        line.push_back(number(update.score));
        line.push_back(!dual ? joined(update.weights)
                       : whole_alpha
                           ? joined(update.alpha)
                           : number(alpha[{update.plane, update.row}] += std::abs(update.step)));
        line.push_back(number(update.bias));
    }
    return aligned(grid) + '\n';
}

}  // namespace

std::string trace_text(const Training& training) {
    const Report& report = training.report;
    Grid epochs = {{"epoch", "updates", "loss"}};
    for (std::size_t i = 0; i < report.epochs; ++i) {
        epochs.push_back({std::to_string(i + 1), std::to_string(report.updates_per_epoch[i]),
                          number(report.loss_per_epoch[i])});
    }
    return (report.trace.empty() ? "" : updates_table(training)) +
           (report.epochs == 0 ? "" : aligned(epochs) + '\n');
}

std::string dual_text(const Model& model, std::size_t most_rows) {
    if (!model.dual || model.dual->rows.size() > most_rows) return "";
    const auto& [rows, alpha, gram] = *model.dual;
    const std::size_t planes = plane_count(model.predictor);
    const bool with_gram = !gram.empty() && rows.size() <= most_columns;

    Grid grid = {{"row"}};
    for (std::size_t k = 0; k < planes; ++k)
        grid[0].push_back(planes == 1 ? "α" : "α " + printable(model.classes.names[k]));
    for (std::size_t j = 0; with_gram && j < rows.size(); ++j)
        grid[0].push_back(fmt::format("{}x·x{}", j == 0 ? "Gram: " : "", rows[j] + 1));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::vector<std::string> line = {std::to_string(rows[i] + 1)};
        bool used = with_gram;
        for (std::size_t k = 0; k < planes; ++k) {
            line.push_back(number(alpha[k * rows.size() + i]));
            used |= alpha[k * rows.size() + i] != 0;
        }
        for (std::size_t j = 0; with_gram && j < rows.size(); ++j)
            line.push_back(number(gram[i * rows.size() + j]));
        if (used) grid.push_back(std::move(line));
    }
    return '\n' + aligned(grid) +
           (grid.size() <= rows.size() ? "Every other row has α = 0.\n" : "");
}

}  // namespace rosenblatt::cli
