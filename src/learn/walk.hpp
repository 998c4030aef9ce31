#pragma once

#include <array>
#include <optional>

#include "learn/crew.hpp"
#include "learn/gatherer.hpp"
#include "learn/linear_visitor.hpp"
#include "learn/lockstep.hpp"
#include "learn/row_order.hpp"
#include "learn/screen.hpp"
#include "learn/shortlist.hpp"

namespace rosenblatt {

constexpr std::size_t largest_block = 1024;

/// Takes some of the problems through the rows of one pass, behind whichever filters pay.
template <class Matrix>
class Walk {
    using T = typename Matrix::Value;

public:
    /// `reach` is from lockstep_reach.
    Walk(const Matrix& matrix, Weights<T>& weights, std::span<Problem* const> problems, Run& run,
         std::optional<double> reach)
        : visitor(weights, problems, run),
          batch_(run.batch),
          source_{matrix, batch_.labels().data(),
                  batch_.weights().empty() ? nullptr : batch_.weights().data(),
                  visitor.scorer().fetch_weights_ahead()},
          screen_(visitor.scorer(), weights.planes, source_, run.options) {
        screen_.note(run.latest_updates(), batch_.size());
        if constexpr (!RowOf<Matrix>::is_sparse) {
            if (reach) {
                lockstep_.emplace(source_, weights.planes, visitor.rule(), run, *reach);
                is_busy_ =
                    run.epochs() == 0 ||
                    lockstep_->pays(run.latest_updates() * problems.size() / run.problems.size(),
                                    batch_.size());
            }
        }
    }

    /// Visits all the rows, calling after_block(rows, share done) as long as that returns true.
    template <class AfterBlock>
    void through(RowOrder order, std::size_t block, AfterBlock after_block) {
        source_.fetches_sparse_rows = order.is_shuffled() || source_.kernel_fetches_weights ||
                                      needs_fetching_in_order(source_.matrix);
        const std::size_t padding = source_.far();
        // The queue holds a block, and as much of the next as the prefetching looks into.
        std::array<std::size_t, largest_block + 2 * lookahead_padding> queue;
        std::size_t queued = 0;
        for (std::size_t done = 0; done < batch_.size();) {
            const std::size_t carried = queued;
            queued += order.next(std::span(queue).subspan(queued, block + padding - queued));
            if (batch_.size() != source_.matrix.rows) {
                for (std::size_t i = carried; i < queued; ++i)
                    queue[i] = batch_.row_number(queue[i]);
            }
            const std::size_t ready = order.remaining() == 0 ? queued : block;
            if (order.remaining() == 0) std::fill_n(&queue[queued], padding, 0);
            visit_block({queue.data(), ready}, done);
            if (visitor.is_done()) return;
            std::copy(queue.data() + ready, queue.data() + queued, queue.data());
            queued -= ready;
            visitor.skip_to(done += ready);
            if (!after_block(ready, share_of(done))) return;
        }
    }

    /// The same, with the same result, for only the rows of a shortlist.
    template <class AfterBlock>
    void through(Shortlist<T>& list, std::size_t block, AfterBlock after_block) {
        for (std::size_t done = 0; done < batch_.size();) {
            const auto all = list.positions();
            const auto first =
                static_cast<std::size_t>(std::ranges::lower_bound(all, done) - all.begin());
            const auto positions = all.subspan(first, std::min(block, all.size() - first));
            bool holds = true;
            const std::size_t visited = visit(
                {list.rows() + first, positions.size()},
                [&](std::size_t i) { return positions[i]; },
                [&] { return holds = list.still_holds(); });
            if (visitor.is_done()) return;
            done = visited == 0 ? batch_.size() : positions[visited - 1] + 1;
            visitor.skip_to(done);
            if (!holds) list.renew();
            if (!after_block(visited, share_of(done))) return;
        }
    }

    /// The same, with the same result, and with other threads to copy rows together. A copy's rows
    /// have numbers of their own, so nothing may ask which rows made the updates.
    template <class AfterBlock>
    void through(Gatherer<Matrix>& gatherer, std::size_t block, AfterBlock after_block) {
        for (std::size_t stretch = 0, done = 0; stretch < gatherer.stretches(); ++stretch) {
            const auto [source, rows] = gatherer.take(stretch);
            source_ = source;
            visitor.rule().read_from(source.labels, source.weights);
            for (std::size_t first = 0; first < rows.size(); first += block) {
                const auto some = rows.subspan(first, std::min(block, rows.size() - first));
                visit_block(some, done);
                if (visitor.is_done()) return;
                visitor.skip_to(done += some.size());
                if (!after_block(some.size(), share_of(done))) return;
            }
        }
    }

    /// The same, with the same result, and with other threads to take parts of each score.
    template <class AfterBlock>
    void through(Crew<T>& crew, AfterBlock after_block) {
        for (std::size_t done = 0; const std::size_t row : crew.rows()) {
            const auto x = row_at(source_.matrix, row);
            visitor.scorer().resume(x, crew.score(done, visitor.scorer().dots()));
            const auto steps = visitor.test(row);
            crew.announce(done, steps);
            visitor.take(steps, x, row);
            if (visitor.is_done() || !after_block(1, share_of(++done))) return;
        }
    }

    LinearVisitor<RowOf<Matrix>> visitor;

    [[nodiscard]] const Lookahead<Matrix>& source() const { return source_; }

private:
    /// Visits the listed rows, which follow so many others.
    void visit_block(std::span<const std::size_t> rows, std::size_t done) {
        const std::size_t stepped = visit_in_lockstep(rows);
        if (stepped == rows.size()) return;
        visit(
            rows.subspan(stepped), [&](std::size_t i) { return done + stepped + i; },
            [] { return true; });
    }

    /// Visits listed rows until, after an update, `may_go_on` says no. Returns how many that was.
    template <class Position, class MayGoOn>
    std::size_t visit(std::span<const std::size_t> rows, Position position, MayGoOn may_go_on) {
        const bool screens = screen_.prepare(row_at(source_.matrix, rows.empty() ? 0 : rows[0]));
        std::size_t stops = 0;
        std::size_t updates = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const auto [safe, squared_norm] =
                screens ? screen_.count_safe(rows.subspan(i)) : simd::Cleared{};
            if ((i += safe) == rows.size()) break;
            const auto x = row_at(source_.matrix, rows[i]);
            visitor.skip_to(position(i));
            squared_norm ? visitor.scorer().resume(x, *squared_norm)
                         : visitor.score(x, source_.upcoming(&rows[i]));
            const auto steps = visitor.test(rows[i]);
            const bool updated = visitor.take(steps, x, rows[i]);
            updates += steps.size();
            stops += screens || updated ? 1 : 0;
            if (updated && (visitor.is_done() || !may_go_on())) return i + 1;
        }
        screen_.note(stops, rows.size());
        note_updates(updates, rows.size());
        return rows.size();
    }

    /// Visits the first of the listed rows, if that pays. Returns how many it was.
    std::size_t visit_in_lockstep(std::span<const std::size_t> rows) {
        if (!is_busy_) return 0;
        std::size_t done = 0;
        std::size_t updates = 0;
        while (done < rows.size()) {
            const auto some = rows.subspan(done, std::min(Lockstep<T>::block, rows.size() - done));
            const auto made = lockstep_->visit(some);
            if (!made) break;
            done += some.size();
            updates += *made;
        }
        for (const std::size_t k : visitor.scorer().chosen()) visitor.scorer().note_update(k);
        note_updates(updates, done);
        return done;
    }

    void note_updates(std::size_t updates, std::size_t rows) {
        is_busy_ = lockstep_ && lockstep_->pays(updates, rows);
    }

    [[nodiscard]] double share_of(std::size_t rows) const {
        return static_cast<double>(rows) / static_cast<double>(batch_.size());
    }

    const Batch& batch_;
    Lookahead<Matrix> source_;
    Screen<Matrix> screen_;
    std::optional<Lockstep<T>> lockstep_;
    bool is_busy_ = false;
};

}  // namespace rosenblatt
