#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "learn/update_sums.hpp"
#include "model/planes.hpp"
#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// The working form of a TrainingState: the same facts, laid out for the kernels.
template <class T>
struct Weights {
    Planes<T> planes;
    /// For `averaged`.
    std::optional<UpdateSums<T>> sums;
    /// For an L1 penalty, in the layout of the planes.
    Buffer<double> paid;
    std::vector<double> bias_sums;
    std::vector<std::uint64_t> visits;
    std::vector<std::uint8_t> separated;
    std::uint64_t passes = 0;
    unsigned threads = 0;

    Weights(const WeightLayout& layout, const Options& options)
        : Weights(Planes<T>(layout), options) {}

    Weights(const WeightLayout& layout, const Options& options, const TrainingState& state)
        : Weights(Planes<T>(layout, state.last.view()), options) {
        passes = state.passes;
        // An average or a penalty that the state doesn't cover starts now.
        if ((sums && state.weight_sums.empty()) || (paid.size() != 0 && state.penalty_paid.empty()))
            return;
        for (std::size_t k = 0; sums && k < layout.planes; ++k)
            std::copy_n(&state.weight_sums[k * layout.features], layout.features, sums->of(k));
        if (sums) bias_sums = state.bias_sums;
        if (paid.size() != 0) {
            layout.for_each_weight(
                [&](std::size_t here, std::size_t there) {
                    paid[here] = state.penalty_paid[there];
                },
                threads);
        }
        if (!state.visits.empty()) visits = state.visits;
        if (!state.separated.empty()) separated = state.separated;
    }

    [[nodiscard]] const WeightLayout& layout() const { return planes.layout; }

    [[nodiscard]] TrainingState state() const {
        TrainingState state = {.last = {},
                               .bias_sums = bias_sums,
                               .visits = visits,
                               .separated = separated,
                               .passes = passes};
        copy_last_to(state.last);
        if (paid.size() != 0) flatten(paid, state.penalty_paid);
        if (!sums) return state;
        state.weight_sums = large_vector<double>(layout().planes * layout().features);
        sums->read_each([&](std::size_t k, std::span<const double> u) {
            std::ranges::copy(u, &state.weight_sums[k * u.size()]);
        });
        return state;
    }

    /// The last weights, or their mean.
    [[nodiscard]] LinearModel model() const {
        LinearModel model;
        copy_last_to(model);
        if (!sums) return model;
        sums->read_each([&](std::size_t k, std::span<const double> u) {
            take_mean(model, k, {u, bias_sums[k], visits[k], separated[k] != 0});
        });
        return model;
    }

    /// Reuses the model's memory, if that fits.
    void copy_last_to(LinearModel& model) const {
        auto* flat = std::get_if<std::vector<T>>(&model.weights);
        flatten(planes.weights, flat != nullptr ? *flat : model.weights.emplace<std::vector<T>>());
        model.bias.clear();
        for (const auto& plane : planes.each) model.bias.push_back(plane.bias);
    }

private:
    Weights(Planes<T> start, const Options& options)
        : planes(std::move(start)),
          visits(layout().planes),
          separated(layout().planes),
          threads(options.threads) {
        if (options.algorithm == Algorithm::averaged) {
            sums.emplace(layout().planes, layout().features, threads);
            bias_sums.resize(layout().planes);
        }
        if (options.penalty.l1 > 0) paid = resident_buffer<double>(layout().size());
    }

    template <class Number>
    void flatten(const Buffer<Number>& from, std::vector<Number>& to) const {
        const std::size_t size = layout().planes * layout().features;
        if (to.size() != size) to = large_vector<Number>(size);
        layout().for_each_weight(
            [to = to.data(), from = from.data()](std::size_t here, std::size_t there) {
                to[there] = from[here];
            },
            threads);
    }
};

}  // namespace rosenblatt
