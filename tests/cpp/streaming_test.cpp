// However a file is cut into pieces, chunks and batches, it gives what it gives in memory.

#include "jobs/streaming.hpp"

#include <fmt/format.h>

#include "evaluate/metrics.hpp"
#include "samples.hpp"
#include "text_file.hpp"

namespace rosenblatt::test {
namespace {

constexpr std::array<StreamSizes, 3> small_sizes = {
    {{3000, 1, 700}, {9001, 300, 5000}, {40'000, 2000, 20'000}}};

std::string awkward_table(std::size_t rows, std::size_t towns, const std::string& line_end) {
    std::mt19937_64 random(towns);
    std::normal_distribution<> normal;
    std::string text =
        "Loans" + line_end + line_end + "id,income,town,day,note,weight,label" + line_end;
    for (std::size_t i = 0; i < rows; ++i) {
        const double income = normal(random);
        const std::string note = towns < 5 ? "none"
                                           : fmt::format("\"word{} and,{}word{} \"\"too\"\"\"",
                                                         random() % 50, line_end, random() % 9);
        text += fmt::format(
            "{},{},town{},2024-03-{:02},{},{},{}{}", i,
            i % 37 == 5 ? "?" : fmt::format("{:.4f}", 1e3 + income), random() % towns,
            1 + random() % 28, note, random() % 4,
            i % 101 == 7 ? ""
                         : std::array{"a", "b", "c"}[income + normal(random) > 0 ? 0 : 1 + i % 2],
            i % 97 == 0 ? line_end + line_end : line_end);
    }
    return text + "Total,1,,,,2," + line_end;
}

std::string libsvm_lines(std::size_t rows, std::size_t spread) {
    std::mt19937_64 random(spread);
    std::string text;
    for (std::size_t i = 0; i < rows; ++i) {
        text += fmt::format("{} {}:{} {}:0.5 # row\n", i % 3, (1 + i % 3 + random() % 2) * spread,
                            random() % (2 + i), (5 + random() % (1 + i / 20)) * spread);
    }
    return text;
}

void expect_as_in_memory(const DataFile& file, const DataOptions& data) {
    for (Options options :
         {Options{}, Options{.algorithm = Algorithm::primal, .epochs = 3, .balance_classes = true},
          Options{.max_updates = 300, .multiclass = Multiclass::ovr}}) {
        options.order = Order::cyclic;
        Training expected = train(file, data, options);
        for (const StreamSizes sizes : small_sizes) {
            SCOPED_TRACE(sizes.piece);
            Training found = train_streaming(file, data, options, {}, {}, sizes);
            EXPECT_EQ(found.report.updates_per_epoch, expected.report.updates_per_epoch);
            EXPECT_EQ(found.evaluation.confusion, expected.evaluation.confusion);
            EXPECT_EQ(found.evaluation.reading.notes, expected.evaluation.reading.notes);
            // It is fitted on another sample of the rows.
            found.model.temperature = expected.model.temperature;
            EXPECT_TRUE(to_bytes(found.model) == to_bytes(expected.model));
        }
    }
}

TEST(Streaming, TablesInFileOrderGiveTheSameModel) {
    for (const auto& [towns, line_end] : {std::pair(3U, "\n"), {40U, "\r\n"}, {7U, "\r"}}) {
        const TextFile file(awkward_table(2500, towns, line_end));
        expect_as_in_memory({file.path()}, {.weight = "weight"});
        expect_as_in_memory({file.path()}, {.classes = {"c", "a"}});
    }
}

TEST(Streaming, NumbersThatTurnOutToBeCategoriesKeepTheirSpelling) {
    const std::vector<std::string> codes = {
        "-0.50", "0.12345678901234567", "007", "1e3", "12.0", "x", "y"};
    std::string text = "code,a,b,c,d,e,f,g,h,i,j,label\n";
    for (std::size_t i = 0; i < 6000; ++i) {
        text += fmt::format("{},1,2,3,4,5,6,7,8,9,{},{}.0\n", codes[i < 4000 ? i % 5 : 5 + i % 2],
                            i % 11, i % 3);
    }
    const TextFile file(text);
    const Model model = train({file.path()}).model;
    const Column& column = std::get<TableSchema>(model.schema).columns[0];
    EXPECT_TRUE(std::ranges::is_permutation(column.categories, codes));
    EXPECT_EQ(model.classes.names, (std::vector<std::string>{"0.0", "1.0", "2.0"}));
    expect_as_in_memory({file.path()}, {});
}

TEST(Streaming, LibsvmInFileOrderGivesTheSameModel) {
    for (const std::size_t spread : {1U, 1'000'003U}) {
        const TextFile file(libsvm_lines(2500, spread));
        expect_as_in_memory({file.path()}, {});
        expect_as_in_memory({file.path()}, {.classes = {"0", "2"}});
    }
}

TEST(Streaming, ABatchMayHaveNoEntries) {
    std::string text;
    for (int i = 0; i < 200; ++i) text += "0\n1\n";
    expect_as_in_memory(
        {.path = TextFile(text + libsvm_lines(30, 50)).path(), .format = Format::libsvm}, {});
}

TEST(Streaming, IdxInFileOrderGivesTheSameModel) {
    using namespace std::string_literals;
    std::string values = "\0\0\x08\x02\0\0\x08\0\0\0\0\x09"s;
    std::string labels = "\0\0\x08\x01\0\0\x08\0"s;
    std::mt19937 random(1);
    for (std::size_t i = 0; i < 2048; ++i) {
        for (std::size_t j = 0; j < 9; ++j) values += static_cast<char>(random() % (2 + i / 20));
        labels += static_cast<char>(values.back() % 3);
    }
    const TextFile images(values);
    const TextFile answers(labels);
    expect_as_in_memory({.path = images.path(), .labels_path = answers.path()}, {});
}

TEST(Streaming, ErrorsNameTheSameLine) {
    for (const std::string& text :
         {awkward_table(1500, 9, "\r\n") + "7,12k,town1,2024-03-01,none,1,a\r\n",
          awkward_table(900, 3, "\n") + "1,\"open\n", libsvm_lines(1500, 1) + "1 3:x\n"}) {
        const TextFile file(text);
        const std::string expected = error_of([&] { train({file.path()}); });
        EXPECT_TRUE(contains(expected, ", line "));
        for (const StreamSizes sizes : small_sizes)
            EXPECT_EQ(error_of([&] { train_streaming({file.path()}, {}, {}, {}, {}, sizes); }),
                      expected);
    }
}

TEST(Streaming, ErrorsFoundInTheCacheNameTheirLine) {
    const TextFile file("# above\r\n\r\n" + libsvm_lines(1000, 1) + "\n2 4:1e300\n" +
                        libsvm_lines(500, 1));
    for (const StreamSizes sizes : small_sizes) {
        const std::string found = error_of(
            [&] { train_streaming({file.path()}, {.scale = Scale::none}, {}, {}, {}, sizes); });
        EXPECT_TRUE(contains(found, ", line 1004, feature 4: 1e+300 is too large"));
    }
}

TEST(Streaming, ASortedFileLosesNothingAndResumesOnAnyThreads) {
    std::mt19937_64 random(2);
    const auto problem = draw_problem<double>(40'000, 8, 5, Values::gaussian, random);
    std::string text;
    for (Label label = 0; label < 5; ++label) {
        for (std::size_t i = 0; i < problem.rows; ++i) {
            if (problem.y[i] == label)
                text += fmt::format("{:.3f},{}\n",
                                    fmt::join(std::span(problem.x).subspan(8 * i, 8), ","), label);
        }
    }
    const TextFile file(text);
    const auto stream = [&](std::uint64_t epochs, unsigned threads, const Model* from) {
        return train_streaming({file.path()}, {}, {.epochs = epochs, .threads = threads}, {},
                               {.resume = from}, {50'000, 200, 200'000});
    };
    const Training ten = stream(10, 2, nullptr);
    EXPECT_NEAR(ten.evaluation.accuracy, train({file.path()}).evaluation.accuracy, 0.005);
    const Model five = stream(5, 1, nullptr).model;
    EXPECT_EQ(stream(5, 3, &five).model.state, ten.model.state);
}

TEST(AreaUnderCurve, StaysCloseOnceScoresAreMerged) {
    std::mt19937_64 random(3);
    std::vector<double> scores(2'200'000);
    std::vector<Label> labels;
    for (double& score : scores)
        score = labels.emplace_back(static_cast<Label>(labels.size() % 2)) * 0.5 +
                static_cast<double>(random() >> 11U) * 0x1p-53;
    AreaUnderCurve area;
    area.add(scores, labels, {});
    // Two uniform spreads that overlap by half.
    EXPECT_NEAR(std::move(area).result().value(), 0.875, 0.001);
}

}  // namespace
}  // namespace rosenblatt::test
