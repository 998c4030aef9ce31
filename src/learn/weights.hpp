#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/plain_score.hpp"
#include "model/planes.hpp"
#include "rosenblatt/options.hpp"

namespace rosenblatt {

/// The working form of a TrainingState: the same facts, laid out for the kernels.
template <class T>
struct Weights {
    Planes<T> planes;
    /// These two have the layout of the planes, or are empty where the options don't need them.
    Buffer<double> sums;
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
        if ((averages() && state.weight_sums.empty()) ||
            (paid.size() != 0 && state.penalty_paid.empty())) {
            return;
        }
        lay_out(state.weight_sums, sums);
        lay_out(state.penalty_paid, paid);
        if (averages()) bias_sums = state.bias_sums;
        if (!state.visits.empty()) visits = state.visits;
        if (!state.separated.empty()) separated = state.separated;
    }

    [[nodiscard]] const WeightLayout& layout() const { return planes.layout; }
    [[nodiscard]] bool averages() const { return sums.size() != 0; }

    [[nodiscard]] TrainingState state() const {
        return {.last = last(),
                .weight_sums = flatten(sums),
                .bias_sums = bias_sums,
                .penalty_paid = flatten(paid),
                .visits = visits,
                .separated = separated,
                .passes = passes};
    }

    /// The mean of the weights after each of T visits is w − u/T, where u sums each update times
    /// the visits before it (Daumé, A Course in Machine Learning, "Averaged perceptron"). Once an
    /// epoch is clean w never changes again, so w itself is the limit of the mean.
    [[nodiscard]] LinearModel model() const {
        if (!averages()) return last();
        const auto mean = [&]<class Number>(std::size_t k, Number w, double u) {
            if (separated[k] != 0 || visits[k] == 0) return w;
            const auto result = static_cast<Number>(w - u / static_cast<double>(visits[k]));
            if (!std::isfinite(result)) throw NotFinite();
            return result;
        };
        auto weights = large_vector<T>(layout().planes * layout().features);
        layout().for_each_weight(
            [&](std::size_t k, std::size_t here, std::size_t there) {
                weights[there] = mean(k, planes.weights[here], sums[here]);
            },
            threads);
        std::vector<double> bias;
        for (std::size_t k = 0; k < layout().planes; ++k) {
            bias.push_back(mean(k, planes.each[k].bias, bias_sums[k]));
        }
        return {std::move(weights), std::move(bias)};
    }

private:
    Weights(Planes<T> start, const Options& options)
        : planes(std::move(start)),
          visits(layout().planes),
          separated(layout().planes),
          threads(options.threads) {
        if (options.algorithm == Algorithm::averaged) {
            sums = resident_buffer<double>(layout().size());
            bias_sums.resize(layout().planes);
        }
        if (options.penalty.l1 > 0) paid = resident_buffer<double>(layout().size());
    }

    [[nodiscard]] LinearModel last() const {
        LinearModel model = {flatten(planes.weights), {}};
        for (const auto& plane : planes.each) model.bias.push_back(plane.bias);
        return model;
    }

    template <class Number>
    [[nodiscard]] std::vector<Number> flatten(const Buffer<Number>& from) const {
        if (from.size() == 0) return {};
        auto to = large_vector<Number>(layout().planes * layout().features);
        layout().for_each_weight(
            [&](std::size_t /*k*/, std::size_t here, std::size_t there) { to[there] = from[here]; },
            threads);
        return to;
    }

    void lay_out(const std::vector<double>& from, Buffer<double>& to) const {
        if (to.size() == 0) return;
        layout().for_each_weight(
            [&](std::size_t /*k*/, std::size_t here, std::size_t there) { to[here] = from[there]; },
            threads);
    }
};

}  // namespace rosenblatt
