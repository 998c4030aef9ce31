// The dual, pocket, voted and kernel learners on every target, thread count and storage.
// tests/python/test_learners.py checks them against their definitions.

#include "samples.hpp"

namespace rosenblatt::test {
namespace {

template <class T>
std::vector<double> scores_of(const Predictor& predictor, const Problem<T>& problem,
                              unsigned threads = 1) {
    std::vector<Label> labels(problem.rows);
    std::vector<double> scores(problem.rows * plane_count(predictor));
    predict(std::get<KernelModel>(predictor), problem.dense(), labels, scores, threads);
    return scores;
}

TEST(Learners, VotedAndPocketAreTheSameEverywhere) {
    std::mt19937_64 random(1);
    for (const std::size_t classes : {2U, 5U}) {
        const auto problem = draw_problem<float>(300, 21, classes, Values::near_ties, random);
        const auto sparse = problem.sparse<std::int32_t>(true);
        for (const Multiclass multiclass : {Multiclass::ovr, Multiclass::joint}) {
            const Options voted = {.algorithm = Algorithm::voted,
                                   .epochs = 3,
                                   .multiclass = multiclass,
                                   .init = Init::random};
            const Options pocket = {
                .algorithm = Algorithm::pocket, .max_updates = 90, .multiclass = multiclass};
            const auto votes =
                scores_of(learn(problem.examples(), classes, voted).predictor, problem);
            const auto best =
                std::get<LinearModel>(learn(problem.examples(), classes, pocket).predictor);
            on_every_target([&] {
                for (const Rows& rows : {problem.dense(), sparse.view()}) {
                    EXPECT_EQ(
                        scores_of(learn({rows, problem.y}, classes, voted).predictor, problem),
                        votes);
                    EXPECT_EQ(
                        std::get<LinearModel>(learn({rows, problem.y}, classes, pocket).predictor),
                        best);
                }
            });
        }
    }
}

TEST(Learners, ALinearKernelMakesThePrimalUpdatesWhereArithmeticIsExact) {
    std::mt19937_64 random(2);
    for (const Order order :
         {Order::cyclic, Order::shuffle, Order::restart, Order::random_mistake}) {
        for (const Multiclass multiclass : {Multiclass::ovr, Multiclass::joint}) {
            // The products of a few very long rows come from a table.
            const bool wide = order == Order::shuffle && multiclass == Multiclass::joint;
            const auto problem =
                draw_problem<float>(wide ? 70 : 150, wide ? 4100 : 1 + random() % 70,
                                    2 + random() % 3, Values::ties, random);
            Options options = {.algorithm = Algorithm::primal,
                               .epochs = 20,
                               .max_updates = 300,
                               .margin = 0.25,
                               .order = order,
                               .multiclass = multiclass,
                               .kernel = {KernelKind::linear},
                               .vote = Vote::last};
            const Learnt primal = learn(problem.examples(), problem.classes, options);
            options.algorithm = Algorithm::kernel;
            const auto sparse = problem.sparse<std::int64_t>(true);
            on_every_target([&] {
                for (const Rows& rows : {problem.dense(), sparse.view()}) {
                    const Learnt kernel = learn({rows, problem.y}, problem.classes, options);
                    EXPECT_EQ(kernel.report.updates_per_epoch, primal.report.updates_per_epoch);
                    EXPECT_EQ(kernel.report.loss_per_epoch, primal.report.loss_per_epoch);
                    EXPECT_EQ(predict(kernel.predictor, rows), predict(primal.predictor, rows));
                }
            });
        }
    }
}

TEST(Learners, KernelValuesAgreeBetweenTargets) {
    std::mt19937_64 random(3);
    const auto problem = draw_problem<float>(131, 13, 3, Values::gaussian, random);
    for (const KernelKind kind : {KernelKind::rbf, KernelKind::poly}) {
        const Predictor model =
            learn(problem.examples(), 3,
                  {.algorithm = Algorithm::kernel, .epochs = 2, .kernel = {kind}})
                .predictor;
        const auto expected = scores_of(model, problem);
        on_every_target([&] {
            const auto scores = scores_of(model, problem);
            for (std::size_t i = 0; i < scores.size(); ++i)
                ASSERT_NEAR(scores[i], expected[i], 1e-4);
        });
    }
}

TEST(Learners, KernelAndPocketModelsDontDependOnTheThreadCount) {
    std::mt19937_64 random(4);
    const auto problem = draw_problem<float>(4500, 20, 4, Values::gaussian, random);
    for (Options options :
         {Options{.algorithm = Algorithm::kernel, .epochs = 2},
          Options{.algorithm = Algorithm::kernel, .max_updates = 1900, .vote = Vote::voted},
          Options{.algorithm = Algorithm::pocket, .max_updates = 50}}) {
        const auto bytes_with = [&](unsigned threads) {
            options.threads = threads;
            return to_bytes({plain_schema(20),
                             {{"a", "b", "c", "d"}},
                             learn(problem.examples(), 4, options).predictor,
                             options});
        };
        const std::string expected = bytes_with(1);
        for (const unsigned threads : {2U, 7U}) EXPECT_TRUE(bytes_with(threads) == expected);
        EXPECT_TRUE(to_bytes(from_bytes(expected)) == expected);
    }
}

TEST(Learners, AKernelRunOnManyThreadsCanBeCancelled) {
    std::mt19937_64 random(5);
    const auto problem = draw_problem<double>(6000, 30, 2, Values::gaussian, random);
    EXPECT_THROW(
        learn(problem.examples(), 2, {.algorithm = Algorithm::kernel, .epochs = 1000, .threads = 4},
              [](const Progress& /*progress*/) { return false; }),
        Cancelled);
}

}  // namespace
}  // namespace rosenblatt::test
