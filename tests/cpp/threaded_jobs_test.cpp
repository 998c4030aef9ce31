// Whole jobs on files that are big enough to be shared out, which the thread sanitizer watches.

#include <fmt/core.h>

#include "jobs/streaming.hpp"
#include "rosenblatt/jobs.hpp"
#include "samples.hpp"
#include "text_file.hpp"

namespace rosenblatt::test {
namespace {

template <class Line>
void expect_the_same_on_any_threads(Line line) {
    std::mt19937_64 random(1);
    std::string text;
    while (text.size() < 600'000) text += line(random);
    const TextFile saved(text);
    const DataFile file = {saved.path()};
    // Just large enough that a second thread reads the next piece or batch.
    constexpr StreamSizes sizes = {.piece = 300'000, .batch = 270'000};
    const auto results_with = [&](unsigned threads) {
        const Options options = {.epochs = 2, .threads = threads};
        const Model model = train(file, {}, options).model;
        return std::tuple(to_bytes(model), predict(model, file, {}, {}, threads).labels,
                          cross_validate(file, 2, {}, options).fold_accuracies,
                          to_bytes(train_streaming(file, {}, options, {}, {}, sizes).model));
    };
    EXPECT_TRUE(results_with(4) == results_with(1));
}

TEST(Jobs, ATableGivesTheSameOnAnyThreads) {
    expect_the_same_on_any_threads([](std::mt19937_64& random) {
        const auto number = random() % 1000;
        return fmt::format("{}.5,2024-03-1{},kind{},\"word{} word{}\nword{}\",class{}\n", number,
                           random() % 10, random() % 7, random() % 50, random() % 50, random() % 50,
                           number / 400);
    });
}

TEST(Jobs, LibsvmGivesTheSameOnAnyThreads) {
    expect_the_same_on_any_threads([](std::mt19937_64& random) {
        std::string line = std::to_string(random() % 2);
        for (std::size_t i = 0; i < 20; ++i)
            line += fmt::format(" {}:{}", 5000 * i + random() % 5000, random() % 9);
        return line + '\n';
    });
}

}  // namespace
}  // namespace rosenblatt::test
