#pragma once

#include <span>
#include <vector>

#include "model/row_access.hpp"
#include "rosenblatt/separability.hpp"
#include "separate/arithmetic.hpp"

namespace rosenblatt {

struct Plane {
    std::vector<double> weights;
    double bias = 0;
};

/// The rows of one question, each on its side.
class Sides {
public:
    /// The examples must have been checked, and must outlive this.
    Sides(const Examples& examples, const Question& question, unsigned threads);

    /// Without the rows that have a value in a column where one side has fewer than so many. Such
    /// rows can enter a witness only with tiny weights, which takes the solver long to find out.
    [[nodiscard]] Sides without_rarities(std::size_t fewest) const;

    [[nodiscard]] const Examples& examples() const { return examples_; }
    [[nodiscard]] std::span<const std::size_t> rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return column_count(examples_.rows); }
    [[nodiscard]] bool is_sparse() const;
    [[nodiscard]] double sign(std::size_t row) const {
        return examples_.labels[row] == positive_ ? 1 : -1;
    }
    /// The multiply-adds of a pass over the rows.
    [[nodiscard]] std::uint64_t pass_work() const { return pass_work_; }

    /// Calls visit(column, value) for each entry of a row.
    template <class Visit>
    void for_each_entry(std::size_t row, Visit visit) const {
        for_each_entry_of(examples_.rows, row, visit);
    }

    /// About y·(w·x + b), for each of rows(). A sum of n terms is off by at most n units of
    /// roundoff times the sum of their magnitudes.
    [[nodiscard]] std::vector<double> signed_scores(const Plane& plane) const;
    /// About ‖x‖², likewise.
    [[nodiscard]] const std::vector<double>& squared_norms() const;

private:
    /// A null plane stands for the row itself.
    [[nodiscard]] std::vector<double> products(const Plane* plane) const;

    const Examples& examples_;
    Label positive_;
    std::vector<std::size_t> rows_;
    std::uint64_t pass_work_ = 0;
    unsigned threads_ = 1;
    mutable std::vector<double> squared_norms_;
};

}  // namespace rosenblatt
