#pragma once

#include <span>

#include "learn/batch.hpp"
#include "model/kernel_tile.hpp"
#include "rosenblatt/linear_model.hpp"
#include "rosenblatt/progress.hpp"

namespace rosenblatt {

/// A model as the history of its updates: which rows they added, when, and with what step.
/// Nothing in it moves as it grows, so other threads may read what is already there.
template <class T>
class Expansion {
public:
    /// Room is set aside for every row, and taken up only as it is used.
    Expansion(const Batch& batch, std::size_t planes, bool learns_bias,
              std::vector<double> center = {});

    /// Starts the planes from these weights, and not from zero.
    void start_from(const LinearModel& planes);

    /// Records an update, and returns it as a term.
    Term add(const Update& update, double squared_norm = 0);

    [[nodiscard]] SupportView<T> view() const;

    /// `visits` and `separated` have an entry for each plane. One that is separated keeps its last
    /// weights.
    KernelModel finish(const Kernel& kernel, Vote vote, bool joint,
                       std::span<const std::uint64_t> visits,
                       std::span<const std::uint8_t> separated) &&;

private:
    template <class Row>
    std::uint32_t append(const Row& x, std::int64_t row, double squared_norm);
    void assign_votes(bool joint, std::span<const std::uint64_t> visits,
                      std::span<const std::uint8_t> separated);

    const Batch& batch_;
    std::size_t planes_;
    bool learns_bias_;
    bool sparse_;
    SupportVectors support_;
    /// It never outgrows the room reserved.
    std::vector<T> values_;
    Buffer<std::uint32_t> indices_;
    Buffer<std::uint64_t> offsets_;
    Buffer<double> squared_norms_;
    /// For each row, one more than its place among the support vectors, or 0.
    Buffer<std::uint32_t> vector_of_row_;
    /// Until the end, a term's votes hold the visits before it.
    std::vector<Term> terms_;
};

}  // namespace rosenblatt
