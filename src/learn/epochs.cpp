#include "learn/epochs.hpp"

#include <algorithm>

#include "learn/budget.hpp"
#include "learn/pass.hpp"
#include "learn/plateau.hpp"

namespace rosenblatt {
namespace {

/// The problems of one call, and the report of what they have done.
template <class T>
class Run {
public:
    Run(Weights<T>& weights, const Batch& batch, const Options& options,
        const ProgressCallback& progress, std::uint64_t epoch_limit)
        : weights_(weights),
          batch_(batch),
          options_(options),
          progress_(progress),
          epoch_limit_(epoch_limit) {
        const std::size_t planes = weights.layout().planes;
        const std::size_t planes_each = options.multiclass == Multiclass::joint ? planes : 1;
        problems.reserve(planes / planes_each);
        for (std::size_t first = 0; first < planes; first += planes_each) {
            Problem& problem = problems.emplace_back(Problem{first, planes_each});
            problem.updates_left = options.max_updates.value_or(problem.updates_left);
            if (problem.updates_left == 0) problem.stopped = StopReason::max_updates;
        }
    }

    [[nodiscard]] bool goes_on() const {
        return report_.epochs < epoch_limit_ &&
               std::any_of(problems.begin(), problems.end(),
                           [](const Problem& problem) { return !problem.stopped; });
    }

    /// Makes a pass, and returns how many there have been.
    std::uint64_t pass() {
        for (Problem& problem : problems) {
            problem.epoch = {};
            if (!problem.stopped) mark_separated(problem, false);
        }
        run_pass(weights_, std::span(problems), batch_, options_,
                 [this](std::size_t work, double fraction) { tell_progress(work, fraction); });

        Problem::Epoch total;
        for (Problem& problem : problems) {
            total.updates += problem.epoch.updates;
            total.loss += problem.epoch.loss;
            if (problem.updates_left == 0) problem.stopped = StopReason::max_updates;
        }
        report_.updates += total.updates;
        report_.updates_per_epoch.push_back(total.updates);
        report_.loss_per_epoch.push_back(total.loss);
        return ++report_.epochs;
    }

    /// A penalty goes on changing the weights, so then a clean epoch ends nothing.
    void stop_clean_problems() {
        for (Problem& problem : problems) {
            if (problem.stopped || problem.epoch.updates != 0 || options_.penalty.applies())
                continue;
            problem.stopped = StopReason::separated;
            mark_separated(problem, true);
        }
    }

    /// The reason given is that of the problem that got least far.
    Report finish() {
        report_.stop_reason = StopReason::separated;
        for (const Problem& problem : problems) {
            report_.stop_reason =
                std::max(report_.stop_reason, problem.stopped.value_or(StopReason::max_epochs));
        }
        return std::move(report_);
    }

    std::vector<Problem> problems;

private:
    void mark_separated(const Problem& problem, bool separated) {
        std::fill_n(&weights_.separated[problem.first_plane], problem.planes, separated ? 1 : 0);
    }

    void tell_progress(std::size_t work, double fraction) {
        constexpr std::size_t work_between_calls = std::size_t{1} << 23U;
        work_untold_ += work;
        if (!progress_ || work_untold_ < work_between_calls) return;
        work_untold_ = 0;
        const double done = static_cast<double>(report_.epochs) + fraction;
        if (!progress_({"training", done / static_cast<double>(epoch_limit_), &report_})) {
            throw Cancelled();
        }
    }

    Weights<T>& weights_;
    const Batch& batch_;
    const Options& options_;
    const ProgressCallback& progress_;
    std::uint64_t epoch_limit_;
    Report report_;
    std::size_t work_untold_ = 0;
};

}  // namespace

template <class T>
Report run_epochs(Weights<T>& weights, const Batch& batch, const Options& options,
                  const ProgressCallback& progress) {
    const std::uint64_t limit = epoch_limit(options, batch, weights.layout().planes);
    Run<T> run(weights, batch, options, progress, limit);
    std::optional<PlateauWatch<T>> watch;
    if (options.plateau) watch.emplace(weights, run.problems, batch, options, limit);
    while (run.goes_on()) {
        const std::uint64_t epochs = run.pass();
        run.stop_clean_problems();
        if (watch) watch->end_epoch(epochs);
    }
    return run.finish();
}

template <class T>
Report run_batch(Weights<T>& weights, const Batch& batch, const Options& options,
                 const ProgressCallback& progress) {
    Run<T> run(weights, batch, options, progress, batch.size() == 0 ? 0 : 1);
    if (run.goes_on()) run.pass();
    return run.finish();
}

template Report run_epochs(Weights<float>&, const Batch&, const Options&, const ProgressCallback&);
template Report run_epochs(Weights<double>&, const Batch&, const Options&, const ProgressCallback&);
template Report run_batch(Weights<float>&, const Batch&, const Options&, const ProgressCallback&);
template Report run_batch(Weights<double>&, const Batch&, const Options&, const ProgressCallback&);

}  // namespace rosenblatt
