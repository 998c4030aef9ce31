#include "plot/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "evaluate/folds.hpp"
#include "learn/random.hpp"
#include "model/row_access.hpp"

namespace rosenblatt::plot {
namespace {

/// Each feature as a column of its own.
std::vector<Column> features_as_columns(const Schema& schema) {
    std::vector<Column> features;
    const std::vector<std::string> names = feature_names(schema);
    if (const auto* indexed = std::get_if<IndexedSchema>(&schema)) {
        for (const double divisor : indexed->divisors) {
            features.push_back(
                {.name = "feature " + names[features.size()], .scale = divisor != 0 ? divisor : 1});
        }
        return features;
    }
    for (const Column& column : std::get<TableSchema>(schema).columns) {
        for (std::size_t i = 0; i < column.features(); ++i)
            features.push_back(
                {names[features.size()], 0, column.kind, column.center, column.scale});
    }
    return features;
}

Axis axis_of(const Column& feature) {
    return {feature.name, feature.kind == ColumnKind::date       ? Ticks::dates
                          : feature.kind == ColumnKind::category ? Ticks::whole_numbers
                                                                 : Ticks::numbers};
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
    const std::vector<Column> features = features_as_columns(subject.schema);
    const bool is_line = features.size() == 1;
    const auto place = [subject, features, is_line](std::size_t row) {
        const auto [x, y] = subject.values(row);
        return Point{x * features[0].scale + features[0].center,
                     is_line ? -static_cast<double>(subject.label(row))
                             : y * features[1].scale + features[1].center};
    };
    return {axis_of(features[0]), is_line ? Axis{"", Ticks::none} : axis_of(features[1]), place};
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
        title += fmt::format(" (mostly {})",
                             shortened(features_as_columns(subject.schema)[j].name, 140, 16));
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
