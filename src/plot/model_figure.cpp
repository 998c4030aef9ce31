#include "plot/model_figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/row_access.hpp"
#include "plot/steps.hpp"
#include "plot/summary.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/names.hpp"
#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

bool all_zero(const auto& values) {
    return std::all_of(values.begin(), values.end(), [](double value) { return value == 0; });
}

bool has_no_weights(const LinearModel& planes) {
    return std::visit([](const auto& weights) { return all_zero(weights); }, planes.weights);
}

void append_scores(const Judge& judge, const Rows& rows, std::vector<double>& all) {
    std::vector<Label> labels(row_count(rows));
    const std::size_t count = labels.size() * plane_count(judge.model.predictor);
    all.resize(all.size() + count);
    const auto scores = std::span(all).last(count);
    const unsigned threads = judge.model.options.threads;
    judge.encodes ? predict(judge.model, rows, labels, scores, threads)
                  : predict(judge.model.predictor, rows, labels, scores, threads);
}

/// A few rows at a time, so that wide ones aren't all copied at once.
std::vector<double> scores_of(const Subject& subject, const Judge& judge,
                              std::span<const std::size_t> rows) {
    std::vector<double> scores;
    while (!rows.empty()) {
        const auto some = rows.first(std::min<std::size_t>(rows.size(), 256));
        append_scores(judge, ChosenRows(subject.examples.rows, some).view(), scores);
        rows = rows.subspan(some.size());
    }
    return scores;
}

std::string short_name(const Subject& subject, std::size_t label) {
    return '"' + shortened(subject.classes[label], 7, 1) + '"';
}

/// Where the rows go if there are more than two features, and the scores of the classes there.
struct ScoreView {
    View view;
    /// Empty if the two sides are wrong and right, and not classes.
    std::vector<Slope> classes;
};

/// How far a row's own class is ahead of its best rival. An unknown class trails the winner.
double lead_of(std::span<const double> scores, std::size_t own) {
    double best = -HUGE_VAL;
    for (std::size_t k = 0; k < scores.size(); ++k)
        best = k == own ? best : std::max(best, scores[k]);
    return (own < scores.size() ? scores[own] : *std::min_element(scores.begin(), scores.end())) -
           best;
}

/// Each view has the scores on its axes, so a row lies in the region of its prediction.
ScoreView score_view(const Subject& subject, const Judge& judge, const Sample& sample) {
    const std::size_t planes = plane_count(judge.model.predictor);
    const auto* linear = std::get_if<LinearModel>(&judge.model.predictor);
    std::vector<double> normal;
    for (std::size_t j = 0; linear != nullptr && planes == 1 && j < subject.features(); ++j)
        normal.push_back(linear->weight(0, j));
    const Direction up = planes == 3 ? Direction() : main_direction(subject, sample, normal);
    const std::vector<double> scores = scores_of(subject, judge, sample.rows);
    std::vector<Point> places;
    for (const std::size_t row : sample.rows) {
        const auto own = std::span(scores).subspan(places.size() * planes, planes);
        places.push_back(planes == 3
                             ? Point{own[1] - own[0], own[2] - own[0]}
                             : Point{planes == 1 ? own[0] : lead_of(own, subject.label(row)),
                                     up.of(subject, row)});
    }
    View view = {{"score"}, {up.title}, {}};
    view.place = [rows = sample.rows, places](std::size_t row) {
        return places[static_cast<std::size_t>(std::lower_bound(rows.begin(), rows.end(), row) -
                                               rows.begin())];
    };
    view.note = fmt::format("A two-dimensional view of {} features, in which the boundary is true.",
                            grouped(subject.features()));
    if (planes == 1) return {view, {{0, 0, judge.cut_off}, {1, 0, 0}}};
    if (planes == 3) {
        const auto title = [&](std::size_t k) {
            return fmt::format("score of {} − {}", short_name(subject, k), short_name(subject, 0));
        };
        view.x.title = title(1);
        view.y.title = title(2);
        return {view, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    }
    view.x.title = "score of the row's own class − score of its best rival";
    view.note += " Rows to the left of it are misclassified.";
    return {view, {}};
}

Regions feature_regions(const Scatter& scatter, const Judge& judge) {
    const Units units(scatter.subject.schema);
    if (const auto* linear = std::get_if<LinearModel>(&judge.model.predictor))
        return plane_regions(scatter.chart, units, slopes_of(*linear), judge.cut_off);
    const auto& expansion = std::get<KernelModel>(judge.model.predictor);
    const std::size_t work_per_node = expansion.terms.size() + 200 * expansion.planes;
    const Mesh mesh(scatter.chart,
                    std::clamp<std::size_t>(200'000'000 / work_per_node, 2000, 20'000));
    const std::size_t features = scatter.subject.features();
    const auto scores_at = [&](std::span<const Point> places) {
        const std::vector<double> rows = encoded(places, units, features);
        std::vector<double> scores;
        append_scores(judge, Dense<double>{rows, places.size(), features}, scores);
        return scores;
    };
    return curved_regions(scatter.chart, mesh, scores_at(mesh.nodes), judge.cut_off, scores_at);
}

/// The line's equation, or why there is no line to see.
std::string boundary_note(const Scatter& scatter, const Judge& judge, const Regions& regions) {
    const auto* linear = std::get_if<LinearModel>(&judge.model.predictor);
    if (linear != nullptr && has_no_weights(*linear)) {
        const auto winner = static_cast<std::size_t>(judge.predictions[scatter.sample.rows[0]]);
        return fmt::format(
            "The model's weights are all 0, so it has no boundary and always says {}.",
            short_name(scatter.subject, winner));
    }
    const auto is_seen = [](const auto& outlines) { return !outlines.empty(); };
    if (std::count_if(regions.begin(), regions.end(), is_seen) < 2)
        return "The model has no boundary within this picture.";
    if (linear == nullptr || linear->planes() > 1 || linear->features() > 2) return "";
    if (scatter.view.x.ticks == Ticks::dates || scatter.view.y.ticks == Ticks::dates) return "";
    std::vector<std::string> names = {shortened(scatter.view.x.title, 12, 1),
                                      shortened(scatter.view.y.title, 12, 1)};
    names.resize(linear->features());
    return fmt::format("The model's boundary: {} = {}",
                       weighted_sum(in_file_units(judge.model), 0, names, 4),
                       number(judge.cut_off, 4));
}

Figure with_mistakes(const Scatter& scatter, const Judge& judge, const Regions& regions) {
    const Subject& subject = scatter.subject;
    const auto is_wrong = [&](std::size_t row) {
        return judge.predictions[row] != subject.examples.labels[row];
    };
    std::size_t mistakes = 0;
    subject.for_each_row([&](std::size_t row) { mistakes += is_wrong(row) ? 1U : 0U; });
    std::string over = boundary_line(borders(scatter.chart, regions));
    std::vector<std::size_t> ringed = scatter.sample.rows;
    std::erase_if(ringed, std::not_fn(is_wrong));
    over += scatter.rings_around(ringed);
    std::vector<Key> keys = scatter.class_keys();
    if (mistakes != 0) keys.push_back(ring_key("misclassified"));
    std::string title =
        fmt::format("{} perceptron: {} of {} misclassified", name_of(judge.model.options.algorithm),
                    grouped(mistakes), counted(scatter.sample.population, "row"));
    title[0] = static_cast<char>(title[0] - 'a' + 'A');
    Figure figure = scatter.figure({std::move(title), painted(regions), std::move(over)}, keys);
    figure.notes.insert(figure.notes.begin(), boundary_note(scatter, judge, regions));
    return figure;
}

Figure points_alone(const Subject& subject, const Sample& sample) {
    View view = subject.features() <= 2
                    ? feature_view(subject)
                    : view_along(subject, sample, main_direction(subject, sample, {}));
    if (subject.features() > 2) {
        view.note =
            fmt::format("A two-dimensional view of {} features: their principal components.",
                        grouped(subject.features()));
    }
    const Scatter scatter(subject, view, sample, {});
    return scatter.figure({counted(sample.population, "row") + " in " +
                           counted(subject.classes.size(), "class", "classes")},
                          scatter.class_keys());
}

Figure in_score_view(const Subject& subject, const Judge& judge, const Sample& sample) {
    const auto [view, classes] = score_view(subject, judge, sample);
    Point on_boundary = view.place(sample.rows[0]);
    if (std::isfinite(judge.cut_off)) on_boundary.x = judge.cut_off;
    if (classes.size() == 3) on_boundary.y = 0;
    const Scatter scatter(subject, view, sample, {on_boundary});
    const Chart& chart = scatter.chart;
    const Regions regions =
        straight_regions(chart, classes.empty() ? std::vector<Slope>{{}, {1, 0, 0}} : classes);
    Figure figure = with_mistakes(scatter, judge, regions);
    if (classes.empty()) figure.result.under = shading(regions[0], faint_ink);
    return figure;
}

Figure in_feature_view(const Subject& subject, const Judge& judge, const Sample& sample,
                       const std::optional<History>& history) {
    const View view = feature_view(subject);
    const Scatter scatter(subject, view, sample, extent_of(subject, view));
    try {
        Figure figure = with_mistakes(scatter, judge, feature_regions(scatter, judge));
        if (history) add_steps(figure, scatter, judge.model, *history);
        return figure;
    } catch (const InputError&) {
        // The box reaches beyond the rows, and a trained model mustn't be lost over its picture.
        Figure figure = points_alone(subject, sample);
        figure.notes.emplace_back("The model isn't drawn, since its scores overflow here.");
        return figure;
    }
}

}  // namespace

Picture draw_model(const Subject& subject, const Judge& judge,
                   const std::optional<History>& history) {
    const Sample sample = sample_of(subject, most_points);
    const auto* linear = std::get_if<LinearModel>(&judge.model.predictor);
    const bool is_blank =
        judge.model.options.epochs == 0U &&
        (linear == nullptr || (has_no_weights(*linear) && all_zero(linear->bias)));
    return std::make_shared<Figure>(is_blank ? points_alone(subject, sample)
                                    : subject.features() > 2
                                        ? in_score_view(subject, judge, sample)
                                        : in_feature_view(subject, judge, sample, history));
}

}  // namespace rosenblatt::plot
