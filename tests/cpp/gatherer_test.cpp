#include "learn/gatherer.hpp"

#include <thread>

#include "samples.hpp"

namespace rosenblatt::test {
namespace {

// The leader here is slow, so that the others get to copy rows whatever else the cores are doing.
TEST(Gatherer, GivesTheRowsInOrderWhicheverThreadTookThem) {
    constexpr std::size_t rows = 60'000;
    constexpr std::size_t columns = 40'000;
    SparseCopy<double, std::int32_t> sparse;
    sparse.columns = columns;
    std::vector<Label> labels;
    std::vector<double> weights;
    for (std::size_t row = 0; row < rows; ++row) {
        // Some rows are empty, and a few too long for any copy.
        for (std::size_t j = 0; j < (row % 20'000 == 1 ? columns : row % 23); ++j) {
            sparse.indices.push_back(static_cast<std::int32_t>(j));
            sparse.values.push_back(static_cast<double>(row + j));
        }
        sparse.offsets.push_back(static_cast<std::int32_t>(sparse.values.size()));
        labels.push_back(static_cast<Label>(row % 2));
        weights.push_back(static_cast<double>(row % 1000));
    }
    using Matrix = Csr<double, std::int32_t>;
    const auto matrix = std::get<Matrix>(sparse.view());
    const Batch batch({matrix, labels, weights}, columns, 2, resolve({}));
    const RowOrder order(batch.size(), Order::shuffle, 1, 2);
    const std::vector<std::size_t> expected = batch.row_numbers(order);

    std::size_t copied = 0;
    for (int attempt = 0; attempt < 100 && copied == 0; ++attempt) {
        Gatherer<Matrix> gatherer({matrix, labels.data(), weights.data()}, batch, order, 3);
        std::size_t done = 0;
        gatherer.work([&] {
            for (std::size_t stretch = 0; stretch < gatherer.stretches(); ++stretch) {
                const auto [source, listed] = gatherer.take(stretch);
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                copied += source.labels != labels.data() ? 1U : 0U;
                for (const std::size_t place : listed) {
                    const std::size_t row = expected.at(done++);
                    const auto found = row_at(source.matrix, place);
                    const auto x = row_at(matrix, row);
                    ASSERT_TRUE(found.size == x.size &&
                                std::equal(x.values, x.values + x.size, found.values) &&
                                std::equal(x.indices, x.indices + x.size, found.indices) &&
                                source.labels[place] == labels[row] &&
                                source.weights[place] == weights[row]);
                }
            }
        });
        ASSERT_EQ(done, expected.size());
    }
    EXPECT_GT(copied, 0U);
}

}  // namespace
}  // namespace rosenblatt::test
