#pragma once

#include <variant>

#include "learn/run.hpp"
#include "learn/weights.hpp"

namespace rosenblatt {

/// Runs the rule on w and b, for every algorithm but `kernel`. Trainer is its public face.
class LinearLearner {
public:
    /// The options must be resolved.
    LinearLearner(std::size_t features, std::size_t classes, Options options);
    LinearLearner(const TrainingState& state, Options options);

    [[nodiscard]] Batch check(const Examples& examples) const {
        return {examples, features_, classes_, options_};
    }

    /// Promises that the batch of the one `fit` to come will last as long as this learner.
    void rely_on_rows() { relies_on_rows_ = true; }

    /// Runs epochs until each problem has stopped.
    Report fit(const Batch& batch, const ProgressCallback& progress, const Observer& observer = {});
    /// Takes a part of an epoch, and where that begins and ends as shares of the whole. Returns
    /// whether it wants more.
    using UsePart = std::function<bool(const Examples& part, double from, double to)>;
    using Parts = std::function<void(std::uint64_t pass, const UsePart& use)>;
    /// The same, for rows that are at hand only a part at a time.
    Report fit(const Parts& parts, std::uint64_t epochs, const ProgressCallback& progress);
    /// Makes one pass over rows that are only a part of the data, so a clean pass proves nothing.
    Report partial_fit(const Batch& batch, const ProgressCallback& progress);

    void set_options(Options options);
    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] std::size_t classes() const { return classes_; }

    [[nodiscard]] LinearModel model() const;
    [[nodiscard]] TrainingState state() const;

private:
    template <class Use>
    auto inspect(Use use) const;
    template <class Matrix>
    Weights<typename Matrix::Value>& weights_for(const Matrix& matrix);
    template <class Train>
    void train_on(const Batch& batch, Train train);
    Report run_epochs(Run& run, bool whole);
    void put_away();

    std::size_t features_;
    std::size_t classes_;
    Options options_;
    bool relies_on_rows_ = false;
    /// The weights are laid out only when rows come, since those decide their type and layout.
    /// Until then this is the state to resume from, or nothing for a start from zero.
    std::variant<std::monostate, TrainingState, Weights<float>, Weights<double>> current_;
};

}  // namespace rosenblatt
