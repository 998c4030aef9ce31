#pragma once

// One sequence of updates can't be shared out by rows, but a long row's score is a sum over slices
// of its columns. Each other thread keeps its own copy of one slice of the weights, repeats the
// leader's steps on it, and runs ahead leaving its part of each score. The leader uses a part only
// if it was taken after the latest step, and works out any that is late by itself. So it never
// depends on a thread that has lost its core, and the model never depends on the threads.

#include <atomic>
#include <functional>
#include <span>
#include <vector>

#include "learn/rule.hpp"
#include "model/planes.hpp"

namespace rosenblatt {

template <class T>
class Crew {
public:
    /// How many threads gain on a pass over so many of these rows. 1 means that no crew does.
    static unsigned size_for(const Dense<T>& matrix, std::size_t rows, std::size_t planes,
                             unsigned requested);

    /// For a pass over the listed rows. The planes must have a width of 1.
    Crew(const Dense<T>& matrix, const Planes<T>& planes, std::vector<std::size_t> rows,
         unsigned threads);

    [[nodiscard]] std::span<const std::size_t> rows() const { return rows_; }

    /// Calls `lead` on this thread, while the others assist.
    void work(const std::function<void()>& lead);

    /// Sets `dots` to about w·x of each plane, for the next place in the list. Returns about ‖x‖².
    double score(std::size_t position, double* dots);
    /// Must be told of the steps that the row causes.
    void announce(std::size_t position, std::span<const Step> steps);

private:
    struct Slice {
        std::size_t first;
        std::size_t size;
        simd::Panels<T> panels;
        simd::DotKernel<DenseRow<T>> kernel;
    };

    struct Member {
        Buffer<T> weights;
        /// For each row, on cache lines of its own: a version, ‖x‖² and the dots. The version is
        /// one more than the steps that they reflect, or 0 before they are written.
        Buffer<double> parts;
    };

    struct Logged {
        std::size_t position;
        Step step;
    };

    void assist(std::size_t member);
    [[nodiscard]] Slice slice(std::size_t member, const T* weights, std::size_t stride) const;
    [[nodiscard]] DenseRow<T> part_of(const Slice& slice, std::size_t position) const;
    double multiply(const Slice& slice, std::size_t position, double* dots) const;

    Dense<T> matrix_;
    std::vector<std::size_t> rows_;
    std::vector<std::size_t> planes_;
    std::size_t slice_size_;
    std::size_t part_size_;
    /// The most rows to score ahead of the leader.
    std::size_t lead_;
    /// Member 0 is the leader, and has nothing of its own.
    std::vector<Member> members_;
    std::vector<Logged> log_;

    /// Only the leader writes these. The position lags, since each change costs the others a miss.
    alignas(2 * cache_line) std::atomic<std::size_t> position_ = 0;
    alignas(2 * cache_line) std::atomic<std::size_t> steps_ = 0;

    /// Only the leader uses these.
    struct alignas(2 * cache_line) {
        std::vector<Slice> slices;
        std::vector<std::uint8_t> was_late;
        std::vector<double> dots;
        std::size_t steps = 0;
    } leader_;
};

}  // namespace rosenblatt
