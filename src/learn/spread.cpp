#include "learn/spread.hpp"

#include <numeric>

#include "simd/row.hpp"

namespace rosenblatt {

void SpreadSums::add(const Batch& batch) {
    const std::size_t columns = column_count(batch.rows());
    for (auto* part : {&origin_, &sums_, &squares_}) part->resize(columns);
    std::visit(
        [&]<class Matrix>(const Matrix& matrix) {
            if (!RowOf<Matrix>::is_sparse && rows_ == 0)
                std::copy_n(row_at(matrix, batch.row_number(0)).values, columns, origin_.begin());
            for (std::size_t nth = 0; nth < batch.size(); ++nth) {
                const auto x = row_at(matrix, batch.row_number(nth));
                for (std::size_t i = 0; i < x.size; ++i) {
                    const double offset = x.values[i] - origin_[x.column(i)];
                    sums_[x.column(i)] += offset;
                    squares_[x.column(i)] += offset * offset;
                }
            }
        },
        batch.rows());
    rows_ += batch.size();
}

Spread SpreadSums::result() const {
    const std::size_t columns = origin_.size();
    const auto rows = static_cast<double>(rows_);
    Spread spread = {origin_};
    for (std::size_t j = 0; j < columns; ++j) {
        spread.means[j] += sums_[j] / rows;
        spread.within_columns +=
            spread.variances.emplace_back((squares_[j] - sums_[j] * sums_[j] / rows) / rows);
    }
    const double mean = std::accumulate(spread.means.begin(), spread.means.end(), 0.0) /
                        static_cast<double>(columns);
    double between_columns = 0;
    for (const double own : spread.means) between_columns += (own - mean) * (own - mean);
    spread.overall = (spread.within_columns + between_columns) / static_cast<double>(columns);
    return spread;
}

Spread spread_of(const Batch& batch) {
    SpreadSums sums;
    sums.add(batch);
    return sums.result();
}

}  // namespace rosenblatt
