#include "learn/update_sums.hpp"

#include <algorithm>
#include <cmath>

#include "model/model.hpp"
#include "rosenblatt/error.hpp"
#include "simd/kernels.hpp"
#include "simd/lookahead.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t sums_per_thread = std::size_t{1} << 17U;

}  // namespace

void take_mean(LinearModel& last, std::size_t plane, const PlaneHistory& history) {
    // Once an epoch is clean w never changes again, so w itself is the limit of the mean.
    if (history.is_separated || history.visits == 0) return;
    const auto visits = static_cast<double>(history.visits);
    const std::span<const double> u = history.sums;
    const bool is_finite = std::visit(
        [&]<class T>(std::vector<T>& weights) {
            T* w = &weights[plane * u.size()];
            for (std::size_t j = 0; j < u.size(); ++j) w[j] = static_cast<T>(w[j] - u[j] / visits);
            return simd::element_kernels<T>().all_finite({w, u.size()});
        },
        last.weights);
    last.bias[plane] -= history.bias_sum / visits;
    if (!is_finite || !std::isfinite(last.bias[plane]))
        throw InputError("the numbers are so large that their mean overflowed; scale them down");
}

LinearModel model_from(const TrainingState& state, unsigned threads) {
    LinearModel model = copy_of(state.last.view());
    const std::span<const double> sums = state.weight_sums;
    if (sums.empty()) return model;
    const std::size_t features = model.features();
    parallel_for(model.planes(), threads_for(sums.size(), sums_per_thread, threads),
                 [&](std::size_t k, unsigned /*worker*/) {
                     take_mean(model, k,
                               {sums.subspan(k * features, features), state.bias_sums[k],
                                state.visits[k], state.separated[k] != 0});
                 });
    return model;
}

template <class T>
UpdateSums<T>::UpdateSums(std::size_t planes, std::size_t features, unsigned threads)
    : features_(features),
      stride_(WeightLayout{planes, features}.stride()),
      threads_(threads),
      values_(planes * stride_),
      planes_(planes) {}

template <class T>
void UpdateSums<T>::begin_pass(const Rows& rows) {
    constexpr std::size_t most_cached_bytes = std::size_t{2} << 20U;
    rows_ = rows;
    defers_ = !std::holds_alternative<Dense<T>>(rows) && planes_.size() > 1 &&
              values_.view().size_bytes() > most_cached_bytes;
}

template <class T>
void UpdateSums<T>::wait(std::size_t plane, Waiting update) {
    planes_[plane].waiting.push_back(update);
    // So the list stays smaller than the sums.
    if (planes_[plane].waiting.size() > features_ / 8) settle(plane);
}

template <class T>
void UpdateSums<T>::settle() {
    std::size_t updates = 0;
    for (const Plane& plane : planes_) updates += plane.waiting.size();
    if (updates == 0) return;
    const std::size_t row_size = 1 + value_count(rows_) / row_count(rows_);
    parallel_runs(planes_.size(), threads_for(updates * row_size, 1U << 16U, threads_),
                  [&](std::size_t first, std::size_t last) {
                      for (std::size_t k = first; k < last; ++k) settle(k);
                  });
}

template <class T>
void UpdateSums<T>::settle(std::size_t plane) {
    if (planes_[plane].waiting.empty()) return;
    add_waiting(plane, of(plane));
    planes_[plane].waiting.clear();
}

template <class T>
void UpdateSums<T>::add_waiting(std::size_t plane, double* sums) const {
    const std::vector<Waiting>& waiting = planes_[plane].waiting;
    visit_rows_of<T>(rows_, [&](const auto& matrix) {
        for (std::size_t n = 0; n < waiting.size(); ++n) {
            prefetch_row(row_at(matrix, waiting[std::min(n + 2, waiting.size() - 1)].row));
            const auto [row, age, step] = waiting[n];
            const auto x = row_at(matrix, row);
            for (std::size_t i = 0; i < x.size; ++i)
                sums[x.column(i)] += age * (step * x.values[i]);
        }
    });
}

template <class T>
void UpdateSums<T>::read_each(
    const std::function<void(std::size_t, std::span<const double>)>& read) const {
    const unsigned threads = threads_for(values_.size(), sums_per_thread, threads_);
    std::vector<std::vector<double>> scratch(threads);
    parallel_for(planes_.size(), threads, [&](std::size_t k, unsigned worker) {
        const auto settled = values_.view().subspan(k * stride_, features_);
        if (!planes_[k].is_zero && planes_[k].waiting.empty()) return read(k, settled);
        std::vector<double>& sums = scratch[worker];
        planes_[k].is_zero ? sums.assign(features_, 0)
                           : sums.assign(settled.begin(), settled.end());
        add_waiting(k, sums.data());
        read(k, sums);
    });
}

template <class T>
void UpdateSums<T>::clear() {
    for (Plane& plane : planes_) plane = {};
}

template <class T>
void UpdateSums<T>::write_zeros(std::size_t plane) {
    std::fill_n(&values_[plane * stride_], stride_, 0);
    planes_[plane].is_zero = false;
}

template class UpdateSums<float>;
template class UpdateSums<double>;

}  // namespace rosenblatt
