#include "plot/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "evaluate/folds.hpp"
#include "learn/random.hpp"
#include "model/row_access.hpp"
#include "model/units.hpp"

namespace rosenblatt::plot {
namespace {

/// For each feature.
std::vector<Axis> axes_of(const Schema& schema) {
    const auto* table = std::get_if<TableSchema>(&schema);
    std::vector<Axis> axes;
    for (const std::string& name : feature_names(schema))
        axes.push_back({table != nullptr ? name : "feature " + name, Ticks::numbers});
    if (table == nullptr) return axes;
    std::size_t feature = 0;
    for (const Column& column : table->columns) {
        for (std::size_t i = 0; i < column.features(); ++i, ++feature) {
            if (column.kind == ColumnKind::date) axes[feature].ticks = Ticks::dates;
            if (column.kind == ColumnKind::category) axes[feature].ticks = Ticks::whole_numbers;
        }
    }
    return axes;
}

double inner(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::size_t largest_of(std::span<const double> vector) {
    const auto by_size = [](double a, double b) { return std::abs(a) < std::abs(b); };
    return static_cast<std::size_t>(std::max_element(vector.begin(), vector.end(), by_size) -
                                    vector.begin());
}

}  // namespace

std::vector<double> unit(std::vector<double> vector) {
    const double largest = vector.empty() ? 0 : vector[largest_of(vector)];
    for (double& part : vector) part /= largest;
    const double length = std::sqrt(inner(vector, vector));
    for (double& part : vector) part = std::isfinite(length) ? part / length : 0;
    return vector;
}

double Subject::dot(std::size_t row, std::span<const double> weights) const {
    double sum = 0;
    for_each_entry_of(examples.rows, row, [&](std::size_t j, double x) { sum += weights[j] * x; });
    return sum;
}

void Subject::add(std::size_t row, double factor, std::span<double> sum) const {
    for_each_entry_of(examples.rows, row, [&](std::size_t j, double x) { sum[j] += factor * x; });
}

Point Subject::values(std::size_t row) const {
    std::array<double, 2> both = {};
    add(row, 1, both);
    return {both[0], both[1]};
}

Sample sample_of(const Subject& subject, std::size_t most) {
    Sample sample;
    const auto counts = rows_of_each_class(subject.examples, subject.classes.size() + 1);
    sample.population = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    const std::size_t fewest = std::min<std::size_t>(10, most / 4 / counts.size());
    std::vector<std::size_t> wanted;
    wanted.reserve(counts.size());
    std::size_t so_far = 0;
    const auto quota = [&] { return so_far * most / std::max<std::size_t>(sample.population, 1); };
    for (const std::size_t count : counts) {
        const std::size_t before = quota();
        so_far += count;
        wanted.push_back(std::min(count, std::max(fewest, quota() - before)));
    }
    sample.rows = choose_from_each_class(subject.examples, counts, wanted, Random(0, 0));
    return sample;
}

View feature_view(const Subject& subject) {
    const std::vector<Axis> axes = axes_of(subject.schema);
    const bool is_line = axes.size() == 1;
    const auto place = [subject, units = Units(subject.schema), is_line](std::size_t row) {
        const auto [x, y] = subject.values(row);
        return Point{units.decode(0, x),
                     is_line ? -static_cast<double>(subject.label(row)) : units.decode(1, y)};
    };
    return {axes[0], is_line ? Axis{"", Ticks::none} : axes[1], place};
}

// By power iteration, for as long as a tenth of a second's work allows.
Direction main_direction(const Subject& subject, const Sample& sample,
                         std::span<const double> taken) {
    const std::vector<double> avoided = unit({taken.begin(), taken.end()});
    const auto remaining = [&](std::vector<double> vector) {
        vector = unit(std::move(vector));
        const double overlap = inner(avoided, vector);
        for (std::size_t j = 0; j < avoided.size(); ++j) vector[j] -= overlap * avoided[j];
        return unit(std::move(vector));
    };
    std::vector<double> mean(subject.features());
    std::size_t work = 8 * mean.size();
    for (const std::size_t row : sample.rows) {
        subject.add(row, 1 / static_cast<double>(sample.rows.size()), mean);
        for_each_entry_of(subject.examples.rows, row, [&](std::size_t, double) { work += 2; });
    }
    Random random(0, 1);
    std::vector<double> direction(mean.size());
    for (double& part : direction) part = random.normal();
    direction = remaining(std::move(direction));
    for (std::size_t left = std::clamp<std::size_t>(100'000'000 / work, 5, 200); left > 0; --left) {
        std::vector<double> next(mean.size());
        const double centre = inner(mean, direction);
        double total = 0;
        for (const std::size_t row : sample.rows) {
            const double along = subject.dot(row, direction) - centre;
            subject.add(row, along, next);
            total += along;
        }
        for (std::size_t j = 0; j < next.size(); ++j) next[j] -= total * mean[j];
        next = remaining(std::move(next));
        const double agreement = inner(next, direction);
        if (agreement != 0) direction = std::move(next);
        if (agreement == 0 || agreement > 1 - 1e-12) break;
    }
    std::string title =
        inner(avoided, avoided) == 0 ? "main direction" : "main remaining direction";
    if (const std::size_t j = largest_of(direction); direction[j] * direction[j] > 0.6) {
        title += fmt::format(" (mostly {})", shortened(axes_of(subject.schema)[j].title, 140, 16));
    }
    const double offset = -inner(mean, direction);
    return {std::move(title), std::move(direction), offset};
}

View view_along(const Subject& subject, const Sample& sample, Direction across) {
    Direction up = main_direction(subject, sample, across.weights);
    View view = {{across.title}, {up.title}, {}};
    view.place = [subject, x = std::move(across), y = std::move(up)](std::size_t row) {
        return Point{x.of(subject, row), y.of(subject, row)};
    };
    return view;
}

}  // namespace rosenblatt::plot
