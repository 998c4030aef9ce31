// A label is clear when its score leads the next by more than twice the bound on a score's error
// (see scorer.hpp). Any other row gets the plain scores.

#include <array>
#include <numeric>

#include "model/prediction.hpp"
#include "model/scorer.hpp"
#include "simd/tile.hpp"

namespace rosenblatt {
namespace {

template <class T>
class TilePredictor {
public:
    TilePredictor(const Prediction& job, const Strided& matrix)
        : job_(job), matrix_(matrix), planes_({job.planes(), matrix.columns}, job.model) {
        double peak = 0;
        double largest_bias = 0;
        for (const auto& plane : planes_.each) {
            weights_.push_back(&planes_.weights[plane.start]);
            offsets_.push_back(static_cast<T>(plane.bias));
            peak = std::max(peak, plane.peak);
            largest_bias = std::max(largest_bias, std::abs(plane.bias));
        }
        const auto size = static_cast<double>(matrix.columns);
        const RoundingBound bound =
            rounding_bound<T>(size, static_cast<double>(piece_ + divide_up(matrix.columns, piece_) +
                                                        simd::extra_roundings));
        const double reach = peak * std::sqrt(size);
        const double room = std::numeric_limits<T>::max() / 4 - largest_bias;
        const double error =
            bound.relative * (reach * std::sqrt(bound.underflow) + largest_bias) + bound.underflow;
        // The smallest normal number keeps the slope from rounding down to nothing.
        lead_ = {static_cast<T>(2 * bound.relative * reach + std::numeric_limits<T>::min()),
                 static_cast<T>(2 * error),
                 static_cast<T>(std::min<double>(room / reach, std::numeric_limits<T>::max()))};
    }

    void predict(std::size_t first, std::size_t last) const {
        Buffer<T> lines(piece_ * lanes);
        Buffer<T> products((offsets_.size() + 1) * lanes);
        T* norms = &products[offsets_.size() * lanes];
        Buffer<T> more(piece_ < matrix_.columns ? (weights_.size() + 1) * lanes : 0);
        std::vector<DenseRow<T>> weights(weights_.size());
        std::array<Label, lanes> leaders{};
        const auto fetch = [&](std::size_t top, std::size_t left) {
            if (top >= last) return;
            const Strided columns = matrix_.slice(top, std::min(lanes, last - top)).transposed();
            columns.slice(left, std::min(piece_, matrix_.columns - left))
                .copy_to(lines.data(), lanes);
        };
        for (fetch(first, 0); first < last; first += lanes) {
            const std::size_t rows = std::min(lanes, last - first);
            for (std::size_t left = 0; left < matrix_.columns; left += piece_) {
                const simd::Tile<T> tile = {lines.data(), std::min(piece_, matrix_.columns - left),
                                            rows};
                if (left != 0) fetch(first, left);
                for (std::size_t k = 0; k < weights.size(); ++k)
                    weights[k] = {weights_[k] + left, tile.line_count};
                T* sums = left == 0 ? products.data() : more.data();
                kernels_.fused.dense(tile, weights, sums);
                kernels_.squared_norms(tile, sums + weights.size() * lanes);
                for (std::size_t i = 0; left != 0 && i < more.size(); ++i) products[i] += more[i];
            }
            // A vector that is read straight after its lanes were written has to wait for them.
            fetch(first + lanes, 0);
            kernels_.find_leaders(products.data(), offsets_, norms, lead_, leaders.data());
            std::copy_n(leaders.begin(), rows, &job_.labels[first]);

            for (std::size_t lane = 0; !job_.scores.empty() && lane < rows; ++lane) {
                double* scores = job_.scores_of(first + lane).data();
                for (std::size_t k = 0; k < weights_.size(); ++k)
                    scores[k] = products[k * lanes + lane] + job_.model.bias[k];
            }
            if (std::reduce(leaders.begin(), leaders.end(), 0, std::bit_or()) >= 0) continue;
            for (std::size_t lane = 0; lane < rows; ++lane) {
                if (leaders[lane] < 0) decide_plainly(first + lane);
            }
        }
    }

private:
    static constexpr std::size_t lanes = simd::tile_rows<T>;

    void decide_plainly(std::size_t row) const {
        std::vector<double> scratch(matrix_.columns + job_.planes());
        matrix_.slice(row, 1).copy_to(scratch.data(), matrix_.columns);
        job_.decide_plainly(DenseRow<double>{scratch.data(), matrix_.columns}, row,
                            std::span(scratch).subspan(matrix_.columns));
    }

    const Prediction& job_;
    const Strided& matrix_;
    Planes<T> planes_;
    /// So many columns at a time stay in the cache, and keep the rounding error small.
    std::size_t piece_ = std::min<std::size_t>(matrix_.columns, 128);
    std::vector<const T*> weights_;
    std::vector<T> offsets_;
    simd::Lead<T> lead_{};
    simd::TileKernels<T> kernels_ = simd::tile_kernels<T>();
};

}  // namespace

void predict_by_tile(const Prediction& job, const Strided& matrix) {
    with_common_type(job.model, matrix.is_single(), [&]<class T>(T /*type*/) {
        const TilePredictor<T> predictor(job, matrix);
        job.in_parallel(matrix.rows * matrix.columns, [&](std::size_t first, std::size_t last) {
            predictor.predict(first, last);
        });
    });
}

}  // namespace rosenblatt
