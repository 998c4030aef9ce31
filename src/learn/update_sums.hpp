#pragma once

// The mean of the weights after each of T visits is w − u/T, where u sums each update times the
// visits before it (Daumé, A Course in Machine Learning, "Averaged perceptron").
//
// The rule never reads u. So where adding a sparse row to it would miss the cache at each entry,
// the updates wait, and are added later, a plane at a time and in the same order.

#include <functional>
#include <span>
#include <vector>

#include "model/weight_layout.hpp"
#include "rosenblatt/linear_model.hpp"

namespace rosenblatt {

struct PlaneHistory {
    std::span<const double> sums;
    double bias_sum;
    std::uint64_t visits;
    bool is_separated;
};

/// Turns one of the planes into its mean. Throws InputError if that overflows.
void take_mean(LinearModel& last, std::size_t plane, const PlaneHistory& history);

/// The state's last weights or, if it has sums, their mean.
LinearModel model_from(const TrainingState& state, unsigned threads);

/// u for each plane. Different threads may work on different planes.
template <class T>
class UpdateSums {
public:
    /// u += age·(step·x), for that row.
    struct Waiting {
        std::size_t row;
        double age;
        T step;
    };

    UpdateSums(std::size_t planes, std::size_t features, unsigned threads);

    /// Before a pass over the rows. If updates wait, those must last until `settle`.
    void begin_pass(const Rows& rows);
    /// Whether updates go to `wait`, or are to be added to `of` at once.
    [[nodiscard]] bool defers() const { return defers_; }
    void wait(std::size_t plane, Waiting update);
    void settle();

    /// Padded like a panel of width 1.
    [[nodiscard]] double* of(std::size_t plane) {
        if (planes_[plane].is_zero) [[unlikely]]
            write_zeros(plane);
        return &values_[plane * stride_];
    }

    /// Calls read(plane, u) for each plane, on as many threads as gain. u includes what waits.
    void read_each(const std::function<void(std::size_t, std::span<const double>)>& read) const;

    void clear();

private:
    struct alignas(4 * cache_line) Plane {
        std::vector<Waiting> waiting;
        /// Then its memory hasn't been touched, or holds leftovers.
        bool is_zero = true;
    };

    void write_zeros(std::size_t plane);
    void settle(std::size_t plane);
    void add_waiting(std::size_t plane, double* sums) const;

    std::size_t features_;
    std::size_t stride_;
    unsigned threads_;
    Buffer<double> values_;
    std::vector<Plane> planes_;
    Rows rows_;
    bool defers_ = false;
};

}  // namespace rosenblatt
