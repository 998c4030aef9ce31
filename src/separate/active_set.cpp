// The dual active-set method (Goldfarb and Idnani, 1983) for
//
//     minimise ‖w‖²   subject to   w·aᵢ ≥ 1,
//
// which is Wolfe's search for the point of the aᵢ's hull nearest the origin, seen from the other
// side. w meets the active constraints with equality. A violated one is split as a = Σ rᵢ·aᵢ + z,
// with z at right angles to them all, and w moves along z until it is met; on the way, any active
// constraint whose multiplier reaches 0 is dropped. If z = 0 and no rᵢ is positive, a − Σ rᵢ·aᵢ = 0
// shows that no w exists.
//
// Only the triangular factor is kept, so sparse rows stay sparse. Where that loses digits, the
// result is corrected from its residual (Björck's corrected seminormal equations, 1987).

#include "separate/active_set.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "rosenblatt/separability.hpp"

namespace rosenblatt {

template <class Real>
ActiveSet<Real>::ActiveSet(std::size_t dimensions, Effort& effort,
                           std::function<bool(const Combination&)> suspect)
    : effort_(effort), suspect_(std::move(suspect)), w_(dimensions) {}

template <class Real>
void ActiveSet<Real>::charge(std::size_t row_passes, std::size_t solves) const {
    const std::size_t per_value = active_.empty() || active_[0].indices.empty() ? 1 : 4;
    effort_.spend(Arithmetic<Real>::cost *
                  (row_passes * (per_value * active_values_ + w_.size()) +
                   solves * (active_.size() + 64) * active_.size() / 2 + 256));
}

template <class Real>
std::vector<Real> ActiveSet<Real>::products_with(const std::vector<Real>& v) const {
    std::vector<Real> products;
    products.reserve(active_.size());
    for (const auto& a : active_) products.push_back(math_.dot(a, v));
    return products;
}

/// `estimate` may hold what the first round would find.
template <class Real>
auto ActiveSet<Real>::project(const Constraint<Real>& a, std::vector<Real> estimate) const
    -> Projection {
    Projection part = {std::vector<Real>(active_.size())};
    std::vector<Real> rest(w_.size());
    math_.add_scaled(Real{1}, a, rest);
    const bool spans_all = active_.size() == w_.size();
    for (int round = 0; round < 4; ++round) {
        std::vector<Real> more = std::exchange(estimate, {});
        if (more.empty()) {
            charge(2, 2);
            more = products_with(rest);
            factor_.solve_transposed(more);
        }
        math_.add_scaled(1, more.data(), part.coordinates.data(), more.size());
        const Real before = round == 0 ? a.squared_norm : part.squared_rest;
        part.squared_rest = before - math_.dot(more.data(), more.data(), more.size());
        // The subtraction can be trusted while it cancels few digits.
        const Real trusted = round > 0 ? 0.5 : careful_ ? 1 : 1e-4;
        if (part.squared_rest > trusted * before || (spans_all && !careful_)) break;
        factor_.solve(more);
        for (std::size_t i = 0; i < more.size(); ++i) math_.add_scaled(-more[i], active_[i], rest);
        part.squared_rest = math_.dot(rest.data(), rest.data(), rest.size());
    }
    if (spans_all) part.squared_rest = 0;
    return part;
}

template <class Real>
Combination ActiveSet<Real>::combination_with(const Constraint<Real>& a,
                                              const std::vector<Real>& shares,
                                              bool vanishes) const {
    Combination found = {{}, {}, {}, vanishes};
    for (const Real share : shares) found.weights.push_back(-share);
    for (int round = 0; round < 4; ++round) {
        charge(10, 2);
        std::vector<Extended> sum(w_.size());
        math_.add_scaled(Extended{1}, a, sum);
        for (std::size_t i = 0; i < active_.size(); ++i)
            math_.add_scaled(found.weights[i], active_[i], sum);
        std::vector<Real> correction = products_with({sum.begin(), sum.end()});
        factor_.solve_transposed(correction);
        factor_.solve(correction);
        for (std::size_t i = 0; i < active_.size(); ++i) found.weights[i] -= correction[i];
    }
    found.weights.push_back(1);
    for (std::size_t i = 0; i <= active_.size(); ++i) {
        const Constraint<Real>& member = i < active_.size() ? active_[i] : a;
        found.rows.push_back(member.row);
        found.sizes.push_back(found.weights[i] * std::sqrt(member.squared_norm));
    }
    return found;
}

template <class Real>
bool ActiveSet<Real>::gains_from_lineup() const {
    return !careful_ && active_.size() >= 32 && active_[0].indices.empty();
}

/// Looking for the constraints costs about as much as a step, so each look should serve several.
template <class Real>
std::size_t ActiveSet<Real>::batch_size() const {
    return gains_from_lineup() ? Lineup::most : 1 + active_.size() / 32;
}

template <class Real>
std::optional<std::size_t> ActiveSet<Real>::add(std::vector<Constraint<Real>> constraints,
                                                double enough,
                                                std::vector<Constraint<Real>>& unused) {
    std::size_t added = 0;
    if constexpr (Arithmetic<Real>::is_fast) {
        if (gains_from_lineup() && constraints.size() >= 4) {
            charge(8, 8);
            lineup_.emplace(constraints, active_, factor_);
            for (std::optional<Lineup::Pick> pick; lineup_ && (pick = lineup_->take_best(enough));
                 ++added) {
                if (!add_one(std::exchange(constraints[pick->index], {}), pick->score,
                             std::move(pick->coordinates), unused))
                    return std::nullopt;
            }
            if (lineup_) rebuild_plane();
        }
    }
    for (Constraint<Real>& constraint : constraints) {
        if (constraint.values.empty()) continue;
        const Real score = math_.dot(constraint, w_);
        if (score >= enough) {
            unused.push_back(std::move(constraint));
            continue;
        }
        if (!add_one(std::move(constraint), score, {}, unused)) return std::nullopt;
        ++added;
    }
    return added;
}

template <class Real>
bool ActiveSet<Real>::add_one(Constraint<Real> constraint, Real score,
                              std::vector<Real> coordinates,
                              std::vector<Constraint<Real>>& dropped) {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    constexpr Real noise = Arithmetic<Real>::is_fast ? 1e-14 : 1e-17;
    const auto start_again_carefully = [&] {
        if (!become_careful()) return false;
        const Real refined = math_.dot(constraint, w_);
        return add_one(std::move(constraint), refined, {}, dropped);
    };
    if (!careful_ && longest_ * std::sqrt(constraint.squared_norm) > 3e6)
        return start_again_carefully();
    Projection part = project(constraint, std::move(coordinates));
    Real shortfall = 1 - score;
    Real multiplier = 0;
    for (bool is_first = true;; is_first = false) {
        charge(0, 3);
        std::vector<Real> shares = part.coordinates;
        factor_.solve(shares);
        Real total = std::sqrt(constraint.squared_norm);
        Real largest_positive = 0;
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const Real size = shares[i] * std::sqrt(active_[i].squared_norm);
            total += std::abs(size);
            largest_positive = std::max(largest_positive, size);
        }
        if (!std::isfinite(total)) return false;
        const Real rest = std::sqrt(part.squared_rest);
        if (!careful_ && is_first && active_.size() < w_.size() && rest < 1e-6 * total) {
            return start_again_carefully();
        }
        const bool dependent = rest <= noise * total;
        if (rest <= witness_tolerance * total && largest_positive <= 1e-8 * total &&
            suspect_(combination_with(constraint, shares, dependent))) {
            return false;
        }

        std::size_t blocking = shares.size();
        Real step = dependent ? infinity : shortfall / part.squared_rest;
        for (std::size_t i = 0; i < shares.size(); ++i) {
            if (shares[i] * std::sqrt(active_[i].squared_norm) <= noise * total ||
                multipliers_[i] >= step * shares[i])
                continue;
            step = multipliers_[i] / shares[i];
            blocking = i;
        }
        if (!std::isfinite(step)) return false;
        for (std::size_t i = 0; i < shares.size(); ++i)
            multipliers_[i] = std::max<Real>(0, multipliers_[i] - step * shares[i]);
        multiplier += step;
        if (blocking == shares.size()) return accept(std::move(constraint), part, multiplier);

        if (!dependent) shortfall -= step * part.squared_rest;
        const Real fallen = drop(blocking, part.coordinates, dropped);
        part.squared_rest += fallen * fallen;
        // Taking the rest as exactly 0 would let the errors of the factor feed on themselves.
        if (dependent) part = project(constraint);
    }
}

/// Returns the entry that falls off the end of `coordinates`.
template <class Real>
Real ActiveSet<Real>::drop(std::size_t place, std::vector<Real>& coordinates,
                           std::vector<Constraint<Real>>& dropped) {
    const Real fallen = factor_.remove(place, coordinates, [&](std::size_t i, Real c, Real s) {
        if (lineup_) lineup_->rotate(i, static_cast<double>(c), static_cast<double>(s));
    });
    if (lineup_) lineup_->drop_last();
    active_values_ -= active_[place].values.size();
    dropped.push_back(std::move(active_[place]));
    active_.erase(active_.begin() + static_cast<std::ptrdiff_t>(place));
    multipliers_.erase(multipliers_.begin() + static_cast<std::ptrdiff_t>(place));
    return fallen;
}

template <class Real>
void ActiveSet<Real>::rebuild_plane() {
    lineup_.reset();
    std::fill(w_.begin(), w_.end(), 0);
    for (std::size_t i = 0; i < active_.size(); ++i)
        math_.add_scaled(multipliers_[i], active_[i], w_);
}

/// The corrections can live for a while with the factor as it is, and often the end is near. So a
/// large one is built again only once they have cost about as much as that does.
template <class Real>
bool ActiveSet<Real>::become_careful() {
    if (lineup_) rebuild_plane();
    careful_ = true;
    if (active_.size() < 128) return rebuild_factor();
    steps_until_rebuild_ = active_.size() / 2;
    refine();
    return true;
}

/// This time to full accuracy.
template <class Real>
bool ActiveSet<Real>::rebuild_factor() {
    steps_until_rebuild_ = 0;
    factor_ = {};
    bool independent = true;
    for (Constraint<Real>& a : std::exchange(active_, {})) {
        const Projection part = project(a);
        independent &= part.squared_rest > 0;
        factor_.append(part.coordinates, std::sqrt(part.squared_rest));
        active_.push_back(std::move(a));
    }
    if (independent) refine();
    return independent;
}

template <class Real>
bool ActiveSet<Real>::accept(Constraint<Real> a, const Projection& part, Real multiplier) {
    if (active_.size() == most_active) throw OutOfWork();
    factor_.append(part.coordinates, std::sqrt(part.squared_rest));
    active_values_ += a.values.size();
    active_.push_back(std::move(a));
    multipliers_.push_back(multiplier);
    if constexpr (Arithmetic<Real>::is_fast) {
        if (lineup_) lineup_->append(part.coordinates, std::sqrt(part.squared_rest));
    }
    if (!lineup_) rebuild_plane();
    if (careful_) refine(1);
    if (steps_until_rebuild_ != 0 && (--steps_until_rebuild_ == 0 || stalls_ != 0) &&
        !rebuild_factor())
        return false;

    // In exact arithmetic every step makes w longer, which is why the method ends.
    const Real now =
        lineup_ ? std::sqrt(std::reduce(multipliers_.begin(), multipliers_.end())) : length();
    if (!(now > longest_)) return ++stalls_ < 20 && std::isfinite(now);
    longest_ = now;
    stalls_ = 0;
    return true;
}

template <class Real>
void ActiveSet<Real>::refine(int rounds) {
    for (int round = 0; round < rounds; ++round) {
        charge(2, 2);
        std::vector<Real> correction = products_with(w_);
        for (Real& product : correction) product = 1 - product;
        factor_.solve_transposed(correction);
        factor_.solve(correction);
        for (std::size_t i = 0; i < active_.size(); ++i) {
            math_.add_scaled(correction[i], active_[i], w_);
            multipliers_[i] = std::max<Real>(0, multipliers_[i] + correction[i]);
        }
    }
}

template <class Real>
Extended ActiveSet<Real>::margin_at_most() const {
    std::vector<Extended> sum(w_.size());
    Extended total = 0;
    Extended magnitude = 0;
    for (std::size_t i = 0; i < active_.size(); ++i) {
        math_.add_scaled(Extended{multipliers_[i]}, active_[i], sum);
        total += multipliers_[i];
        magnitude += multipliers_[i] * std::sqrt(Extended{active_[i].squared_norm});
    }
    const Extended length =
        std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), Extended{0}));
    const Extended rounding =
        static_cast<Extended>(active_.size() + 2) * std::numeric_limits<Extended>::epsilon();
    return (length + rounding * magnitude) / total;
}

template class ActiveSet<double>;
template class ActiveSet<Extended>;

}  // namespace rosenblatt
