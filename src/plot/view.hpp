#pragma once

// Which rows a picture shows, and where it puts them.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "plot/chart.hpp"
#include "rosenblatt/rows.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt::plot {

/// Labelled rows, as the schema encodes them. A label one past the classes is one that the model
/// doesn't know. Rows of weight 0 are left out.
struct Subject {
    const Schema& schema;
    const std::vector<std::string>& classes;
    Examples examples;
    /// What the reader calls the first row: 1 in a file, and 0 in an array.
    std::size_t first_row = 1;
    /// A class that takes the next one's marker, since its own colour is in use.
    std::size_t restyled = SIZE_MAX;

    [[nodiscard]] std::size_t features() const { return column_count(examples.rows); }
    [[nodiscard]] std::size_t label(std::size_t row) const {
        return static_cast<std::size_t>(examples.labels[row]);
    }
    [[nodiscard]] std::size_t style_of(std::size_t k) const { return k == restyled ? k + 1 : k; }
    /// Calls visit(row) for each row that isn't left out.
    void for_each_row(auto visit) const {
        for (std::size_t row = 0; row < examples.labels.size(); ++row) {
            if (examples.weights.empty() || examples.weights[row] != 0) visit(row);
        }
    }

    [[nodiscard]] double dot(std::size_t row, std::span<const double> weights) const;
    /// Of one or two features, as encoded.
    [[nodiscard]] Point values(std::size_t row) const;
    /// sum += factor·row
    void add(std::size_t row, double factor, std::span<double> sum) const;
};

struct Sample {
    /// In rising order.
    std::vector<std::size_t> rows;
    std::size_t population = 0;
};

/// All the rows, or about `most` of them at random, with no rare class lost. It is always the same.
Sample sample_of(const Subject& subject, std::size_t most);

struct View {
    /// Their ranges are yet to be set.
    Axis x;
    Axis y;
    std::function<Point(std::size_t row)> place;
    /// What a reader must know of the axes.
    std::string note = {};
};

/// For one or two features, in the file's units. On a number line, each class has a lane.
View feature_view(const Subject& subject);

/// Of length 1 and with its largest part positive, or else all zero.
std::vector<double> unit(std::vector<double> vector);

/// A row's place along some line through the features.
struct Direction {
    std::string title;
    std::vector<double> weights;
    double offset = 0;

    [[nodiscard]] double of(const Subject& subject, std::size_t row) const {
        return subject.dot(row, weights) + offset;
    }
};

/// The sample's first principal component, at right angles to `taken` unless that is empty.
Direction main_direction(const Subject& subject, const Sample& sample,
                         std::span<const double> taken);

/// One direction against the main remaining one.
View view_along(const Subject& subject, const Sample& sample, Direction across);

}  // namespace rosenblatt::plot
