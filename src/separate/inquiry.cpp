// Either a plane has the two classes on its two sides, or their convex hulls share a point, which
// features + 2 rows suffice to show (Kirchberger, 1903). The search for the one finds the other.
//
// It runs first in double. If what it proposes fails the checks, it runs again in extended
// precision, and then zoomed in on the rows where it got stuck.

#include "separate/inquiry.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "separate/certificates.hpp"
#include "separate/search.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

class Inquiry {
public:
    Inquiry(const Sides& sides, Effort& effort) : sides_(sides), effort_(effort) {}

    Verdict decide() {
        constexpr int most_attempts = 5;
        std::string ran_out = "the precision";
        try {
            Frame frame = Frame::balanced(sides_);
            attempt<double>(frame);
            for (int attempts = 0; !is_settled() && attempts < most_attempts; ++attempts) {
                if (attempts > 0 && !focus_.empty()) frame.zoom(sides_, focus_);
                attempt<Extended>(frame);
            }
        } catch (const OutOfWork&) {
            ran_out = "the budget of work";
        }
        if (plane_) return {.separable = true};
        if (!witness_.empty()) return {.separable = false, .witness = std::move(witness_)};
        const std::string known =
            fewest_errors_ == SIZE_MAX ? ""
            : fewest_errors_ == 0
                ? "; a plane seems to separate the rows, but by too little to outlast rounding"
                : fmt::format("; the best plane found misclassifies {} of {}",
                              grouped(fewest_errors_), counted(sides_.rows().size(), "row"));
        return {.reason = ran_out + " ran out" + known};
    }

    /// Must follow a verdict of separable.
    Margin widen_margin() {
        const double radius = radius_of(sides_);
        upper_ = radius;
        try {
            const Frame frame = Frame::unchanged(sides_);
            maximise<double>(frame);
            if (upper_ > lower_ * (1 + 1e-7)) maximise<Extended>(frame);
        } catch (const OutOfWork&) {
            // The bracket so far still holds.
        }
        const double upper = std::max(
            lower_, static_cast<double>(upper_ * (1 + 4 * std::numeric_limits<double>::epsilon())));
        return {lower_, upper, radius, (radius / lower_) * (radius / lower_)};
    }

    [[nodiscard]] const Plane& plane() const { return plane_.value(); }

private:
    /// A witness that is only within the tolerance leaves room for a plane, and a plane wins.
    [[nodiscard]] bool is_settled() const { return plane_ || witness_is_exact_; }

    template <class Real>
    void attempt(const Frame& frame) {
        focus_.clear();
        Search<Real> search(sides_, frame, effort_,
                            [&](const Combination& found) { return examine(found); });
        if (std::is_same_v<Real, double>)
            search.on_long_plane = [&] { return find_common_witness(frame); };
        const auto keep_findings = [&] {
            fewest_errors_ = std::min(fewest_errors_, search.fewest_errors);
            seeds_ = search.active_rows();
        };
        try {
            // Any plane will do, unless it is so near a row that it fails the check.
            for (const double enough : {0.05, 0.95}) {
                if (!search.run(enough, seeds_) || offer(frame.plane(search.solver.plane()))) break;
                seeds_.clear();
            }
        } catch (const OutOfWork&) {
            keep_findings();
            throw;
        }
        keep_findings();
        if (!focus_.empty() || is_settled()) return;
        const auto& multipliers = search.solver.multipliers();
        const Real total = std::accumulate(multipliers.begin(), multipliers.end(), Real{0});
        for (std::size_t i = 0; i < seeds_.size() && std::isnormal(total); ++i) {
            focus_.push_back({seeds_[i], static_cast<double>(multipliers[i] / total), false});
        }
    }

    /// A witness among some of the rows is a witness for all, and may be far easier to find.
    bool find_common_witness(const Frame& whole) {
        std::size_t tried = sides_.rows().size();
        for (const std::size_t fewest : {96U, 24U, 12U, 6U}) {
            effort_.spend(4 * sides_.pass_work());
            const Sides common = sides_.without_rarities(fewest);
            const std::size_t rows = common.rows().size();
            if (rows == sides_.rows().size()) break;
            // The boldest cut often leaves no witness, so it is tried only where it saves much.
            if (fewest == 96 && 5 * rows > 4 * sides_.rows().size()) continue;
            if (rows == 0 || rows == std::exchange(tried, rows)) continue;
            const Frame frame = Frame::balanced(common);
            // With nearly the same rows and columns, it would only be the same search again.
            if (10 * rows > 9 * sides_.rows().size() &&
                5 * frame.dimensions() > 4 * whole.dimensions())
                break;
            Search<double>(common, frame, effort_, [&](const Combination& found) {
                return examine(found);
            }).run(0.05, {});
            if (is_settled()) return true;
        }
        return false;
    }

    /// Rounding gives tiny weights to rows that have no part in a witness, so ever more are left
    /// out.
    bool examine(const Combination& found) {
        std::size_t tried = 0;
        for (const Extended least_share : {1e-9L, 1e-12L, 1e-15L, 1e-18L, 0.0L}) {
            std::vector<WitnessRow> rows = witness_from(sides_, found, least_share);
            if (rows.size() == std::exchange(tried, rows.size())) continue;
            effort_.spend(32 * rows.size() * sides_.columns());
            if (is_witness(sides_, rows)) {
                witness_ = std::move(rows);
                witness_is_exact_ = found.vanishes;
                return found.vanishes;
            }
            if (least_share > 1e-10L) focus_ = std::move(rows);
        }
        return false;
    }

    bool offer(Plane plane) {
        const std::optional<double> margin = proven_margin(sides_, plane);
        if (margin && (!plane_ || *margin > lower_)) {
            plane_ = std::move(plane);
            lower_ = *margin;
        }
        return margin.has_value();
    }

    template <class Real>
    void maximise(const Frame& frame) {
        Search<Real> search(sides_, frame, effort_,
                            [](const Combination& /*found*/) { return false; });
        const auto keep_findings = [&] {
            upper_ = std::min(upper_, search.solver.margin_at_most());
            offer(frame.plane(search.solver.plane()));
            seeds_ = search.active_rows();
        };
        try {
            search.run(1 - 1e-8, seeds_);
        } catch (const OutOfWork&) {
            keep_findings();
            throw;
        }
        keep_findings();
    }

    const Sides& sides_;
    Effort& effort_;
    std::vector<std::size_t> seeds_;
    std::vector<WitnessRow> focus_;
    std::size_t fewest_errors_ = SIZE_MAX;

    std::vector<WitnessRow> witness_;
    bool witness_is_exact_ = false;
    std::optional<Plane> plane_;
    double lower_ = 0;
    Extended upper_ = 0;
};

}  // namespace

Verdict inquire(const Sides& sides, bool with_margin, Effort& effort) {
    Inquiry inquiry(sides, effort);
    Verdict verdict = inquiry.decide();
    if (verdict.separable != true) return verdict;
    if (with_margin) verdict.margin = inquiry.widen_margin();
    verdict.weights = inquiry.plane().weights;
    verdict.bias = inquiry.plane().bias;
    return verdict;
}

}  // namespace rosenblatt
