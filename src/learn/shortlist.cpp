// Extend each row by a 1 and w by b, and let v be the weights at some earlier time: the anchor.
// Write the present weights as w = α·v + r. By the Cauchy-Schwarz inequality,
//
//     y·w·x  ≥  (α·μ − ‖r‖)·‖x‖,     where μ = y·v·x / ‖x‖ is the row's margin at the anchor.
//
// So a row can't cause an update while μ > ‖r‖/α. Late in a run, w grows along its own direction
// and only wobbles about it, so that holds for nearly all rows, epoch after epoch. With the rule's
// margin m, μ is taken less m·η·‖x‖ / (the least α allowed).

#include "learn/shortlist.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "learn/row_order.hpp"
#include "model/learners.hpp"
#include "model/scorer.hpp"
#include "support/parallel.hpp"

namespace rosenblatt {
namespace {

constexpr double least_multiple = 0.9;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Measuring all the margins costs about as much as a pass, so it must serve for several.
constexpr std::uint64_t passes_per_anchor = 8;

double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Lower bounds on μ / ‖v‖, for a stretch of the batch. NaN where nothing is known.
template <class Matrix, class T>
void measure_margins(const Matrix& matrix, const Planes<T>& planes, const Run& run, double length,
                     std::size_t first, std::span<float> margins) {
    const Batch& batch = run.batch;
    const double demand = 1.01 * run.options.margin.value() * run.options.rate / least_multiple;
    constexpr std::array<std::size_t, 1> only_plane = {0};
    Scorer<RowOf<Matrix>> scorer(planes, only_plane);
    const std::size_t ahead = fetch_distance(matrix);
    for (std::size_t i = 0; i < margins.size(); ++i) {
        const std::size_t row = batch.row_number(first + i);
        const auto x = row_at(matrix, row);
        scorer.load(x, row_at(matrix, std::min(row + ahead, matrix.rows - 1)));
        const double norm = std::sqrt(scorer.squared_norm_bounds().high + 1);
        const double score = scorer.bounds(0, 2.0 * batch.labels()[row] - 1).low;
        margins[i] = static_cast<float>(std::max((score / norm - demand * norm) / length, -1.0));
    }
}

}  // namespace

template <class T>
bool Shortlist<T>::prepare() {
    const Options& options = run_.options;
    const std::size_t size = run_.batch.size();
    const std::uint64_t updates = run_.latest_updates();
    if (weights_.layout().planes != 1 || options.penalty.applies() || searches(options) ||
        size < 256 || run_.epochs() < next_try_) {
        return false;
    }
    const bool has_time = run_.epoch_limit - run_.epochs() >= passes_per_anchor;
    // Each update costs a look at all the weights, however sparse its row.
    const bool is_calm = 16 * updates < size &&
                         updates * weights_.layout().features < value_count(run_.batch.rows());
    const bool is_long = !anchor_.empty() && 2 * positions_.size() > size;
    if (!is_calm || (is_long && passes_since_anchor_ < passes_per_anchor)) {
        if (!anchor_.empty()) next_try_ = 2 * run_.epochs();
        anchor_.clear();
        return false;
    }
    visits_since_anchor_ += positions_.size();
    const bool is_stale =
        anchor_.empty() || is_long || visits_since_anchor_ > passes_per_anchor * size;
    const bool is_new = is_stale && has_time && drop_anchor();
    if (anchor_.empty()) return false;
    ++passes_since_anchor_;
    if (follow_weights() || is_new || options.order != Order::cyclic) draw_up();
    return true;
}

template <class T>
void Shortlist<T>::renew() {
    if (follow_weights()) draw_up();
}

template <class T>
bool Shortlist<T>::drop_anchor() {
    radius_ = anchor_.empty() || radius_ == infinity ? 0 : 0.6 * radius_;
    anchor_ = current_plane();
    anchor_length_ = std::sqrt(dot(anchor_, anchor_));
    // Within these lengths no sum overflows, and what underflows is less than the rounding.
    if (!(anchor_length_ > 1e-100 && anchor_length_ < 1e100)) {
        anchor_.clear();
        return false;
    }
    passes_since_anchor_ = visits_since_anchor_ = 0;
    margins_.resize(run_.batch.size());
    const Rows& rows = run_.batch.rows();
    const unsigned threads =
        threads_for(value_count(rows) + 32 * margins_.size(), 1U << 20U, run_.options.threads);
    parallel_runs(margins_.size(), threads, [&](std::size_t first, std::size_t last) {
        visit_rows_of<T>(rows, [&](const auto& matrix) {
            measure_margins(matrix, weights_.planes, run_, anchor_length_, first,
                            std::span(margins_).subspan(first, last - first));
        });
    });
    return true;
}

template <class T>
bool Shortlist<T>::follow_weights() {
    const double multiple = std::clamp(
        dot(current_plane(), anchor_) / (anchor_length_ * anchor_length_), least_multiple, 1e6);
    on_ray_ = anchor_;
    for (double& weight : on_ray_) weight *= multiple;
    // This covers the plain score's rounding and that of the sums here.
    const double rounding =
        16 * static_cast<double>(anchor_.size() + 16) * std::numeric_limits<double>::epsilon();
    const double length = multiple * anchor_length_;
    const double needed = std::sqrt(squared_drift()) / length + 2 * rounding;
    const bool must_grow = radius_ != infinity && !(needed <= radius_);
    if (must_grow) radius_ = needed < 0.5 ? 1.15 * needed : infinity;
    const double reach = (radius_ - rounding) * length;
    squared_reach_ = reach * reach;
    return must_grow;
}

template <class T>
void Shortlist<T>::draw_up() {
    const Batch& batch = run_.batch;
    // The margins have been rounded to floats.
    const auto widest = static_cast<float>(radius_ * (1 + 1e-6));
    RowOrder order(batch.size(), run_.options.order.value(), run_.options.seed, weights_.passes);
    rows_.clear();
    positions_.clear();
    std::array<std::size_t, 1024> block{};
    std::array<std::size_t, block.size()> near{};
    for (std::size_t start = 0; order.remaining() != 0; start += block.size()) {
        const std::size_t count = order.next(block);
        std::size_t found = 0;
        for (std::size_t i = 0; i < count; ++i) {
            near[found] = i;
            found += margins_[block[i]] > widest ? 0U : 1U;
        }
        for (const std::size_t i : std::span(near).first(found)) {
            rows_.push_back(batch.row_number(block[i]));
            positions_.push_back(start + i);
        }
    }
    rows_.resize(rows_.size() + lookahead_padding);
}

template <class T>
double Shortlist<T>::squared_drift() const {
    const T* w = weights_.planes.weights.data();
    const std::size_t features = weights_.layout().features;
    const auto squared = [](double gap) { return gap * gap; };
    std::array<double, 8> sums = {squared(weights_.planes.each[0].bias - on_ray_.back())};
    std::size_t j = 0;
    for (; j + sums.size() <= features; j += sums.size()) {
        for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += squared(w[j + k] - on_ray_[j + k]);
    }
    double rest = 0;
    for (; j < features; ++j) rest += squared(w[j] - on_ray_[j]);
    return std::reduce(sums.begin(), sums.end(), rest);
}

template <class T>
std::vector<double> Shortlist<T>::current_plane() const {
    const auto w = weights_.planes.weights.view().first(weights_.layout().features);
    std::vector<double> plane(w.begin(), w.end());
    plane.push_back(weights_.planes.each[0].bias);
    return plane;
}

template class Shortlist<float>;
template class Shortlist<double>;

}  // namespace rosenblatt
