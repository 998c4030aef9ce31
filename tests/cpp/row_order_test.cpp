#include "learn/row_order.hpp"

#include <map>

#include "samples.hpp"

namespace rosenblatt::test {
namespace {

std::vector<std::size_t> shuffled(std::size_t count, std::uint64_t seed, std::uint64_t epoch,
                                  std::size_t block) {
    RowOrder order(count, Order::shuffle, seed, epoch);
    std::vector<std::size_t> rows(count);
    for (std::size_t done = 0; done < count;)
        done += order.next(std::span(rows).subspan(done, std::min(block, count - done)));
    return rows;
}

TEST(RowOrder, IsAPermutationWhateverTheBlocks) {
    for (const std::size_t count : {1U, 2U, 63U, 64U, 65U, 1000U, 65537U}) {
        std::vector<std::size_t> rows = shuffled(count, 5, 2, count);
        EXPECT_EQ(shuffled(count, 5, 2, 7), rows);
        std::sort(rows.begin(), rows.end());
        for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(rows[i], i);
    }
}

TEST(RowOrder, IsTheSameInStretches) {
    for (const std::size_t count : {1U, 64U, 1000U, 65537U}) {
        const RowOrder order(count, Order::shuffle, 5, 2);
        std::vector<std::size_t> room(37);
        std::vector<std::size_t> rows;
        for (std::size_t nth = 0; nth < order.stretches(room.size()); ++nth)
            std::ranges::copy(order.stretch(nth, room), std::back_inserter(rows));
        EXPECT_EQ(rows, shuffled(count, 5, 2, count));
    }
}

TEST(RowOrder, EveryOrderOfFiveRowsIsAsLikely) {
    constexpr double expected = 500;
    std::map<std::vector<std::size_t>, double> counts;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        for (std::uint64_t epoch = 0; epoch < 100; ++epoch) ++counts[shuffled(5, seed, epoch, 5)];
    }
    ASSERT_EQ(counts.size(), 120U);
    double chi_squared = 0;
    for (const auto& [order, count] : counts)
        chi_squared += (count - expected) * (count - expected) / expected;
    EXPECT_LT(chi_squared, 185);  // exceeded by chance once in 10,000 times
}

TEST(RowOrder, MixesAFileThatIsSortedByLabel) {
    const std::vector<std::size_t> rows = shuffled(1'000'000, 0, 0, 1024);
    double changes = 0;
    for (std::size_t i = 1; i < rows.size(); ++i)
        changes += (rows[i] < 500'000) != (rows[i - 1] < 500'000) ? 1 : 0;
    EXPECT_NEAR(changes, 500'000, 2'500);  // five standard deviations
}

}  // namespace
}  // namespace rosenblatt::test
