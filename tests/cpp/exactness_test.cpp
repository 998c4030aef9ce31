// No fast path may change the model: every target, thread count and storage against the oracle.

#include "plain_rule.hpp"

namespace rosenblatt::test {
namespace {

template <class T>
Options draw_options(Problem<T>& problem, std::mt19937_64& random) {
    const auto pick = [&](auto... choices) {
        return std::array{choices...}[random() % sizeof...(choices)];
    };
    Options options = {.algorithm = pick(Algorithm::primal, Algorithm::averaged),
                       .epochs = 1 + random() % 4,
                       .rate = pick(1.0, 1.0, 0.1, 0.25),
                       .margin = pick(0.0, 0.0, 1.0, 0.3),
                       .order = pick(Order::cyclic, Order::shuffle, Order::cyclic, Order::shuffle,
                                     Order::restart, Order::random_mistake),
                       .seed = random(),
                       .multiclass = pick(Multiclass::ovr, Multiclass::joint),
                       .learn_bias = pick(true, true, false)};
    if (searches(options)) options.epochs = 30;
    if (random() % 6 == 0) options.init = Init::ones;
    if (random() % 5 == 0) options.max_updates = 1 + random() % 40;
    if (random() % 3 == 0) {
        for (std::size_t i = 0; i < problem.rows; ++i)
            problem.weights.push_back(pick(0.0, 1.0, 0.7, 2.0));
    }
    if (random() % 3 == 0) {
        for (std::size_t k = 0; k < problem.classes; ++k)
            options.class_weights.push_back(k == 0 ? 1 : pick(0.0, 1.0, 0.3, 3.0));
    }
    return options;
}

template <class T, class Check>
void in_every_storage(const Problem<T>& problem, Check check) {
    const auto narrow = problem.template sparse<std::int32_t>();
    const auto scrambled = problem.template sparse<std::int64_t>(true);
    on_every_target([&] {
        for (const Rows& rows : {problem.dense(), narrow.view(), scrambled.view()}) {
            SCOPED_TRACE(rows.index());
            check(rows);
        }
    });
}

template <class T>
void expect_plain_result(const Problem<T>& problem, const Options& options) {
    const PlainRule<T> plain(problem, options);
    const LinearModel expected = plain.model();
    const std::vector<Label> labels = plain_labels(expected, problem);
    in_every_storage(problem, [&](const Rows& rows) {
        Report report;
        EXPECT_EQ(fitted({rows, problem.y, problem.weights}, problem.classes, options, &report),
                  expected);
        EXPECT_EQ(report.updates_per_epoch, plain.updates_per_epoch);
        EXPECT_EQ(predict(expected, rows, options.threads), labels);
    });
}

template <class T>
class Exactness : public ::testing::Test {};
using ValueTypes = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Exactness, ValueTypes, );

TYPED_TEST(Exactness, EveryWidthAndKindOfValue) {
    std::mt19937_64 random(1);
    for (std::size_t width = 1; width <= 70; ++width) {
        for (const Values kind : all_values) {
            for (const std::size_t classes : {std::size_t{2}, 3 + random() % 21}) {
                SCOPED_TRACE(::testing::Message()
                             << "width " << width << ", values " << static_cast<int>(kind)
                             << ", classes " << classes);
                auto problem = draw_problem<TypeParam>(40, width, classes, kind, random);
                expect_plain_result(problem, draw_options(problem, random));
                if (this->HasFailure()) return;
            }
        }
    }
}

TYPED_TEST(Exactness, LongRows) {
    std::mt19937_64 random(2);
    for (const std::size_t width : {129U, 2047U, 2048U, 2049U, 5000U}) {
        for (const std::size_t classes : {2U, 12U}) {
            auto problem = draw_problem<TypeParam>(24, width, classes, Values::near_ties, random);
            expect_plain_result(problem, draw_options(problem, random));
        }
    }
}

// Many updates on short rows put the classes in lockstep, and a calm stretch takes them out again.
TYPED_TEST(Exactness, ClassesInLockstepOnAnyThreads) {
    std::mt19937_64 random(10);
    for (const std::size_t classes : {3U, 5U, 10U, 17U, 70U}) {
        for (const Values kind : all_values) {
            SCOPED_TRACE(::testing::Message() << classes << " " << static_cast<int>(kind));
            const bool is_large = classes == 70 && kind == Values::near_ties;
            auto problem =
                draw_problem<TypeParam>(is_large ? 3500 : 200, 3 + random() % 22, classes, kind,
                                        random, random() % 2 == 0 ? 0.02 : 0.5);
            Options options = draw_options(problem, random);
            options.algorithm = Algorithm::primal;
            options.multiclass = Multiclass::ovr;
            options.order = Order::shuffle;
            options.epochs = 2;
            options.threads = 2;
            if (options.max_updates) *options.max_updates += 64;
            expect_plain_result(problem, options);
            if (this->HasFailure()) return;
        }
    }
}

TYPED_TEST(Exactness, RowsGatheredByOtherThreads) {
    std::mt19937_64 random(11);
    for (const std::size_t classes : {2U, 3U}) {
        auto problem = draw_problem<TypeParam>(260'000, 8, classes, Values::near_ties, random);
        for (std::size_t i = 0; classes == 3 && i < problem.rows; ++i)
            problem.weights.push_back(i % 101 == 0 ? 0 : 1 + 0.5 * static_cast<double>(i % 3));
        const Options options = {
            .algorithm = classes == 2 ? Algorithm::averaged : Algorithm::primal,
            .epochs = 2,
            .margin = classes == 2 ? 1 : 0,
            .order = Order::shuffle,
            .multiclass = Multiclass::ovr,
            .learn_bias = true,
            .threads = 3};
        const LinearModel expected = PlainRule<TypeParam>(problem, options).model();
        const auto sparse = problem.template sparse<std::int64_t>();
        for (const Rows& rows : {problem.dense(), sparse.view()})
            EXPECT_EQ(fitted({rows, problem.y, problem.weights}, classes, options), expected);
    }
}

// Rows this long are scored by a crew. With more threads than cores, some of it is always late.
TYPED_TEST(Exactness, VeryLongRowsOnManyThreads) {
    std::mt19937_64 random(9);
    for (const std::size_t classes : {2U, 3U}) {
        auto problem =
            draw_problem<TypeParam>(150, 100'000 / sizeof(TypeParam) + 5, classes,
                                    classes == 2 ? Values::near_ties : Values::gaussian, random);
        Options options = {.algorithm = Algorithm::averaged,
                           .epochs = 2,
                           .rate = 0.1,
                           .margin = 0,
                           .order = Order::shuffle,
                           .multiclass = Multiclass::joint,
                           .learn_bias = true};
        if (classes == 3) options.max_updates = 120;
        const LinearModel expected = PlainRule<TypeParam>(problem, options).model();
        for (const unsigned threads : {2U, 3U}) {
            options.threads = threads;
            EXPECT_EQ(fitted(problem.examples(), classes, options), expected);
        }
        problem.x[problem.x.size() / 2 - 1] = std::numeric_limits<TypeParam>::quiet_NaN();
        EXPECT_TRUE(contains(error_of([&] { fitted(problem.examples(), classes, options); }),
                             "NaN at row 74"));
    }
}

// With this many weights, those for the next sparse row are fetched ahead, and the updates wait to
// be added to the averages' sums. Two classes get more of them than may wait.
template <class T, class Check>
void with_many_weights(Check check) {
    constexpr std::size_t classes = 280;
    constexpr std::size_t columns = 4000;
    std::mt19937_64 random(12);
    auto problem = draw_problem<T>(60, columns, 2, Values::near_ties, random);
    for (std::size_t i = 0; i < problem.x.size(); ++i) {
        if (i % columns > 2 && random() % (2 + 20 * (i / columns)) != 0) problem.x[i] = 0;
    }
    problem.classes = classes;
    problem.y[5] = classes - 1;
    for (const Multiclass multiclass : {Multiclass::joint, Multiclass::ovr}) {
        check(problem, Options{.epochs = multiclass == Multiclass::joint ? 20U : 1U,
                               .margin = 100,
                               .multiclass = multiclass,
                               .threads = 1});
    }
}

TYPED_TEST(Exactness, ManyWeightsForSparseRowsAsForDense) {
    with_many_weights<TypeParam>([](const auto& problem, const Options& options) {
        const auto sparse = problem.template sparse<std::int32_t>(true);
        const Learnt dense = learn(problem.examples(), problem.classes, options);
        const Learnt learnt = learn({sparse.view(), problem.y}, problem.classes, options);
        EXPECT_TRUE(learnt.state == dense.state);
        EXPECT_TRUE(std::get<LinearModel>(learnt.predictor) ==
                    std::get<LinearModel>(dense.predictor));
        EXPECT_EQ(predict(learnt.predictor, sparse.view()),
                  predict(dense.predictor, problem.dense()));
    });
}

TYPED_TEST(Exactness, ManyWeightsForSparseRowsOnAnyThreads) {
    with_many_weights<TypeParam>([](const auto& problem, Options options) {
        const auto sparse = problem.template sparse<std::int32_t>(true);
        const Learnt alone = learn({sparse.view(), problem.y}, problem.classes, options);
        options.threads = 2;
        const Learnt shared = learn({sparse.view(), problem.y}, problem.classes, options);
        EXPECT_TRUE(shared.state == alone.state);
        EXPECT_TRUE(std::get<LinearModel>(shared.predictor) ==
                    std::get<LinearModel>(alone.predictor));
        EXPECT_EQ(predict(alone.predictor, sparse.view(), 2),
                  predict(alone.predictor, sparse.view(), 1));

        Trainer trainer(problem.columns, problem.classes, options);
        trainer.fit({problem.template sparse<std::int64_t>().view(), problem.y});
        EXPECT_TRUE(trainer.state() == alone.state);
    });
}

// Long runs with few updates are the ones in which rows are screened, or skipped unseen.
TYPED_TEST(Exactness, LongRunsNearSeparation) {
    std::mt19937_64 random(8);
    for (const std::size_t width : {2U, 3U, 7U, 20U, 40U}) {
        for (const Values kind : all_values) {
            for (const std::size_t classes : {2U, 2U, 2U, 19U}) {
                SCOPED_TRACE(::testing::Message()
                             << width << " " << static_cast<int>(kind) << " " << classes);
                auto problem = draw_problem<TypeParam>(classes == 2 ? 1200 : 300, width, classes,
                                                       kind, random, random() % 2 == 0 ? 0 : 0.001);
                Options options = draw_options(problem, random);
                options.epochs = classes == 2 ? 40 : 8;
                options.margin = options.margin.value() / 8;
                if (options.max_updates) *options.max_updates *= 20;
                expect_plain_result(problem, options);
                if (this->HasFailure()) return;
            }
        }
    }
}

TYPED_TEST(Exactness, RowCountsAroundABlock) {
    std::mt19937_64 random(10);
    for (std::size_t rows = 1020; rows < 1090; rows += 3) {
        const auto problem = draw_problem<TypeParam>(rows, 40, 2, Values::gaussian, random);
        const Options options = {.epochs = 2};
        EXPECT_EQ(fitted(problem.examples(), 2, options),
                  PlainRule<TypeParam>(problem, options).model());
    }
}

TYPED_TEST(Exactness, EveryThreadCount) {
    std::mt19937_64 random(3);
    const auto problem = draw_problem<TypeParam>(5000, 60, 50, Values::near_ties, random);
    const Options options = {
        .algorithm = Algorithm::averaged, .epochs = 2, .multiclass = Multiclass::ovr};
    const LinearModel expected = PlainRule<TypeParam>(problem, options).model();
    const std::vector<Label> labels = plain_labels(expected, problem);
    const auto sparse = problem.template sparse<std::int32_t>();
    for (const unsigned threads : {1U, 2U, 3U, 16U}) {
        for (const Rows& rows : {problem.dense(), sparse.view()}) {
            Options threaded = options;
            threaded.threads = threads;
            EXPECT_EQ(fitted({rows, problem.y}, problem.classes, threaded), expected);
            EXPECT_EQ(predict(expected, rows, threads), labels);
        }
    }
}

TYPED_TEST(Exactness, MarginsMeasuredOnAnyNumberOfThreads) {
    std::mt19937_64 random(9);
    const auto problem = draw_problem<TypeParam>(60'000, 8, 2, Values::gaussian, random, 0);
    Options options = {.algorithm = Algorithm::averaged, .epochs = 30, .margin = 0};
    const LinearModel expected = PlainRule<TypeParam>(problem, options).model();
    for (const unsigned threads : {1U, 2U}) {
        options.threads = threads;
        EXPECT_EQ(fitted(problem.examples(), 2, options), expected);
    }
}

TYPED_TEST(Exactness, APlateauEndsAtTheSameEpochEverywhere) {
    std::mt19937_64 random(4);
    const auto problem = draw_problem<TypeParam>(3000, 20, 3, Values::near_ties, random, 0.6);
    const Options options = {.algorithm = Algorithm::primal,
                             .epochs = 100,
                             .order = Order::shuffle,
                             .plateau = Plateau()};
    Report first;
    const LinearModel expected = fitted(problem.examples(), 3, options, &first);
    EXPECT_EQ(first.stop_reason, StopReason::plateau);
    EXPECT_LT(first.epochs, 100U);
    in_every_storage(problem, [&](const Rows& rows) {
        EXPECT_EQ(fitted({rows, problem.y}, 3, options), expected);
    });
}

TYPED_TEST(Exactness, ScoresAgreeWithLabelsInEitherPrecision) {
    std::mt19937_64 random(5);
    for (const std::size_t classes : {2U, 5U}) {
        const auto learnt = draw_problem<TypeParam>(30, 9, classes, Values::near_ties, random);
        const LinearModel model =
            fitted(learnt.examples(), classes,
                   {.algorithm = Algorithm::primal, .epochs = 1, .learn_bias = false});
        const auto check = [&](const auto& problem) {
            const std::vector<Label> expected = plain_labels(model, problem);
            in_every_storage(problem, [&](const Rows& rows) {
                std::vector<Label> labels(problem.rows);
                std::vector<double> scores(problem.rows * model.planes());
                predict(model.view(), rows, labels, scores);
                EXPECT_EQ(labels, expected);
                for (std::size_t i = 0; i < problem.rows; ++i) {
                    const double* row = &scores[i * model.planes()];
                    ASSERT_EQ(classes == 2 ? *row > 0 : std::max_element(row, row + classes) - row,
                              labels[i]);
                }
            });
        };
        for (const std::size_t rows : {1U, 2000U}) {
            check(draw_problem<float>(rows, 9, classes, Values::near_ties, random));
            check(draw_problem<double>(rows, 9, classes, Values::near_ties, random));
        }
    }
}

TEST(Penalties, FollowTheDenseFormulasInEveryStorage) {
    std::mt19937_64 random(6);
    for (const Penalty penalty : {Penalty{0, 0.001}, Penalty{0, 0.3}, Penalty{0.02, 0},
                                  Penalty{0.02, 0.01}, Penalty{0.1, 0.4}, Penalty{0.01, 2}}) {
        for (const std::size_t classes : {2U, 4U}) {
            SCOPED_TRACE(::testing::Message() << penalty.l1 << " " << penalty.l2 << " " << classes);
            auto problem = draw_problem<double>(300, 23, classes, Values::gaussian, random);
            // Rare columns make the sparse form put off many moves at a time.
            for (std::size_t i = 0; i < problem.x.size(); ++i) {
                if (i % 23 > 5 && random() % 8 != 0) problem.x[i] = 0;
            }
            Options options = {
                .algorithm = Algorithm::primal, .epochs = 3, .rate = 0.9, .penalty = penalty};
            if (classes == 4) options.max_updates = 200;
            const LinearModel expected = PlainRule<double>(problem, options).model();
            in_every_storage(problem, [&](const Rows& rows) {
                const LinearModel model = fitted({rows, problem.y}, classes, options);
                ASSERT_EQ(model.bias, expected.bias);
                for (std::size_t k = 0; k < model.planes(); ++k) {
                    for (std::size_t j = 0; j < 23; ++j)
                        ASSERT_NEAR(model.weight(k, j), expected.weight(k, j), 1e-9);
                }
            });
        }
    }
}

TEST(Loss, IsThePlainRulesToRounding) {
    std::mt19937_64 random(7);
    const auto problem = draw_problem<double>(200, 10, 4, Values::gaussian, random);
    for (const Multiclass multiclass : {Multiclass::ovr, Multiclass::joint}) {
        const Options options = {.epochs = 3, .multiclass = multiclass};
        Report report;
        fitted(problem.examples(), 4, options, &report);
        const PlainRule<double> plain(problem, options);
        for (std::size_t epoch = 0; epoch < 3; ++epoch) {
            EXPECT_NEAR(report.loss_per_epoch.at(epoch), plain.loss_per_epoch[epoch], 1e-9);
        }
    }
}

}  // namespace
}  // namespace rosenblatt::test
