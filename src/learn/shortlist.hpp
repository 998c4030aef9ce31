#pragma once

#include <span>
#include <vector>

#include "learn/run.hpp"
#include "learn/weights.hpp"

namespace rosenblatt {

/// Late in a long run on two classes: the few rows that are near enough to the plane to cause an
/// update. The rest are proven safe, and need no visit.
template <class T>
class Shortlist {
public:
    Shortlist(const Weights<T>& weights, const Run& run) : weights_(weights), run_(run) {}

    /// Before each pass: decides from the run so far whether a list pays, and if so draws it up.
    bool prepare();

    /// The rows to visit, in order, followed by `lookahead_padding` more.
    [[nodiscard]] const std::size_t* rows() const { return rows_.data(); }
    /// How many visits of a whole pass come before each of them.
    [[nodiscard]] std::span<const std::size_t> positions() const { return positions_; }

    /// To be asked after each update.
    [[nodiscard]] bool still_holds() const { return squared_drift() <= squared_reach_; }
    /// Makes it hold again, for the rest of the pass.
    void renew();

private:
    bool drop_anchor();
    /// Returns whether the list must grow.
    bool follow_weights();
    void draw_up();
    [[nodiscard]] double squared_drift() const;
    [[nodiscard]] std::vector<double> current_plane() const;

    const Weights<T>& weights_;
    const Run& run_;

    /// (w, b) when the margins were measured, or empty while no list is in use.
    std::vector<double> anchor_;
    double anchor_length_ = 0;
    /// The multiple of the anchor that was nearest to (w, b) when last looked at.
    std::vector<double> on_ray_;
    /// Of each row of the batch, as a share of the anchor's length.
    std::vector<float> margins_;
    /// Rows with a wider margin are left out.
    double radius_ = 0;
    double squared_reach_ = 0;
    std::vector<std::size_t> rows_;
    std::vector<std::size_t> positions_;

    std::uint64_t next_try_ = 3;
    std::uint64_t passes_since_anchor_ = 0;
    std::size_t visits_since_anchor_ = 0;
};

}  // namespace rosenblatt
