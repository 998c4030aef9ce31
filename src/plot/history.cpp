#include "plot/history.hpp"

#include <algorithm>

#include "learn/linear_learner.hpp"
#include "rosenblatt/learn.hpp"

namespace rosenblatt::plot {
namespace {

class Recorder {
public:
    Recorder(std::vector<Slope> start, std::uint64_t updates, std::uint64_t most, bool joint)
        : history_{start, {}, updates},
          planes_(std::move(start)),
          most_(std::min(most, updates)),
          steps_each_(joint ? 2 : 1) {}

    void see(const Update& step) {
        const std::uint64_t number = steps_seen_++ / steps_each_ + 1;
        const bool is_kept = number == nth_kept(finished_ + 1) && finished_ < most_;
        if (is_kept && history_.moments.size() == finished_)
            history_.moments.push_back({number, {}, planes_, {}});
        if (const auto& w = step.weights; !w.empty())
            planes_[step.plane] = {w[0], w.size() > 1 ? w[1] : 0, step.bias};
        if (!is_kept) return;
        Moment& moment = history_.moments.back();
        moment.steps.push_back(step);
        if (moment.steps.size() < steps_each_) return;
        moment.after = planes_;
        ++finished_;
    }

    History finish() && { return std::move(history_); }

private:
    [[nodiscard]] std::uint64_t nth_kept(std::uint64_t nth) const {
        // The line moves most at the start.
        const std::uint64_t first = most_ / 4;
        if (nth <= first || planes_.empty() || most_ == 0) return nth;
        return first + (nth - first) * (history_.updates - first) / (most_ - first);
    }

    History history_;
    std::vector<Slope> planes_;
    std::uint64_t most_;
    std::uint64_t steps_each_;
    std::uint64_t steps_seen_ = 0;
    std::uint64_t finished_ = 0;
};

}  // namespace

std::optional<History> replay(const Examples& examples, std::size_t classes, const Options& options,
                              const Report& report, const ProgressCallback& progress) {
    const std::size_t features = column_count(examples.rows);
    if (features > 2 || options.penalty.applies() || report.updates == 0) return std::nullopt;
    const bool joint = classes > 2 && options.multiclass == Multiclass::joint;
    const std::uint64_t most = std::max<std::size_t>(4, 3200 / classes);
    Options again = options;
    again.trace = options.algorithm == Algorithm::kernel;
    if (again.trace) {
        const std::uint64_t first = std::min<std::uint64_t>(most, 200);
        again.epochs = report.epochs;
        again.max_updates = std::min(first, options.max_updates.value_or(first));
        Recorder recorder({}, report.updates, first, joint);
        const Learnt learnt = learn(examples, classes, again, progress);
        for (const Update& step : learnt.report.trace) recorder.see(step);
        return std::move(recorder).finish();
    }
    LinearLearner learner(features, classes, again);
    Recorder recorder(slopes_of(learner.model()), report.updates, most, joint);
    learner.fit(learner.check(examples), progress,
                {[&](const Update& step) { recorder.see(step); }, true});
    return std::move(recorder).finish();
}

}  // namespace rosenblatt::plot
