// The HTML report.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "page_assets.hpp"
#include "plot/chart.hpp"
#include "plot/figure.hpp"
#include "plot/summary.hpp"
#include "plot/symbols.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/explanation.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace plot {
namespace {

std::string note(std::string_view text) {
    return text.empty() ? "" : fmt::format(R"(<p class="note">{}</p>)", escaped(text));
}

std::string notes(const std::vector<std::string>& texts) {
    std::string markup;
    for (const std::string& text : texts) markup += note(text);
    return markup;
}

std::string section(std::string_view heading, std::string_view markup) {
    return fmt::format("<section><h2>{}</h2>{}</section>\n", heading, markup);
}

std::string summary(const Facts& facts, const Reading& reading) {
    std::string markup;
    for (auto [heading, fact] : facts.lines) {
        std::replace(fact.begin(), fact.end(), '\n', ' ');
        markup +=
            fmt::format("<dt>{}</dt><dd>{}</dd>\n", heading, escaped(shortened(fact, 2000, 1)));
    }
    const auto remarks =
        std::span(reading.notes).first(std::min<std::size_t>(reading.notes.size(), 50));
    return section("Summary", "<dl>" + markup + "</dl>" + notes({remarks.begin(), remarks.end()}));
}

std::string frame_markup(const Figure::Frame& frame) {
    std::string arithmetic;
    for (const std::string& line : frame.arithmetic) (arithmetic += escaped(line)) += '\n';
    return fmt::format("<div><svg><g>{}</g><g>{}</g></svg><p>{}</p><p>{}</p></div>", frame.under,
                       frame.over, escaped(frame.caption), arithmetic);
}

std::string controls(const Figure& figure) {
    return fmt::format(
        R"(<div id="controls"><button id="play">Play</button>)"
        R"(<button id="back" aria-label="Step back">←</button>)"
        R"(<button id="forward" aria-label="Step forward">→</button>)"
        R"(<input id="slider" type="range" aria-label="Update" min="0" max="{0}" value="{0}"></div>)",
        figure.steps.size());
}

std::string picture(const Figure& figure) {
    return fmt::format(
        R"(<section id="picture"><h2 id="caption">{}</h2>{}{}{}</section>)",
        escaped(figure.result.caption),
        svg_element(figure.width, figure.height, figure.result.caption, layers_of(figure)),
        has_updates(figure) ? controls(figure) : "", notes(figure.notes));
}

std::string player(const Figure& figure) {
    if (!has_updates(figure)) return notes(figure.step_notes);
    std::string frames;
    for (const Figure::Frame& frame : figure.steps) frames += frame_markup(frame);
    return section("This step",
                   R"(<div id="arithmetic"></div>)" + notes(figure.step_notes) +
                       note(sampling_note(figure.steps.size() - 1, figure.updates)) +
                       note("Keys: space plays and pauses, ← and → step, Home and End jump.")) +
           fmt::format(R"(<template id="frames">{}{}</template><script>{}</script>)", frames,
                       frame_markup(figure.result), player_script);
}

std::string curve(const std::string& what, const std::vector<double>& values, Ticks ticks) {
    if (values.empty()) return "";
    const std::size_t stride = (values.size() - 1) / 800 + 1;
    std::vector<Point> points;
    double highest = 0;
    for (std::size_t first = 0; first < values.size(); first += stride) {
        const auto part = std::span(values).subspan(first, std::min(stride, values.size() - first));
        const auto count = static_cast<double>(part.size());
        points.push_back({static_cast<double>(first) + (count + 1) / 2,
                          std::accumulate(part.begin(), part.end(), 0.0) / count});
        highest = std::max(highest, points.back().y);
    }
    Axis epochs = {"epoch", Ticks::whole_numbers};
    Axis amounts = {normalised(what, true), ticks};
    epochs.cover(1, static_cast<double>(values.size()), 0.04);
    amounts.cover(0, highest > 0 ? highest : 1, 0.06);
    const Chart chart(epochs, amounts, 480, 210);
    points = chart.pixels(points);
    std::string markup = chart.markup();
    markup +=
        fmt::format(R"(<path class="curve" fill="none" stroke="{}" stroke-width="{}" d="{}"/>)",
                    colour_of(0), points.size() > 200 ? 1 : 2, line_through(points));
    for (std::size_t i = 0; i < points.size() && points.size() <= 40; ++i)
        markup += marker(0, points[i], 4, fmt::format("epoch {}: {}", i + 1, number(values[i], 7)));
    const std::string heading = what + " per epoch";
    return section(heading,
                   svg_element(chart.width, chart.height(), heading, markup) +
                       note(stride == 1 ? ""
                                        : fmt::format("Each point is the mean of {} epochs.",
                                                      grouped(stride))));
}

/// Shaded by its share of the true class's rows.
std::string confusion_cell(std::size_t count, std::size_t of, bool right) {
    if (count == 0) return "<td>0</td>";
    const double share = static_cast<double>(count) / static_cast<double>(of);
    return fmt::format(R"(<td{} style="background:{}{:02x}">{}</td>)",
                       right ? R"( class="right")" : "", colour_of(right ? 0 : 1),
                       static_cast<int>(20 + 100 * share), grouped(count));
}

std::string confusion(const Evaluation& evaluation, std::string_view rows) {
    constexpr std::size_t most = 30;
    const std::size_t known = evaluation.scores.size();
    const std::size_t shown = std::min(known, most);
    if (evaluation.confusion.empty())
        return section("Confusion matrix", note("There are too many classes."));
    const auto name = [&](std::size_t k) {
        return k < known ? escaped(shortened(evaluation.classes[k], 11, 1)) : "(others)";
    };
    // Among many columns, a name that is wider than a count is set on its side.
    const auto is_long = [](const std::string& text) { return display_width(printable(text)) > 3; };
    const bool turns =
        known > 5 && std::ranges::any_of(std::span(evaluation.classes).first(shown), is_long);
    std::string markup = fmt::format("<thead{}><tr><th>true&nbsp;↓<br>predicted →</th>",
                                     turns ? R"( class="turned")" : "");
    for (std::size_t k = 0; k < shown; ++k) markup += "<th><span>" + name(k) + "</span></th>";
    markup += "<th>precision</th><th>recall</th></tr></thead><tbody>";
    for (std::size_t k = 0; k < (known > most ? most : evaluation.confusion.size()); ++k) {
        const std::vector<std::size_t>& counts = evaluation.confusion[k];
        const std::size_t total = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
        markup += "<tr><th>" + name(k) + "</th>";
        for (std::size_t j = 0; j < shown; ++j) markup += confusion_cell(counts[j], total, j == k);
        if (k < known) {
            markup += fmt::format("<td>{}</td><td>{}</td>", percent(evaluation.scores[k].precision),
                                  percent(evaluation.scores[k].recall));
        }
        markup += "</tr>\n";
    }
    return section(
        "Confusion matrix",
        fmt::format(R"(<div class="scrolls"><table id="confusion"{}>{}</tbody></table></div>)",
                    known > 5 ? R"( class="many")" : "", markup) +
            note(fmt::format("Of {}.", rows)) +
            note(known > most
                     ? fmt::format("Showing the first {} of {} classes.", most, grouped(known))
                     : ""));
}

std::string influence(const Model& model) {
    constexpr std::string_view heading = "Most influential columns";
    if (!std::holds_alternative<LinearModel>(model.predictor))
        return section(heading,
                       note("A kernel or voted model has no weight for each column to rank."));
    std::vector<Effect> ranked = influences(model);
    ranked.resize(std::min<std::size_t>(ranked.size(), 12));
    const std::vector<std::string> names = column_names(model.schema);
    const std::string_view kind =
        std::holds_alternative<IndexedSchema>(model.schema) ? "feature " : "";
    std::string markup;
    for (const auto& [column, size] : ranked) {
        markup += fmt::format(
            R"(<tr><th>{}{}</th><td>{}</td><td><div style="width:{}%"></div></td></tr>)", kind,
            escaped(shortened(names[column], 14, 1)), number(size, 3),
            rounded(100 * size / ranked[0].size));
    }
    return section(heading,
                   R"(<div class="scrolls"><table id="influence">)" + markup + "</table></div>" +
                       note(model.feature_means.empty()
                                ? "The size of the feature's weights, as learnt."
                                : "The standard deviation of what the column adds to the score."));
}

struct Page {
    std::string title;
    std::string preface;
    Facts facts;
    const Training& training;
    const Evaluation& confused;
    std::string_view confused_rows;
};

std::string markup_of(const Page& page) {
    const Training& training = page.training;
    if (!training.evaluation.picture)
        throw OptionError("a report needs the job to draw its picture");
    const Figure& figure = *training.evaluation.picture;
    const auto& updates = training.report.updates_per_epoch;
    const std::string facts = summary(page.facts, training.evaluation.reading);
    const std::string tables =
        confusion(page.confused, page.confused_rows) + influence(training.model);
    return fmt::format(
        R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>{2}
<div class="columns">{3}<div>{4}</div></div>{5}
<div class="columns even">{6}{7}</div>
<div{8}>{9}</div>
</body></html>
)",
        escaped(page.title), page_style, note(page.preface), picture(figure),
        player(figure) + (has_updates(figure) ? "" : facts), has_updates(figure) ? facts : "",
        curve("Updates", {updates.begin(), updates.end()}, Ticks::whole_numbers),
        curve("Loss", training.report.loss_per_epoch, Ticks::numbers),
        page.confused.scores.size() > 5 ? "" : R"( class="columns even")", tables);
}

/// A page gets passed on, and shouldn't tell of its maker's folders.
std::string file_name(const std::string& path) {
    return std::filesystem::path(path).filename().string();
}

std::string title_for(const std::string& job, const std::string& path) {
    return path.empty() || path == "-" ? job : job + " on " + file_name(path);
}

}  // namespace
}  // namespace plot

std::string report_page(const std::string& path, const Training& training,
                        const std::optional<Evaluation>& test) {
    using namespace plot;
    return markup_of({title_for("The perceptron", path), "",
                      training_facts(file_name(path), training, test), training,
                      test ? *test : training.evaluation,
                      test           ? "the test rows"
                      : path.empty() ? "these rows"
                                     : "the training rows"});
}

std::string report_page(const std::string& path, const CrossValidation& result) {
    using namespace plot;
    if (!result.whole) throw OptionError("a report needs the job to draw its picture");
    return markup_of({title_for("Cross-validation", path),
                      "The summary and the confusion matrix are of held-out rows. The rest shows "
                      "one more model, trained on all the rows.",
                      cross_validation_facts(file_name(path), result, result.whole->model.options),
                      *result.whole, result.evaluation,
                      "each row's prediction by the model that didn't see it"});
}

}  // namespace rosenblatt
