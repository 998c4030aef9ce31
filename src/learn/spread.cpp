#include "learn/spread.hpp"

#include <numeric>

#include "simd/row.hpp"

namespace rosenblatt {

Spread spread_of(const Batch& batch) {
    const std::size_t columns = column_count(batch.rows());
    // Sums about the first row keep their digits when the rows lie far from the origin.
    std::vector<double> origin(columns);
    std::vector<double> sums(columns);
    std::vector<double> squares(columns);
    std::visit(
        [&]<class Matrix>(const Matrix& matrix) {
            if (!RowOf<Matrix>::is_sparse)
                std::copy_n(row_at(matrix, batch.row_number(0)).values, columns, origin.begin());
            for (std::size_t nth = 0; nth < batch.size(); ++nth) {
                const auto x = row_at(matrix, batch.row_number(nth));
                for (std::size_t i = 0; i < x.size; ++i) {
                    const double offset = x.values[i] - origin[x.column(i)];
                    sums[x.column(i)] += offset;
                    squares[x.column(i)] += offset * offset;
                }
            }
        },
        batch.rows());

    const auto rows = static_cast<double>(batch.size());
    Spread spread = {std::move(origin)};
    for (std::size_t j = 0; j < columns; ++j) {
        spread.means[j] += sums[j] / rows;
        spread.within_columns +=
            spread.variances.emplace_back((squares[j] - sums[j] * sums[j] / rows) / rows);
    }
    const double mean = std::accumulate(spread.means.begin(), spread.means.end(), 0.0) /
                        static_cast<double>(columns);
    double between_columns = 0;
    for (const double own : spread.means) between_columns += (own - mean) * (own - mean);
    spread.overall = (spread.within_columns + between_columns) / static_cast<double>(columns);
    return spread;
}

}  // namespace rosenblatt
