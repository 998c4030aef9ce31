#include "learn/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/learners.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/predictor.hpp"
#include "support/text.hpp"

namespace rosenblatt {

Run::Run(const Batch& rows, const Options& chosen, std::size_t planes, std::uint64_t most_epochs,
         const ProgressCallback& progress, Observer observer)
    : batch(rows),
      options(chosen),
      epoch_limit(most_epochs),
      progress_(progress),
      observer_(std::move(observer)) {
    const std::size_t planes_each = options.multiclass == Multiclass::joint ? planes : 1;
    problems.reserve(planes / planes_each);
    for (std::size_t first = 0; first < planes; first += planes_each) {
        Problem& problem = problems.emplace_back(Problem{first, planes_each});
        problem.updates_left = options.max_updates.value_or(problem.updates_left);
        if (problem.updates_left == 0) problem.stopped = StopReason::max_updates;
    }
    if (options.trace && has_alpha(options) && batch.size() <= few_rows)
        alpha_.resize(planes * batch.size());
}

bool Run::begin_epoch() {
    for (Problem& problem : problems) problem.epoch = {};
    return report_.epochs < epoch_limit && !is_last_epoch_ &&
           std::any_of(problems.begin(), problems.end(),
                       [](const Problem& problem) { return !problem.stopped; });
}

void Run::end_epoch(bool whole) {
    Problem::Epoch total;
    for (Problem& problem : problems) {
        total.updates += problem.epoch.updates;
        total.loss += problem.epoch.loss;
        if (problem.updates_left == 0) problem.stopped = StopReason::max_updates;
        // A penalty goes on changing the weights, so then a clean epoch ends nothing.
        if (whole && !problem.stopped && problem.epoch.updates == 0 && !options.penalty.applies()) {
            problem.stopped = StopReason::separated;
        }
    }
    ++report_.epochs;
    report_.updates += total.updates;
    report_.updates_per_epoch.push_back(total.updates);
    report_.loss_per_epoch.push_back(total.loss);
    part = {0, 1};
    // An epoch has a cost of its own, however soon it ends.
    tell_progress(batch.size(), 0);
}

/// The reason given is that of the problem that got least far.
Report Run::finish() {
    report_.stop_reason = StopReason::separated;
    for (const Problem& problem : problems) {
        report_.stop_reason =
            std::max(report_.stop_reason, problem.stopped.value_or(StopReason::max_epochs));
    }
    if (report_.stop_reason == StopReason::max_epochs && is_last_epoch_ &&
        report_.epochs < epoch_limit)
        report_.stop_reason = StopReason::interrupted;
    return std::move(report_);
}

std::vector<Problem*> Run::running() {
    std::vector<Problem*> found;
    for (Problem& problem : problems) {
        if (!problem.stopped && problem.updates_left != 0) found.push_back(&problem);
    }
    return found;
}

void Run::tell_progress(std::size_t work, double fraction) {
    constexpr std::size_t work_between_calls = std::size_t{1} << 23U;
    work_untold_ += work + 1024;
    if (!progress_ || work_untold_ < work_between_calls) return;
    work_untold_ = 0;
    double done =
        (static_cast<double>(report_.epochs) + std::lerp(part.first, part.second, fraction)) /
        static_cast<double>(epoch_limit);
    if (options.max_updates) {
        const double most =
            static_cast<double>(*options.max_updates) * static_cast<double>(problems.size());
        done = std::max(done, static_cast<double>(report_.updates) / most);
    }
    if (!progress_({"training", done, &report_, can_resume(options) ? &is_last_epoch_ : nullptr}))
        throw Cancelled();
}

void Run::tell(Update&& update) {
    update.epoch = report_.epochs + 1;
    tell_step(update.row, update.plane, update.step);
    if (observer_.see) observer_.see(update);
    if (observer_.work != 0) tell_progress(observer_.work, 0);
    if (!options.trace) return;
    if (!alpha_.empty()) {
        const auto alpha = std::span(alpha_).subspan(update.plane * batch.size(), batch.size());
        alpha[batch.place_of(update.row)] += std::abs(update.step);
        update.alpha.assign(alpha.begin(), alpha.end());
    }
    numbers_traced_ += 8 + update.weights.size() + update.alpha.size();
    if (numbers_traced_ > most_traced_numbers) {
        throw InputError(
            fmt::format("the trace has grown past {} numbers, the limit, at update {}\n  (set a "
                        "limit on the updates or the epochs)",
                        grouped(most_traced_numbers), grouped(report_.trace.size())));
    }
    report_.trace.push_back(std::move(update));
}

}  // namespace rosenblatt
