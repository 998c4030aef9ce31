// A plane's score is Σ coefficient·K(support vector, x) + bias. In the voted perceptron (Freund and
// Schapire, 1999) the terms are the updates in their order, so each partial sum is the score of one
// of the weight vectors that training went through, and all of them cost no more than the last.

#include "rosenblatt/kernel_model.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "model/checked_rows.hpp"
#include "model/kernel_tile.hpp"
#include "model/prediction.hpp"
#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

template <class T>
class TileScorer {
public:
    TileScorer(const KernelModel& model, const std::vector<T>& values,
               std::span<const double> total_votes)
        : model_(model),
          total_votes_(total_votes),
          tile_(model.kernel,
                {model.support.features, values.data(), model.support.indices.data(),
                 model.support.offsets.empty() ? nullptr : model.support.offsets.data(),
                 model.support.squared_norms.data(), model.support.center},
                model.planes),
          votes_(model.tally == Tally::none ? 0 : model.planes * capacity) {}

    static constexpr std::size_t capacity = KernelTile<T>::capacity;

    void predict(const Rows& rows, std::size_t first, std::span<Label> labels,
                 std::span<double> scores) {
        std::array<std::size_t, capacity> chosen{};
        const std::size_t count = std::min(capacity, labels.size() - first);
        std::iota(chosen.begin(), chosen.end(), first);
        tile_.load(rows, std::span(chosen).first(count));
        add_terms(count);

        std::vector<double> own(model_.planes);
        for (std::size_t lane = 0; lane < count; ++lane) {
            for (std::size_t k = 0; k < own.size(); ++k) {
                if (!std::isfinite(tile_.sum(k, lane))) throw NotFinite();
                own[k] = model_.tally == Tally::none
                             ? tile_.sum(k, lane)
                             : votes_[k * capacity + lane] / total_votes_[k];
            }
            labels[first + lane] = label_of(own);
            if (!scores.empty())
                std::copy(own.begin(), own.end(), &scores[(first + lane) * own.size()]);
        }
    }

private:
    void add_terms(std::size_t count) {
        if (model_.tally == Tally::none) return tile_.add(model_.terms);
        std::fill_n(votes_.data(), votes_.size(), 0);
        if (model_.tally == Tally::by_sign && model_.terms.size() < 2 * model_.support.size()) {
            return tile_.add(model_.terms, votes_.data());
        }
        tile_.evaluate(model_.support.size());
        if (model_.tally == Tally::by_sign) return tile_.add_evaluated(model_.terms, votes_.data());
        for (const Term& term : model_.terms) {
            tile_.add_evaluated({&term, 1});
            for (std::size_t lane = 0; term.votes != 0 && lane < count; ++lane) {
                std::size_t best = 0;
                for (std::size_t k = 1; k < model_.planes; ++k)
                    best = tile_.sum(k, lane) > tile_.sum(best, lane) ? k : best;
                votes_[best * capacity + lane] += term.votes;
            }
        }
    }

    const KernelModel& model_;
    std::span<const double> total_votes_;
    KernelTile<T> tile_;
    Buffer<double> votes_;
};

/// What each plane's votes are divided by.
std::vector<double> total_votes(const KernelModel& model) {
    std::vector<double> totals(model.planes);
    if (model.tally == Tally::none) return totals;
    for (const Term& term : model.terms) totals[term.plane] += term.votes;
    const double all = std::accumulate(totals.begin(), totals.end(), 0.0);
    for (double& total : totals)
        total = std::max(1.0, model.tally == Tally::by_class ? all : total);
    return totals;
}

template <class T>
void predict_in_tiles(const KernelModel& model, const std::vector<T>& values, const Rows& rows,
                      std::span<Label> labels, std::span<double> scores,
                      unsigned requested_threads) {
    const std::vector<double> totals = total_votes(model);
    const unsigned threads = threads_for(labels.size() * (values.size() + 32 * model.terms.size()),
                                         1U << 23U, requested_threads);
    std::vector<std::optional<TileScorer<T>>> scorers(threads);
    parallel_for(divide_up(labels.size(), TileScorer<T>::capacity), threads,
                 [&](std::size_t tile, unsigned worker) {
                     if (!scorers[worker]) scorers[worker].emplace(model, values, totals);
                     scorers[worker]->predict(rows, tile * TileScorer<T>::capacity, labels, scores);
                 });
}

}  // namespace

std::vector<double> KernelModel::coefficients() const {
    std::vector<double> totals(planes * support.size());
    for (const Term& term : terms)
        totals[term.plane * support.size() + term.vector] += term.coefficient;
    return totals;
}

std::vector<double> KernelModel::bias() const {
    std::vector<double> totals(planes);
    for (const Term& term : terms) totals[term.plane] += term.bias;
    return totals;
}

void predict(const KernelModel& model, const Rows& rows, std::span<Label> labels,
             std::span<double> scores, unsigned threads) {
    require_room(row_count(rows), model.planes, labels, scores);
    const CheckedRows checked(rows, model.support.features, threads);
    try {
        std::visit(
            [&](const auto& values) {
                predict_in_tiles(model, values, checked.view(), labels, scores, threads);
            },
            model.support.values);
    } catch (const NotFinite&) {
        explain_not_finite(checked.view());
    }
}

}  // namespace rosenblatt
