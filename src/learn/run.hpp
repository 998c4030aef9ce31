#pragma once

#include <functional>
#include <vector>

#include "learn/batch.hpp"
#include "learn/problem.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt {

/// Sees each update, in order. This is how the dual, pocket and voted learners follow the rule.
struct Observer {
    std::function<void(const Update&)> see = {};
    bool wants_weights = false;
    /// About how many multiply-adds it spends on each, so that progress is told often enough.
    std::size_t work = 0;
    /// For an observer that needs no more than this, in place of `see`. It is quicker, and the
    /// steps of different planes may come at once, on different threads.
    std::function<void(std::size_t row, std::size_t plane, double step)> see_step = {};
};

/// One call to train: its problems, when each of them stops, and the report of what they did.
class Run {
public:
    Run(const Batch& rows, const Options& chosen, std::size_t planes, std::uint64_t most_epochs,
        const ProgressCallback& progress, Observer observer = {});

    /// Returns false, and begins none, once every problem has stopped.
    bool begin_epoch();
    /// With `whole`, the epoch had all the rows, so a problem that made no update is solved.
    void end_epoch(bool whole = true);
    Report finish();

    [[nodiscard]] std::uint64_t epochs() const { return report_.epochs; }
    [[nodiscard]] std::uint64_t updates() const { return report_.updates; }
    /// Of the last epoch that has ended, if any.
    [[nodiscard]] std::uint64_t latest_updates() const {
        return report_.epochs == 0 ? 0 : report_.updates_per_epoch.back();
    }
    [[nodiscard]] std::vector<Problem*> running();

    /// Told of each stretch of work, in multiply-adds, and of the share of the epoch that is done.
    /// Throws Cancelled. Only for the calling thread.
    void tell_progress(std::size_t work, double fraction);

    /// Whether `tell` must be called with each update, and so from one thread only.
    [[nodiscard]] bool is_watched() const { return options.trace || observer_.see; }
    /// If not, whether `tell_step` must.
    [[nodiscard]] bool wants_steps() const { return observer_.see_step != nullptr; }
    [[nodiscard]] bool wants_weights() const { return options.trace || observer_.wants_weights; }
    void tell(Update&& update);
    void tell_step(std::size_t row, std::size_t plane, double step) const {
        if (wants_steps()) observer_.see_step(row, plane, step);
    }

    const Batch& batch;
    const Options& options;
    const std::uint64_t epoch_limit;
    std::vector<Problem> problems;
    /// Where the batch begins and ends, as shares of an epoch.
    std::pair<double, double> part = {0, 1};
    /// After a pass that had to wait for a core, so many do without helpers.
    unsigned passes_alone = 0;

private:
    const ProgressCallback& progress_;
    Observer observer_;
    Report report_;
    bool is_last_epoch_ = false;
    std::size_t work_untold_ = 0;
    std::size_t numbers_traced_ = 0;
    /// For the trace of a dual form on few rows.
    std::vector<double> alpha_;
};

}  // namespace rosenblatt
