#include <vector>

#include "model/planes.hpp"
#include "model/prediction.hpp"
#include "simd/kernels.hpp"
#include "simd/vectors.hpp"

namespace rosenblatt {

void predict_by_column(const Prediction& job, const Strided& matrix) {
    const auto w =
        std::visit([](auto given) { return std::vector<double>(given.begin(), given.end()); },
                   job.model.weights);
    if (!simd::element_kernels<double>().all_finite(w) || !std::isfinite(job.model.bias[0]))
        throw_weight_not_finite();
    // What is read more than once stays in the first-level cache: the sums, and whole rows.
    const std::size_t block = std::clamp<std::size_t>(
        16384 / (1 + static_cast<std::size_t>(std::abs(matrix.row_step))), 16, 1024);
    const auto find_signs = simd::vector_kernels().find_signs;
    job.in_parallel(
        matrix.rows * matrix.columns,
        [&](std::size_t first, std::size_t last) {
            std::vector<double> scratch(std::min(block, last - first));
            for (; first < last; first += block) {
                const std::size_t rows = std::min(block, last - first);
                double* sums = job.scores.empty() ? scratch.data() : &job.scores[first];
                matrix.slice(first, rows).multiply(w.data(), sums);
                if (!find_signs(sums, rows, job.model.bias[0], 0, &job.labels[first]))
                    throw NotFinite();
            }
        },
        block);
}

}  // namespace rosenblatt
