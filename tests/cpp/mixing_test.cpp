#include "rosenblatt/mixing.hpp"

#include <utility>
#include <valarray>

#include "samples.hpp"

namespace rosenblatt::test {
namespace {

constexpr std::size_t features = 5;
constexpr std::size_t partition_rows = 30;

/// Two classes, in partitions of equal size.
struct Partitions {
    std::size_t count;
    std::mt19937_64 random{count};
    Problem<double> all =
        draw_problem<double>(count * partition_rows, features, 2, Values::gaussian, random);

    [[nodiscard]] Examples at(std::size_t p) const {
        return all.slice(p * partition_rows, partition_rows);
    }

    [[nodiscard]] LinearModel mixed(const Options& options) const {
        Mixer mixer(Trainer(features, 2, options),
                    std::vector<std::uint64_t>(count, partition_rows), {});
        while (mixer.running()) {
            std::vector<Share> shares;
            shares.reserve(count);
            for (std::size_t p = 0; p < count; ++p)
                shares.push_back(learn_share(mixer.round(), p, at(p)));
            mixer.mix(combine(shares));
        }
        return mixer.trainer().model();
    }
};

/// w₁, w₂, …, b.
std::valarray<double> numbers_of(const LinearModel& model) {
    std::valarray<double> numbers(model.bias[0], features + 1);
    for (std::size_t j = 0; j < features; ++j) numbers[j] = model.weight(0, j);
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
    std::valarray<double> start(features + 1);
    std::valarray<double> mixture(features + 1);
    std::valarray<double> mean(features + 1);
    for (std::size_t round = 0; round < rounds; ++round) {
        const std::valarray<double> before =
            std::exchange(mixture, std::valarray<double>(features + 1));
        for (std::size_t p = 0; p < data.count; ++p) {
            Trainer trainer(features, 2,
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

TEST(Mixing, RefusesSharesThatDoNotFit) {
    const auto share = [](std::size_t width) {
        return Share{.last = {std::vector<double>(width), {0}}, .mean = {}, .clean = {0}};
    };
    EXPECT_THROW(combine(std::array{share(2), share(3)}), InputError);
    EXPECT_THROW(combine({}), InputError);
    Mixer mixer(Trainer(2, 2, {.algorithm = Algorithm::primal}), std::array<std::uint64_t, 1>{9},
                {});
    EXPECT_THROW(mixer.mix(share(3)), InputError);
}

}  // namespace
}  // namespace rosenblatt::test
