#include "plot/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/learners.hpp"
#include "plot/arithmetic.hpp"
#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

/// This leaves room under 2 MB for the rest of a report.
constexpr std::size_t most_bytes = 1'750'000;

/// The regions of a kernel model, as one term after another is added to it.
class GrowingKernel {
public:
    GrowingKernel(const Scatter& scatter, const Units& units, const Model& model)
        : scatter_(scatter),
          mesh_(scatter.chart,
                std::clamp<std::size_t>(40'000 / model.classes.names.size(), 300, 5000)),
          nodes_(encoded(mesh_.nodes, units, scatter.subject.features())),
          kernel_(std::get<KernelModel>(model.predictor).kernel),
          planes_(plane_count(model.predictor)),
          has_bias_(model.options.learn_bias == true),
          scores_(mesh_.nodes.size() * planes_) {}

    void add(const Moment& moment) {
        const std::size_t features = scatter_.subject.features();
        const Point x = scatter_.subject.values(moment.steps[0].row);
        std::vector<double> row = {x.x, x.y};
        row.resize(features);
        const KernelModel term = {kernel_,
                                  1,
                                  {.features = features,
                                   .values = row,
                                   .squared_norms = {x.x * x.x + x.y * x.y},
                                   .rows = {0}},
                                  {{.coefficient = 1}}};
        std::vector<Label> labels(mesh_.nodes.size());
        std::vector<double> values(labels.size());
        predict(term, Dense<double>{nodes_, labels.size(), features}, labels, values, 1);
        for (const Update& step : moment.steps) {
            for (std::size_t node = 0; node < values.size(); ++node)
                scores_[node * planes_ + step.plane] += step.step * (values[node] + has_bias_);
        }
    }

    [[nodiscard]] Regions regions() const {
        return curved_regions(scatter_.chart, mesh_, scores_, 0);
    }

private:
    const Scatter& scatter_;
    Mesh mesh_;
    std::vector<double> nodes_;
    Kernel kernel_;
    std::size_t planes_;
    bool has_bias_;
    std::vector<double> scores_;
};

std::size_t bytes_of(const Figure::Frame& frame) {
    constexpr std::size_t tags = 70;
    std::size_t bytes = frame.caption.size() + frame.under.size() + frame.over.size() + tags;
    for (const std::string& line : frame.arithmetic) bytes += escaped(line).size() + 1;
    return bytes;
}

/// Drops every other step between the first and the last until the figure is small enough.
void thin_out(Figure& figure) {
    std::vector<Figure::Frame>& steps = figure.steps;
    while (steps.size() > 2) {
        std::size_t bytes = figure.points.size() + bytes_of(figure.result);
        for (const Figure::Frame& step : steps) bytes += bytes_of(step);
        if (bytes <= most_bytes) return;
        std::size_t kept = 1;
        for (std::size_t i = 3 - steps.size() % 2; i < steps.size(); i += 2)
            steps[kept++] = std::move(steps[i]);
        steps.resize(kept);
    }
}

/// How the model follows from the weights that the updates leave.
std::string origin_of(const Options& options) {
    Algorithm like = options.algorithm;
    if (like == Algorithm::kernel) {
        like = options.vote == Vote::voted      ? Algorithm::voted
               : options.vote == Vote::averaged ? Algorithm::averaged
                                                : Algorithm::primal;
    }
    return fmt::format("The model is {}.", defaults_of(like).returns);
}

}  // namespace

void add_steps(Figure& figure, const Scatter& scatter, const Model& model, const History& history) {
    const Chart& chart = scatter.chart;
    const Subject& subject = scatter.subject;
    const Units units(subject.schema);
    std::optional<GrowingKernel> kernel;
    if (history.start.empty()) kernel.emplace(scatter, units, model);
    const auto regions = [&](const std::vector<Slope>& planes) {
        return kernel ? kernel->regions() : plane_regions(chart, units, planes);
    };
    const bool shows_previous = history.start.size() == 1;

    const auto add_frame = [&](std::string caption, const std::vector<Slope>& planes) -> auto& {
        const Regions found = regions(planes);
        const std::string line = boundary_line(borders(chart, found));
        const Point corner = chart.pixel({chart.x.low, chart.y.high});
        figure.steps.push_back(
            {std::move(caption), painted(found),
             line.empty() ? text_at({corner.x + 8, corner.y + 20}, "no boundary in view") : line});
        return figure.steps.back();
    };
    add_frame("The start, before any update", history.start).arithmetic =
        starting_weights(history, subject);
    for (const Moment& moment : history.moments) {
        if (kernel) kernel->add(moment);
        const std::size_t row = moment.steps[0].row;
        Figure::Frame& frame =
            add_frame(fmt::format("Update {} of {}: epoch {}, row {}", grouped(moment.number),
                                  grouped(history.updates), grouped(moment.steps[0].epoch),
                                  row + subject.first_row),
                      moment.after);
        if (shows_previous) frame.under += dashed_line(borders(chart, regions(moment.before)));
        frame.over += highlighted(subject.label(row), scatter.pixel_of(row));
        frame.arithmetic =
            arithmetic_of(moment, subject, model.options, keeps_units(model.schema) ? 6 : 4);
    }
    thin_out(figure);
    figure.updates = history.updates;
    figure.result.arithmetic = {origin_of(model.options)};
    figure.step_notes = {std::string("The yellow disc marks the row that caused an update") +
                         (shows_previous ? "; dashes, the line before it." : ".")};
    if (kernel && history.moments.size() < history.updates)
        figure.step_notes[0] += " Only a kernel's first updates are followed.";
    if (!keeps_units(model.schema))
        figure.step_notes.emplace_back(
            "The arithmetic is in the scaled units that the learner sees.");
}

}  // namespace rosenblatt::plot
