// After updates with steps sᵢ on rows xᵢ, w = Σ sᵢ·xᵢ. If update i came after tᵢ of T visits, the
// mean of w over the visits is Σ sᵢ·(1 − tᵢ/T)·xᵢ, and the weights that it made survived tᵢ₊₁ − tᵢ
// visits (Freund and Schapire, 1999).

#include "learn/expansion.hpp"

#include <algorithm>

#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

/// Leaves one term for each support vector and plane.
std::vector<Term> merged(std::vector<Term> terms) {
    const auto key = [](const Term& term) { return std::pair(term.vector, term.plane); };
    std::stable_sort(terms.begin(), terms.end(),
                     [&](const Term& a, const Term& b) { return key(a) < key(b); });
    std::vector<Term> sums;
    for (const Term& term : terms) {
        if (sums.empty() || key(sums.back()) != key(term))
            sums.push_back({term.vector, term.plane});
        sums.back().coefficient += term.coefficient;
        sums.back().bias += term.bias;
    }
    return sums;
}

}  // namespace

template <class T>
Expansion<T>::Expansion(const Batch& batch, std::size_t planes, bool learns_bias,
                        std::vector<double> center)
    : batch_(batch),
      planes_(planes),
      learns_bias_(learns_bias),
      sparse_(!std::holds_alternative<Dense<T>>(batch.rows())),
      support_{.features = column_count(batch.rows()), .center = std::move(center)},
      offsets_(batch.size() + planes + 1),
      squared_norms_(batch.size() + planes),
      vector_of_row_(row_count(batch.rows())) {
    if (batch.size() + planes > UINT32_MAX)
        throw InputError("this learner takes at most 4 billion rows");
    const std::size_t room = planes * support_.features + value_count(batch.rows());
    support_.rows.reserve(batch.size() + planes);
    values_ = with_room_for<T>(room);
    if (sparse_) indices_ = Buffer<std::uint32_t>(room);
}

template <class T>
template <class Row>
std::uint32_t Expansion<T>::append(const Row& x, std::int64_t row, double squared_norm) {
    const std::size_t vector = support_.size();
    std::size_t end = offsets_[vector];
    values_.resize(end + x.size);
    in_column_order(x, [&](std::size_t column, double value) {
        if (sparse_ && value == 0) return;
        if (sparse_) indices_[end] = static_cast<std::uint32_t>(column);
        values_[end++] =
            static_cast<T>(support_.center.empty() ? value : value - support_.center[column]);
    });
    offsets_[vector + 1] = end;
    squared_norms_[vector] = squared_norm;
    support_.rows.push_back(row);
    return static_cast<std::uint32_t>(vector);
}

template <class T>
void Expansion<T>::start_from(const LinearModel& planes) {
    for (std::uint32_t k = 0; k < planes_; ++k) {
        const auto append_plane = [&]<class Weight>(const std::vector<Weight>& weights) {
            return append(DenseRow<Weight>{&weights[k * support_.features], support_.features}, -1,
                          0);
        };
        terms_.push_back({std::visit(append_plane, planes.weights), k, 1, planes.bias[k]});
    }
}

template <class T>
Term Expansion<T>::add(const Update& update, double squared_norm) {
    std::uint32_t& known = vector_of_row_[update.row];
    if (known == 0) {
        const auto append_row = [&](const auto& matrix) {
            return append(row_at(matrix, update.row), static_cast<std::int64_t>(update.row),
                          squared_norm);
        };
        known = 1 + std::visit(append_row, batch_.rows());
    }
    return terms_.emplace_back(Term{known - 1, static_cast<std::uint32_t>(update.plane),
                                    update.step, learns_bias_ ? update.step : 0,
                                    static_cast<double>(update.visit)});
}

template <class T>
SupportView<T> Expansion<T>::view() const {
    return {support_.features,     values_.data(),
            indices_.data(),       sparse_ ? offsets_.data() : nullptr,
            squared_norms_.data(), support_.center,
            support_.rows.data()};
}

template <class T>
void Expansion<T>::assign_votes(bool joint, std::span<const std::uint64_t> visits,
                                std::span<const std::uint8_t> separated) {
    std::vector<double> ends(visits.begin(), visits.end());
    std::vector<bool> is_last(planes_, true);
    for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
        const std::size_t problem = joint ? 0 : term->plane;
        const double survived = ends[problem] - term->votes;
        ends[problem] = term->votes;
        // Weights that never change again outvote all the others in the end.
        const bool settled = separated[problem] != 0 || visits[problem] == 0;
        term->votes = settled ? (is_last[problem] ? 1 : 0) : survived;
        is_last[problem] = false;
    }
}

template <class T>
KernelModel Expansion<T>::finish(const Kernel& kernel, Vote vote, bool joint,
                                 std::span<const std::uint64_t> visits,
                                 std::span<const std::uint8_t> separated) && {
    KernelModel model = {kernel, planes_};
    if (vote == Vote::voted && std::count(separated.begin(), separated.end(), 0) != 0) {
        model.tally = joint && planes_ > 1 ? Tally::by_class : Tally::by_sign;
        assign_votes(joint, visits, separated);
        model.terms = std::move(terms_);
    } else {
        for (Term& term : terms_) {
            if (vote != Vote::averaged || separated[term.plane] != 0) continue;
            const double share = 1 - term.votes / static_cast<double>(visits[term.plane]);
            term.coefficient *= share;
            term.bias *= share;
        }
        model.terms = merged(std::move(terms_));
    }
    const std::size_t count = support_.size();
    const std::size_t entries = offsets_[count];
    values_.resize(entries);
    support_.values =
        2 * entries < values_.capacity() ? large_copy<T>(values_) : std::move(values_);
    support_.squared_norms.assign(squared_norms_.data(), squared_norms_.data() + count);
    if (sparse_) {
        support_.indices.assign(indices_.data(), indices_.data() + entries);
        support_.offsets.assign(offsets_.data(), offsets_.data() + count + 1);
    }
    model.support = std::move(support_);
    return model;
}

template class Expansion<float>;
template class Expansion<double>;

}  // namespace rosenblatt
