#include "rosenblatt/trainer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "learn/epochs.hpp"
#include "model/model.hpp"

namespace rosenblatt {

struct Trainer::Impl {
    std::size_t features;
    std::size_t classes;
    Options options;
    /// The weights are laid out only when rows come, since those decide their type and layout.
    /// Until then this is the state to resume from, or nothing for a start from zero.
    std::variant<std::monostate, TrainingState, Weights<float>, Weights<double>> current = {};

    /// Calls use(weights), laying them out for the occasion if there are none yet.
    template <class Use>
    [[nodiscard]] auto inspect(Use use) const {
        if (const auto* weights = std::get_if<Weights<float>>(&current)) return use(*weights);
        if (const auto* weights = std::get_if<Weights<double>>(&current)) return use(*weights);
        const WeightLayout layout = {plane_count(classes), features};
        const auto* state = std::get_if<TrainingState>(&current);
        if (state == nullptr) return use(Weights<double>(layout, options));
        if (std::holds_alternative<std::vector<float>>(state->last.weights)) {
            return use(Weights<float>(layout, options, *state));
        }
        return use(Weights<double>(layout, options, *state));
    }

    /// Turns laid-out weights back into a state.
    void put_away() {
        if (std::holds_alternative<Weights<float>>(current) ||
            std::holds_alternative<Weights<double>>(current)) {
            current = inspect([](const auto& weights) { return weights.state(); });
        }
    }

    template <class Matrix, class T = typename Matrix::Value>
    Weights<T>& weights_for(const Matrix& /*matrix*/) {
        constexpr bool sparse = RowOf<Matrix>::is_sparse;
        auto layout = WeightLayout::best_for<T>(plane_count(classes), features, sparse);
        // On dense rows, an L1 penalty sweeps along each plane at each visit.
        if (!sparse && options.penalty.l1 > 0) layout.width = 1;

        auto* weights = std::get_if<Weights<T>>(&current);
        if (weights != nullptr && weights->layout() == layout) return *weights;
        put_away();
        const auto* state = std::get_if<TrainingState>(&current);
        current =
            state != nullptr ? Weights<T>(layout, options, *state) : Weights<T>(layout, options);
        return std::get<Weights<T>>(current);
    }

    template <class Learn>
    Report learn(const Batch& batch, Learn run) {
        try {
            return std::visit([&](const auto& matrix) { return run(weights_for(matrix)); },
                              batch.rows());
        } catch (const NotFinite&) {
            explain_not_finite(batch.rows(), batch.weights());
        }
    }
};

Trainer::Trainer(std::size_t features, std::size_t classes, const Options& options)
    : impl_(std::make_unique<Impl>(Impl{features, classes, resolve(options)})) {
    if (classes < 2) {
        throw InputError(fmt::format("training needs at least two classes; got {} class", classes));
    }
    if (features == 0) throw InputError("training needs at least one feature");
    if (features > most_weights / plane_count(classes)) {
        throw InputError(
            fmt::format("{} features and {} classes need more than {} weights, the limit", features,
                        classes, most_weights));
    }
}

Trainer::Trainer(const TrainingState& state, const Options& options)
    : Trainer(state.last.features(), std::max<std::size_t>(2, state.last.planes()), options) {
    check(state);
    impl_->current = state;
}

Trainer::Trainer(Trainer&& other) noexcept = default;
Trainer& Trainer::operator=(Trainer&& other) noexcept = default;
Trainer::~Trainer() = default;

Report Trainer::fit(const Examples& examples, const ProgressCallback& progress) {
    const Options& options = impl_->options;
    const Batch batch(examples, impl_->features, impl_->classes, options);
    if (batch.size() == 0)
        throw InputError("there are no rows to learn from, or all weights are zero");
    // A pass finds NaN and infinity as it goes, but only in the rows that it reaches.
    if (options.epochs == 0U || options.max_updates || !examples.held_out.empty()) {
        require_finite(batch.rows(), batch.weights());
    }
    return impl_->learn(
        batch, [&](auto& weights) { return run_epochs(weights, batch, options, progress); });
}

Report Trainer::partial_fit(const Examples& batch, const ProgressCallback& progress) {
    const Options& options = impl_->options;
    if (options.balance_classes) {
        throw OptionError("one batch can't tell how to balance the classes; give class weights");
    }
    const Batch checked(batch, impl_->features, impl_->classes, options);
    require_finite(checked.rows(), checked.weights());
    return impl_->learn(
        checked, [&](auto& weights) { return run_batch(weights, checked, options, progress); });
}

void Trainer::set_options(const Options& options) {
    Options resolved = resolve(options);
    if (resolved.algorithm != impl_->options.algorithm ||
        (resolved.penalty.l1 > 0) != (impl_->options.penalty.l1 > 0)) {
        impl_->put_away();
    }
    impl_->options = std::move(resolved);
}

const Options& Trainer::options() const { return impl_->options; }

LinearModel Trainer::model() const {
    try {
        return impl_->inspect([](const auto& weights) { return weights.model(); });
    } catch (const NotFinite&) {
        throw InputError("the numbers are so large that their mean overflowed; scale them down");
    }
}

TrainingState Trainer::state() const {
    return impl_->inspect([](const auto& weights) { return weights.state(); });
}

}  // namespace rosenblatt
