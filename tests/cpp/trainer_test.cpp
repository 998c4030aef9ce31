#include "samples.hpp"

namespace rosenblatt::test {
namespace {

Problem<double> noisy(std::size_t classes, std::size_t rows = 120) {
    std::mt19937_64 random(classes);
    return draw_problem<double>(rows, 7, classes, Values::gaussian, random);
}

const std::array learners = {
    Options{.algorithm = Algorithm::primal}, Options{.algorithm = Algorithm::averaged},
    Options{.algorithm = Algorithm::averaged, .multiclass = Multiclass::ovr}};

TEST(Trainer, BatchesGiveTheModelOfOnePass) {
    const auto problem = noisy(4);
    for (Options options : learners) {
        options.order = Order::cyclic;
        options.epochs = 1;
        Trainer trainer(7, 4, options);
        for (const auto& [first, count] : {std::pair(0U, 1U), {1U, 50U}, {51U, 0U}, {51U, 69U}}) {
            trainer.partial_fit(problem.slice(first, count));
        }
        EXPECT_EQ(trainer.model(), fitted(problem.examples(), 4, options));
    }
}

TEST(Trainer, FiveEpochsAndFiveMoreThroughAFileAreTen) {
    const auto problem = noisy(3);
    for (Options options : learners) {
        options.order = Order::shuffle;
        options.epochs = 5;
        Trainer first(7, 3, options);
        first.fit(problem.examples());
        const Model loaded = from_bytes(
            to_bytes({plain_schema(7), {{"a", "b", "c"}}, first.model(), options, first.state()}));
        Trainer second(loaded.state.value(), loaded.options);
        EXPECT_EQ(second.model(), first.model());
        second.fit({problem.sparse<std::int32_t>().view(), problem.y});
        options.epochs = 10;
        EXPECT_EQ(second.model(), fitted(problem.examples(), 3, options));
    }
}

TEST(Trainer, TakesBatchesOfAnyTypeAndStorageInTurn) {
    std::mt19937_64 random(1);
    const auto wide = draw_problem<double>(60, 60, 5, Values::ties, random);
    const Problem<float> narrow = {60, 60, 5, {wide.x.begin(), wide.x.end()}, wide.y};
    Trainer trainer(60, 5, {.order = Order::cyclic});
    trainer.partial_fit(narrow.examples());
    trainer.partial_fit({wide.sparse<std::int64_t>().view(), wide.y});
    trainer.partial_fit(wide.examples());
    EXPECT_EQ(trainer.model(), fitted(wide.examples(), 5, {.epochs = 3, .order = Order::cyclic}));
}

TEST(Trainer, RowsOfWeightZeroAreAsIfAbsent) {
    auto problem = noisy(2);
    problem.weights.assign(120, 1);
    std::fill_n(problem.weights.begin(), 20, 0);
    problem.x[3] = std::nan("");
    for (Options options : learners) {
        options.balance_classes = true;
        options.epochs = 4;
        EXPECT_EQ(fitted(problem.examples(), 2, options),
                  fitted(problem.slice(20, 100), 2, options));
    }
    Trainer trainer(7, 2);
    trainer.partial_fit(problem.slice(20, 100));
    const TrainingState before = trainer.state();
    trainer.partial_fit(problem.slice(0, 20));
    EXPECT_EQ(trainer.state(), before);
}

TEST(Trainer, EntriesThatShareAColumnAddUp) {
    const std::vector<double> values = {1, 2, 2, -1, -1};
    const std::vector<std::int32_t> indices = {1, 0, 1, 0, 0};
    const std::vector<std::int32_t> offsets = {0, 3, 5};
    const Problem<double> merged = {2, 2, 2, {2, 3, -2, 0}, {0, 1}};
    EXPECT_EQ(fitted({Csr<double, std::int32_t>{values, indices, offsets, 2, 2}, merged.y}, 2, {}),
              fitted(merged.examples(), 2, {}));
}

TEST(Trainer, AlwaysEndsAndSaysWhy) {
    const Problem<double> parity = {4, 2, 2, {0, 0, 0, 1, 1, 0, 1, 1}, {0, 1, 1, 0}};
    Report report;
    fitted(parity.examples(), 2, {}, &report);
    EXPECT_EQ(report.stop_reason, StopReason::max_epochs);
    EXPECT_EQ(report.epochs, 1000U);
    fitted(parity.examples(), 2, {.algorithm = Algorithm::primal, .max_updates = 7}, &report);
    EXPECT_EQ(report.stop_reason, StopReason::max_updates);
    EXPECT_EQ(report.updates, 7U);
    EXPECT_EQ(fitted(parity.examples(), 2, {.epochs = 0}, &report).bias, std::vector{0.0});
    EXPECT_EQ(report.epochs, 0U);
}

TEST(Trainer, NamesTheFirstValueThatIsNotFinite) {
    auto problem = noisy(3);
    problem.x[7 * 90 + 2] = std::numeric_limits<double>::infinity();
    problem.x[7 * 41 + 6] = std::nan("");
    const LinearModel model = fitted(problem.slice(0, 30), 3, {});
    const auto sparse = problem.sparse<std::int32_t>();
    on_every_target([&] {
        for (const Rows& rows : {problem.dense(), sparse.view()}) {
            EXPECT_TRUE(contains(error_of([&] {
                                     fitted({rows, problem.y}, 3, {});
                                 }),
                                 "NaN at row 41, column 6"));
            EXPECT_TRUE(
                contains(error_of([&] { predict(model, rows); }), "NaN at row 41, column 6"));
        }
        Trainer trainer(7, 3);
        const TrainingState before = trainer.state();
        EXPECT_TRUE(contains(error_of([&] { trainer.partial_fit(problem.slice(60, 60)); }),
                             "infinity at row 30, column 2"));
        EXPECT_EQ(trainer.state(), before);
    });
}

TEST(Trainer, RefusesToOverflow) {
    const Problem<double> problem = {2, 1, 2, {1e308, -1e308}, {0, 1}};
    EXPECT_TRUE(contains(error_of([&] { fitted(problem.examples(), 2, {}); }), "overflowed"));
}

TEST(Trainer, RefusesMalformedInput) {
    const std::vector<double> values = {1, 2};
    const std::vector<Label> labels = {0, 1};
    const auto sparse_error = [&](std::vector<std::int32_t> indices,
                                  std::vector<std::int32_t> offsets) {
        return error_of([&] {
            fitted({Csr<double, std::int32_t>{values, indices, offsets, 2, 3}, labels}, 2, {});
        });
    };
    EXPECT_TRUE(contains(sparse_error({0, 3}, {0, 1, 2}), "column 3"));
    EXPECT_TRUE(contains(sparse_error({-1, 0}, {0, 1, 2}), "column -1"));
    EXPECT_TRUE(contains(sparse_error({0, 1}, {0, 1, 3}), "offset"));
    EXPECT_TRUE(contains(sparse_error({0, 1}, {0, 2, 1}), "offset"));
    const Dense<double> rows = {values, 2, 1};
    EXPECT_TRUE(contains(error_of([&] {
                             fitted({Dense<double>{values, 2, 2}, labels}, 2, {});
                         }),
                         "2 × 2"));
    EXPECT_TRUE(contains(error_of([&] { fitted({rows, std::vector{0, 2}}, 2, {}); }), "found 2"));
    EXPECT_TRUE(contains(error_of([&] {
                             fitted({rows, labels, std::vector{1.0, -1.0}}, 2, {});
                         }),
                         "weight of row 1"));
    EXPECT_TRUE(contains(error_of<OptionError>([] { Trainer(1, 2, {.rate = 0}); }), "rate"));
    EXPECT_TRUE(
        contains(error_of<OptionError>([] { Trainer(1, 2, {.margin = std::nan("")}); }), "margin"));
}

TEST(Trainer, ReportsProgressAndCanBeCancelled) {
    const auto problem = noisy(2, 5000);
    std::vector<double> fractions;
    Trainer trainer(7, 2, {.epochs = 1'000'000});
    const auto progress = [&](const Progress& now) {
        fractions.push_back(now.fraction);
        return fractions.size() < 3;
    };
    EXPECT_THROW(trainer.fit(problem.examples(), progress), Cancelled);
    ASSERT_EQ(fractions.size(), 3U);
    EXPECT_LT(fractions[0], fractions[2]);
}

}  // namespace
}  // namespace rosenblatt::test
