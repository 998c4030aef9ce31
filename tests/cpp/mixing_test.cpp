#include "rosenblatt/mixing.hpp"

#include <utility>
#include <valarray>

#include "samples.hpp"

namespace rosenblatt::test {
namespace {

constexpr std::size_t mixed_features = 5;
constexpr std::size_t partition_rows = 30;

/// Two classes, in partitions of equal size.
struct Partitions {
    std::size_t count;
    std::mt19937_64 random{count};
    Problem<double> all =
        draw_problem<double>(count * partition_rows, mixed_features, 2, Values::gaussian, random);

    [[nodiscard]] Examples at(std::size_t p) const {
        return all.slice(p * partition_rows, partition_rows);
    }

    [[nodiscard]] LinearModel mixed(const Options& options, std::size_t together = 1) const {
        Mixer mixer(Trainer(mixed_features, 2, options),
                    std::vector<std::uint64_t>(count, partition_rows), {});
        std::vector<Partition> partitions;
        partitions.reserve(count);
        for (std::size_t p = 0; p < count; ++p) partitions.emplace_back(mixer.round(), p, at(p));
        while (mixer.running()) {
            Share total;
            for (std::size_t first = 0; first < count; first += together) {
                total.add(learn_share(
                    mixer.round(),
                    std::span(partitions).subspan(first, std::min(together, count - first))));
            }
            mixer.mix(total);
        }
        return mixer.trainer().model();
    }
};

/// w₁, w₂, …, b.
std::valarray<double> numbers_of(const LinearModel& model) {
    std::valarray<double> numbers(model.bias[0], mixed_features + 1);
    for (std::size_t j = 0; j < mixed_features; ++j) numbers[j] = model.weight(0, j);
    return numbers;
}

TEST(Mixing, OnePartitionIsThePlainRule) {
    const Partitions data = {1};
    const Options options = {.algorithm = Algorithm::primal, .epochs = 6, .order = Order::shuffle};
    EXPECT_EQ(data.mixed(options), fitted(data.all.examples(), 2, options));
}

TEST(Mixing, SixteenPartitionsFollowTheFormula) {
    constexpr std::size_t rounds = 4;
    constexpr double momentum = 0.75;
    const Partitions data = {16};
    std::valarray<double> start(mixed_features + 1);
    std::valarray<double> mixture(mixed_features + 1);
    std::valarray<double> mean(mixed_features + 1);
    for (std::size_t round = 0; round < rounds; ++round) {
        const std::valarray<double> before =
            std::exchange(mixture, std::valarray<double>(mixed_features + 1));
        for (std::size_t p = 0; p < data.count; ++p) {
            Trainer trainer(mixed_features, 2,
                            {.rate = 2,
                             .margin = 0.5,
                             .order = Order::cyclic,
                             .init = Init::given,
                             .given_weights = {std::begin(start), std::end(start)}});
            trainer.partial_fit(data.at(p));
            mixture += numbers_of(trainer.state().last) / 16.0;
            mean += numbers_of(trainer.model()) / (16.0 * rounds);
        }
        start = mixture + momentum * (mixture - before);
    }
    Options options = {.epochs = rounds, .margin = 1, .order = Order::cyclic};
    EXPECT_LT(std::abs(numbers_of(data.mixed(options)) - mean).max(), 1e-10);
    options.algorithm = Algorithm::primal;
    EXPECT_LT(std::abs(numbers_of(data.mixed(options)) - mixture).max(), 1e-10);
}

TEST(Mixing, GroupingThePartitionsChangesNothing) {
    const Partitions data = {16};
    for (const Algorithm algorithm : {Algorithm::primal, Algorithm::averaged}) {
        const Options options = {.algorithm = algorithm, .epochs = 3, .order = Order::shuffle};
        EXPECT_EQ(data.mixed(options, 5), data.mixed(options));
    }
}

/// The terms are whole numbers, so that integers give the exact sum.
template <class T>
void expect_exact_sums() {
    constexpr std::size_t width = 2'000;
    std::mt19937_64 random(width);
    std::vector<std::int64_t> exact(width);
    ModelSum in_turn;
    std::array<ModelSum, 3> groups;
    for (int term = 0; term < 12; ++term) {
        std::vector<T> weights;
        for (std::int64_t& sum : exact) {
            // Few bits, far apart, make for ties and for cancellation.
            const auto value = (static_cast<std::int64_t>(random() % 7) - 3) << (random() % 58);
            sum += value;
            weights.push_back(static_cast<T>(value));
        }
        const LinearModel model = {weights, {weights[0]}};
        in_turn.add(LinearModel(model));
        groups.at(random() % groups.size()).add(LinearModel(model));
    }
    ModelSum grouped;
    for (const ModelSum& group : groups) grouped.add(group);
    LinearModel expected = {std::vector<T>(), {static_cast<double>(exact[0])}};
    for (const std::int64_t sum : exact)
        std::get<std::vector<T>>(expected.weights).push_back(static_cast<T>(sum));
    EXPECT_EQ(in_turn.rounded(), expected);
    EXPECT_EQ(grouped.rounded(), expected);
}

TEST(Mixing, SumsAreRoundedOnceHoweverTheyAreGrouped) {
    expect_exact_sums<float>();
    expect_exact_sums<double>();
}

TEST(Mixing, NoticesPartitionsThatDiffer) {
    constexpr std::size_t rows = 200;
    std::mt19937_64 random(rows);
    const std::vector<std::vector<std::uint64_t>> even = {{95, 105}, {105, 95}};
    for (const std::size_t columns : std::array<std::size_t, 2>{3, 2'500}) {
        // Only the last half of the columns moves, which in wide rows are those that get folded.
        const auto sample = [&](double shift) {
            std::vector<double> values(rows * columns);
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i] = 100 + std::uniform_real_distribution()(random) +
                            (i % columns >= columns / 2 ? shift : 0);
            }
            return sample_features(Dense<double>{values, rows, columns});
        };
        const std::array alike = {sample(0), sample(0)};
        EXPECT_FALSE(partitions_differ(even, alike));
        EXPECT_TRUE(partitions_differ(even, std::array{alike[0], sample(0.5)}));
        EXPECT_TRUE(partitions_differ(std::vector<std::vector<std::uint64_t>>{{50, 150}, {150, 50}},
                                      alike));
    }
}

TEST(Mixing, RefusesSharesThatDoNotFit) {
    const auto share = [](std::size_t width, auto zero) {
        Share made;
        made.last.add(LinearModel{std::vector(width, zero), {0}});
        made.clean = {0};
        return made;
    };
    EXPECT_THROW(share(2, 0.0).add(share(3, 0.0)), InputError);
    EXPECT_THROW(share(2, 0.0).add(share(2, 0.0F)), InputError);
    Mixer mixer(Trainer(2, 2, {.algorithm = Algorithm::primal}), std::array<std::uint64_t, 1>{9},
                {});
    EXPECT_THROW(mixer.mix(share(3, 0.0)), InputError);
    EXPECT_THROW(mixer.mix({}), InputError);

    const Partitions data = {1};
    const Mixer wider(Trainer(mixed_features, 2), std::array<std::uint64_t, 1>{9}, {});
    EXPECT_THROW(learn_share(mixer.round(), std::array{Partition(wider.round(), 0, data.at(0))}),
                 InputError);
}

}  // namespace
}  // namespace rosenblatt::test
