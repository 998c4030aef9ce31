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

template <class Real>
auto ActiveSet<Real>::project(const Constraint<Real>& a) const -> Projection {
    Projection part = {std::vector<Real>(active_.size())};
    std::vector<Real> rest(w_.size());
    math_.add_scaled(Real{1}, a, rest);
    const bool spans_all = active_.size() == w_.size();
    for (int round = 0; round < 4; ++round) {
        charge(2, 2);
        std::vector<Real> more = products_with(rest);
        factor_.solve_transposed(more);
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
bool ActiveSet<Real>::add(Constraint<Real> constraint, std::vector<Constraint<Real>>& dropped) {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    constexpr Real noise = Arithmetic<Real>::is_fast ? 1e-14 : 1e-17;
    if (!careful_ && length() * std::sqrt(constraint.squared_norm) > 3e6 && !become_careful())
        return false;
    Projection part = project(constraint);
    Real shortfall = 1 - math_.dot(constraint, w_);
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
            return become_careful() && add(std::move(constraint), dropped);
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
        const Real fallen = factor_.remove(blocking, part.coordinates);
        part.squared_rest += fallen * fallen;
        const auto place = static_cast<std::ptrdiff_t>(blocking);
        active_values_ -= active_[blocking].values.size();
        dropped.push_back(std::move(active_[blocking]));
        active_.erase(active_.begin() + place);
        multipliers_.erase(multipliers_.begin() + place);
        // Taking the rest as exactly 0 would let the errors of the factor feed on themselves.
        if (dependent) part = project(constraint);
    }
}

/// Builds the factor again, this time to full accuracy.
template <class Real>
bool ActiveSet<Real>::become_careful() {
    careful_ = true;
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
    std::fill(w_.begin(), w_.end(), 0);
    for (std::size_t i = 0; i < active_.size(); ++i)
        math_.add_scaled(multipliers_[i], active_[i], w_);
    if (careful_) refine(1);

    // In exact arithmetic every step makes w longer, which is why the method ends.
    const Real now = length();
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
