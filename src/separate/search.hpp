#pragma once

// A working set: the solver sees only a pool of rows, and a scan of all the rows refills the pool
// with those that the plane serves worst. Few rows ever matter, so few scans are needed.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "separate/active_set.hpp"
#include "separate/frame.hpp"

namespace rosenblatt {

template <class Real>
class Search {
public:
    Search(const Sides& sides, const Frame& frame, Effort& effort,
           std::function<bool(const Combination&)> suspect)
        : solver(frame.dimensions(), effort, std::move(suspect)),
          sides_(sides),
          frame_(frame),
          effort_(effort) {}

    /// Goes on until every row has w·a of `enough` or more, starting with the rows listed. Returns
    /// false if the solver stops first.
    bool run(double enough, std::vector<std::size_t> rows) {
        for (bool scanned = false;; scanned = true) {
            for (const std::size_t row : rows)
                pool_.push_back(frame_.constraint<Real>(sides_, row));
            const std::optional<std::size_t> added =
                work_through_pool(enough, scanned ? 16 : 2 * rows.size());
            if (!added) return false;
            if (scanned && added == 0U) return true;
            solver.refine();
            if (solver.length() > long_plane && on_long_plane && std::exchange(on_long_plane, {})())
                return false;
            // Rows that were lately near the plane are likely to matter again.
            pool_ = take_lowest(HUGE_VAL, pool_size());
            rows = worst_rows(enough);
        }
    }

    [[nodiscard]] std::vector<std::size_t> active_rows() const {
        std::vector<std::size_t> rows;
        for (const auto& constraint : solver.active()) rows.push_back(constraint.row);
        return rows;
    }

    ActiveSet<Real> solver;
    /// Called once, when w first grows long. Returns whether to stop.
    std::function<bool()> on_long_plane;
    /// The fewest rows that any of the planes has misclassified.
    std::size_t fewest_errors = SIZE_MAX;

private:
    static constexpr double long_plane = 20;

    /// Adds the pool's most violated constraints, again and again, until a scan would be cheap by
    /// comparison. Returns how many that was.
    std::optional<std::size_t> work_through_pool(double enough, std::size_t at_least) {
        std::size_t added = 0;
        for (std::size_t work = 0; 8 * work < sides_.pass_work() || added < at_least;) {
            const std::size_t values =
                pool_.empty() ? 0 : pool_.size() * (pool_[0].values.size() + 16);
            effort_.spend(Arithmetic<Real>::cost * values);
            work += values;
            std::vector<Constraint<Real>> worst = take_lowest(enough, solver.batch_size());
            if (worst.empty()) break;
            const std::optional<std::size_t> more = solver.add(std::move(worst), enough, pool_);
            if (!more) return std::nullopt;
            added += *more;
        }
        return added;
    }

    /// Takes out of the pool those that the plane serves worst, below a limit.
    std::vector<Constraint<Real>> take_lowest(double limit, std::size_t most) {
        std::vector<double> scores;
        scores.reserve(pool_.size());
        for (const auto& constraint : pool_)
            scores.push_back(static_cast<double>(math_.dot(constraint, solver.plane())));
        std::vector<Constraint<Real>> taken;
        for (const std::size_t i : lowest(scores, limit, most))
            taken.push_back(std::exchange(pool_[i], {}));
        std::erase_if(pool_,
                      [](const Constraint<Real>& constraint) { return constraint.values.empty(); });
        return taken;
    }

    [[nodiscard]] std::size_t pool_size() const {
        return std::clamp<std::size_t>(sides_.rows().size() / 44, 64, 320);
    }

    /// Where the lowest scores below a limit are, in order.
    static std::vector<std::size_t> lowest(const std::vector<double>& scores, double limit,
                                           std::size_t most) {
        std::vector<std::size_t> places;
        for (std::size_t i = 0; i < scores.size(); ++i) {
            if (scores[i] < limit) places.push_back(i);
        }
        const auto end =
            places.begin() + static_cast<std::ptrdiff_t>(std::min(most, places.size()));
        std::partial_sort(places.begin(), end, places.end(),
                          [&](std::size_t a, std::size_t b) { return scores[a] < scores[b]; });
        places.erase(end, places.end());
        return places;
    }

    std::vector<std::size_t> worst_rows(double enough) {
        effort_.spend(sides_.pass_work() + sides_.columns());
        std::vector<double> scores = sides_.signed_scores(frame_.plane(solver.plane()));
        const auto all = sides_.rows();
        const auto wrong =
            std::count_if(scores.begin(), scores.end(), [](double score) { return !(score > 0); });
        fewest_errors = std::min(fewest_errors, static_cast<std::size_t>(wrong));
        for (const auto* held : {&solver.active(), &std::as_const(pool_)}) {
            for (const auto& constraint : *held) {
                scores[static_cast<std::size_t>(
                    std::lower_bound(all.begin(), all.end(), constraint.row) - all.begin())] =
                    enough;
            }
        }
        std::vector<std::size_t> worst = lowest(scores, enough, pool_size());
        for (std::size_t& place : worst) place = all[place];
        return worst;
    }

    const Sides& sides_;
    const Frame& frame_;
    Effort& effort_;
    Arithmetic<Real> math_;
    std::vector<Constraint<Real>> pool_;
};

}  // namespace rosenblatt
