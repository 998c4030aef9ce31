#pragma once

// The oracle: the rule of docs/algorithm.md as a plain loop, sharing no arithmetic with the
// library.

#include "learn/row_order.hpp"
#include "model/learners.hpp"
#include "samples.hpp"

namespace rosenblatt::test {

template <class T>
class PlainRule {
public:
    PlainRule(const Problem<T>& problem, const Options& options)
        : data_(problem),
          options_(resolve(options)),
          planes_(plane_count(problem.classes), Plane(problem.columns)) {
        options_.class_weights.resize(problem.classes, 1);
        const bool one_problem = problem.classes == 2 || options_.multiclass == Multiclass::joint;
        for (std::size_t i = 0; i < problem.rows; ++i) {
            if (weight(i, one_problem) != 0) kept_.push_back(i);
        }
        for (Plane& p : planes_)
            std::fill(p.w.begin(), p.w.end(), options.init == Init::ones ? 1 : 0);
        if (one_problem) run(0, planes_.size());
        for (std::size_t k = 0; !one_problem && k < planes_.size(); ++k) run(k, 1);
    }

    std::vector<std::uint64_t> updates_per_epoch;
    std::vector<double> loss_per_epoch;

    [[nodiscard]] LinearModel model() const {
        std::vector<T> weights;
        std::vector<double> bias;
        for (const Plane& p : planes_) {
            const bool mean = options_.algorithm == Algorithm::averaged && !p.clean;
            for (std::size_t j = 0; j < p.w.size(); ++j) {
                weights.push_back(mean ? static_cast<T>(p.w[j] - p.u[j] / p.visits) : p.w[j]);
            }
            bias.push_back(mean ? p.b - p.u_b / p.visits : p.b);
        }
        return {weights, bias};
    }

private:
    struct Plane {
        explicit Plane(std::size_t size) : w(size), u(size), paid(size) {}
        std::vector<T> w;
        std::vector<double> u;
        std::vector<double> paid;
        double b = 0;
        double u_b = 0;
        double visits = 0;
        bool clean = false;
    };

    void run(std::size_t first, std::size_t count) {
        std::uint64_t left = options_.max_updates.value_or(UINT64_MAX);
        for (std::size_t epoch = 0; epoch < options_.epochs && left > 0 && !planes_[first].clean;
             ++epoch) {
            updates_per_epoch.resize(std::max(updates_per_epoch.size(), epoch + 1));
            loss_per_epoch.resize(updates_per_epoch.size());
            std::vector<std::size_t> order(kept_.size());
            RowOrder(order.size(), options_.order.value(), options_.seed, epoch).next(order);
            const std::uint64_t before = left;
            for (std::size_t n = 0;
                 n < order.size() && left > 0 && !(searches(options_) && left < before); ++n) {
                left -= visit(kept_[order[n]], first, count, loss_per_epoch[epoch]) ? 1U : 0U;
            }
            updates_per_epoch[epoch] += before - left;
            for (std::size_t k = first; k < first + count; ++k) {
                planes_[k].clean = before == left && !options_.penalty.applies();
            }
        }
    }

    bool visit(std::size_t i, std::size_t first, std::size_t count, double& loss) {
        const T* x = &data_.x[i * data_.columns];
        const auto label = static_cast<std::size_t>(data_.y[i]);
        const bool joint = count > 1;
        const double y = joint || label == (data_.classes == 2 ? 1 : first) ? 1 : -1;
        const std::size_t own = joint ? label : first;
        std::size_t rival = label == 0 ? 1 : 0;
        for (std::size_t k = 0; joint && k < count; ++k) {
            if (k != label && score(k, x) > score(rival, x)) rival = k;
        }
        const double value = joint ? score(own, x) - score(rival, x) : y * score(own, x);
        const double step = options_.rate * weight(i, y > 0 || data_.classes == 2) * y;
        const double m = options_.margin.value();
        const bool update =
            step != 0 && value <= (m == 0 ? 0 : m * options_.rate * (dot(x, x) + 1));

        if (options_.penalty.l2 > 0) decay(planes_[own]);
        if (update) add(planes_[own], step, x);
        if (update && joint) add(planes_[rival], -step, x);
        if (update) loss += std::max(0.0, -value);
        for (std::size_t k = first; k < first + count; ++k) ++planes_[k].visits;
        if (options_.penalty.l1 > 0) shrink(planes_[own]);
        return update;
    }

    double dot(const T* a, const T* b) const {
        double sum = 0;
        for (std::size_t j = 0; j < data_.columns; ++j) sum += double{a[j]} * double{b[j]};
        return sum;
    }

    double score(std::size_t k, const T* x) const {
        return dot(planes_[k].w.data(), x) + planes_[k].b;
    }

    [[nodiscard]] double weight(std::size_t i, bool with_class) const {
        return (data_.weights.empty() ? 1 : data_.weights[i]) *
               (with_class ? options_.class_weights[static_cast<std::size_t>(data_.y[i])] : 1);
    }

    void add(Plane& p, double step, const T* x) const {
        for (std::size_t j = 0; j < p.w.size(); ++j) {
            const T change = static_cast<T>(step) * x[j];
            p.w[j] += change;
            p.u[j] += p.visits * change;
        }
        if (!options_.learn_bias.value()) return;
        p.b += step;
        p.u_b += p.visits * step;
    }

    void decay(Plane& p) const {
        for (T& w : p.w)
            w = static_cast<T>(w * std::max(0.0, 1 - options_.rate * options_.penalty.l2));
    }

    void shrink(Plane& p) const {
        const double owed = options_.rate * options_.penalty.l1 * p.visits;
        for (std::size_t j = 0; j < p.w.size(); ++j) {
            const double old = p.w[j];
            if (old > 0) p.w[j] = static_cast<T>(std::max(0.0, old - (owed + p.paid[j])));
            if (old < 0) p.w[j] = static_cast<T>(std::min(0.0, old + (owed - p.paid[j])));
            p.paid[j] += p.w[j] - old;
        }
    }

    const Problem<T>& data_;
    Options options_;
    std::vector<Plane> planes_;
    std::vector<std::size_t> kept_;
};

/// The plain rule's predictions.
template <class T>
std::vector<Label> plain_labels(const LinearModel& model, const Problem<T>& problem) {
    std::vector<Label> labels;
    for (std::size_t i = 0; i < problem.rows; ++i) {
        std::vector<double> scores(model.planes() == 1 ? 1 : 0);
        for (std::size_t k = 0; k < model.planes(); ++k) {
            double sum = 0;
            for (std::size_t j = 0; j < problem.columns; ++j)
                sum += model.weight(k, j) * problem.x[i * problem.columns + j];
            scores.push_back(sum + model.bias[k]);
        }
        labels.push_back(
            static_cast<Label>(std::max_element(scores.begin(), scores.end()) - scores.begin()));
    }
    return labels;
}

}  // namespace rosenblatt::test
