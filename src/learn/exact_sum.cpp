// Sums that lose nothing (Shewchuk, 1997). The error of rounding a + b is itself a floating-point
// number, so a sum can be held as layers, each of which collects the errors of the one above.

#include "learn/exact_sum.hpp"

#include <cmath>
#include <utility>

#include "rosenblatt/error.hpp"
#include "rosenblatt/mixing.hpp"

namespace rosenblatt {
namespace {

/// Adds to the sum, and returns the error of its rounding.
template <class T>
T add_to(T& sum, T term) {
    const T before = std::exchange(sum, sum + term);
    const T taken = sum - before;
    return (before - (sum - taken)) + (term - taken);
}

/// Leaves the errors in place of the terms, and returns whether there are any.
template <class T>
bool add_each_to(std::vector<T>& sums, std::vector<T>& terms) {
    unsigned inexact = 0;
    for (std::size_t j = 0; j < sums.size(); ++j) {
        terms[j] = add_to(sums[j], terms[j]);
        // Not NaN, which no number of layers would absorb.
        inexact |= std::abs(terms[j]) > 0 ? 1U : 0U;
    }
    return inexact != 0;
}

/// Overwrites the terms.
template <class T>
T round_once(std::span<T> terms) {
    // Turns the terms into `count` parts of rising size, whose bits don't overlap.
    std::size_t count = 0;
    for (T term : terms) {
        std::size_t kept = 0;
        for (const T part : terms.first(count)) {
            if (const T error = add_to(term, part); std::abs(error) > 0) terms[kept++] = error;
        }
        terms[kept] = term;
        count = kept + 1;
    }
    T sum = 0;
    T error = 0;
    while (count > 0 && error == 0) error = add_to(sum, terms[--count]);
    // What looked like a tie is none, if the next part lies on the side of the error.
    if (count > 0 && (error < 0) == (terms[count - 1] < 0)) {
        T beyond = sum;
        if (add_to(beyond, 2 * error) == 0) return beyond;
    }
    return sum;
}

/// `numbers_of` gives one of a layer's vectors.
template <class T, class NumbersOf>
void round_layers(std::vector<T>& sums, std::span<const LinearModel> layers, NumbersOf numbers_of) {
    std::vector<const T*> starts;
    for (const LinearModel& layer : layers) starts.push_back(numbers_of(layer).data());
    std::vector<T> terms(layers.size());
    for (std::size_t j = 0; j < sums.size(); ++j) {
        std::size_t count = 0;
        for (const T* layer : starts) {
            terms[count] = layer[j];
            count += layer[j] != 0 ? 1 : 0;
        }
        // One addition rounds once.
        sums[j] = count == 2 ? terms[0] + terms[1] : round_once(std::span(terms).first(count));
    }
}

}  // namespace

void require_alike(const LinearModel& one, const LinearModel& other) {
    if (one.planes() != other.planes() || one.features() != other.features())
        throw InputError("weights of different shapes can't be mixed");
}

double rounded_sum(std::span<const double> terms) {
    std::vector<double> scratch(terms.begin(), terms.end());
    return round_once(std::span(scratch));
}

void ModelSum::add(LinearModel&& term) {
    for (LinearModel& layer : layers_) {
        require_alike(layer, term);
        if (layer.weights.index() != term.weights.index())
            throw InputError("the partitions must all be float32, or all float64");
        const bool weights_inexact = std::visit(
            [&]<class Numbers>(Numbers& sums) {
                return add_each_to(sums, std::get<Numbers>(term.weights));
            },
            layer.weights);
        const bool bias_inexact = add_each_to(layer.bias, term.bias);
        if (!weights_inexact && !bias_inexact) return;
    }
    layers_.push_back(std::move(term));
}

void ModelSum::add(ModelSum other) {
    for (LinearModel& layer : other.layers_) add(std::move(layer));
}

LinearModel ModelSum::rounded() const {
    if (layers_.empty()) return {};
    LinearModel sum = layers_.front();
    std::visit(
        [&]<class Numbers>(Numbers& sums) {
            round_layers(sums, layers_, [](const LinearModel& layer) -> const Numbers& {
                return std::get<Numbers>(layer.weights);
            });
        },
        sum.weights);
    round_layers(
        sum.bias, layers_, [](const LinearModel& layer) -> const auto& { return layer.bias; });
    return sum;
}

}  // namespace rosenblatt
