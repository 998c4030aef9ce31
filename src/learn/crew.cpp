#include "learn/crew.hpp"

#include <chrono>
#include <memory>
#include <numeric>
#include <thread>

#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t doubles_in_a_line = cache_line / sizeof(double);

using Clock = std::chrono::steady_clock;

/// News takes up to half a microsecond between cores. A slice must have more bytes than
/// a core reads in that time.
constexpr std::size_t shortest_slice = 16384;
/// The most bytes to score ahead of the leader. After a step they are scored again, from the cache.
constexpr std::size_t longest_lead = 1U << 17U;

}  // namespace

template <class T>
unsigned Crew<T>::size_for(const Dense<T>& matrix, std::size_t rows, std::size_t planes,
                           unsigned requested) {
    const std::size_t bytes = matrix.columns * sizeof(T);
    // Each part that is handed over must be small beside its slice.
    const std::size_t slices = bytes / std::max(shortest_slice, 256 * planes);
    return threads_for(std::min(slices, rows * bytes >> 22U), 1, requested);
}

template <class T>
Crew<T>::Crew(const Dense<T>& matrix, const Planes<T>& planes, std::vector<std::size_t> rows,
              unsigned threads)
    : matrix_(matrix),
      rows_(std::move(rows)),
      planes_(planes.layout.planes),
      slice_size_(matrix.columns / threads / cache_line * cache_line),
      part_size_(divide_up(planes_.size() + 2, doubles_in_a_line) * doubles_in_a_line),
      lead_(2 + longest_lead / (slice_size_ * sizeof(T))),
      members_(threads),
      log_(2 * rows_.size()) {
    std::iota(planes_.begin(), planes_.end(), 0);
    leader_.was_late.resize(threads, 1);
    leader_.dots.resize(planes_.size());
    for (std::size_t member = 0; member < threads; ++member) {
        const Slice& own = leader_.slices.emplace_back(
            slice(member, &planes.weights[member * slice_size_], planes.layout.stride()));
        if (member == 0) continue;
        const WeightLayout layout = {planes_.size(), own.size};
        members_[member] = {Buffer<T>(layout.size()),
                            resident_buffer<double>(rows_.size() * part_size_)};
        for (const std::size_t k : planes_) {
            std::copy_n(own.panels.weights + k * own.panels.stride, own.size,
                        &members_[member].weights[layout.start(k)]);
        }
    }
}

template <class T>
void Crew<T>::work(const std::function<void()>& lead) {
    parallel_for(members_.size(), static_cast<unsigned>(members_.size()),
                 [&](std::size_t member, unsigned /*worker*/) {
                     if (member != 0) return assist(member);
                     // The others stop when the leader is past the last row, however it gets there.
                     const auto dismiss = [&](void* /*crew*/) { position_ = rows_.size(); };
                     const std::unique_ptr<void, decltype(dismiss)> at_exit(this, dismiss);
                     lead();
                 });
}

template <class T>
void Crew<T>::assist(std::size_t member) {
    Member& self = members_[member];
    const std::size_t stride = self.weights.size() / planes_.size();
    const Slice own = slice(member, self.weights.data(), stride);
    const auto add = simd::element_kernels<T>().add;
    std::size_t steps = 0;
    for (std::size_t next = 0, leader = 0; (leader = position_) < rows_.size();) {
        if (steps < steps_) {
            const auto [position, step] = log_[steps++];
            add(part_of(own, position), static_cast<T>(step.size),
                &self.weights[step.plane * stride], nullptr, 0);
            next = position + 1;
            continue;
        }
        next = std::max(next, leader);
        if (next >= std::min(rows_.size(), leader + lead_)) {
            std::this_thread::yield();
            continue;
        }
        double* part = &self.parts[next * part_size_];
        part[1] = multiply(own, next++, part + 2);
        std::atomic_ref(part[0]).store(static_cast<double>(steps + 1), std::memory_order_release);
    }
}

template <class T>
double Crew<T>::score(std::size_t position, double* dots) {
    if (position >= position_.load(std::memory_order_relaxed) + lead_ / 2)
        position_.store(position, std::memory_order_release);
    // Parts that are ready arrive while this thread takes its own.
    for (std::size_t member = 1; member < members_.size(); ++member)
        __builtin_prefetch(&members_[member].parts[position * part_size_]);
    const auto start = Clock::now();
    double squared_norm = multiply(leader_.slices[0], position, dots);
    // It is worth waiting for about as long as a slice takes, but not for one that is behind.
    const auto now = Clock::now();
    const auto deadline = now + (now - start) + std::chrono::microseconds(1);
    for (std::size_t member = 1; member < members_.size(); ++member) {
        double* part = &members_[member].parts[position * part_size_];
        const auto is_ready = [&] {
            return std::atomic_ref(part[0]).load(std::memory_order_acquire) ==
                   static_cast<double>(leader_.steps + 1);
        };
        while (!is_ready() && leader_.was_late[member] == 0 && Clock::now() < deadline) {
        }
        const bool is_late = !is_ready();
        leader_.was_late[member] = is_late ? 1 : 0;
        squared_norm +=
            is_late ? multiply(leader_.slices[member], position, leader_.dots.data()) : part[1];
        for (const std::size_t k : planes_) dots[k] += is_late ? leader_.dots[k] : part[2 + k];
    }
    return squared_norm;
}

template <class T>
void Crew<T>::announce(std::size_t position, std::span<const Step> steps) {
    if (steps.empty()) return;
    for (const Step& step : steps) log_[leader_.steps++] = {position, step};
    steps_.store(leader_.steps, std::memory_order_release);
}

template <class T>
auto Crew<T>::slice(std::size_t member, const T* weights, std::size_t stride) const -> Slice {
    const std::size_t first = member * slice_size_;
    const std::size_t size = member + 1 == members_.size() ? matrix_.columns - first : slice_size_;
    const simd::Panels<T> panels = {weights, 1, stride, planes_};
    return {first, size, panels, simd::dot_kernel<DenseRow<T>>(panels, size)};
}

template <class T>
DenseRow<T> Crew<T>::part_of(const Slice& slice, std::size_t position) const {
    return {row_at(matrix_, rows_[std::min(position, rows_.size() - 1)]).values + slice.first,
            slice.size};
}

template <class T>
double Crew<T>::multiply(const Slice& slice, std::size_t position, double* dots) const {
    return slice.kernel.run(part_of(slice, position), part_of(slice, position + 1), slice.panels,
                            dots);
}

template class Crew<float>;
template class Crew<double>;

}  // namespace rosenblatt
