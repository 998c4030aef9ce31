#include <numeric>

#include "model/tensor_file.hpp"
#include "samples.hpp"

namespace rosenblatt::test {
namespace {

Model small_model() {
    const Problem<float> problem = {
        4, 3, 2, {0.5, 1, 0, -1, 0, 1, 2, 1, 0, 0.1F, 0, 1}, {0, 1, 1, 0}};
    Trainer trainer(3, 2, {.epochs = 3, .class_weights = {1, 0.1}, .plateau = Plateau()});
    trainer.fit(problem.examples());
    const TableSchema schema = {{{"年齢", 0, ColumnKind::number, 0.1, 1.0 / 3, 0.1},
                                 {"job", 2, ColumnKind::category, 0, 1, {}, {"a\"b", "c"}}},
                                true,
                                3,
                                1,
                                "approved"};
    return {schema,          {{"no", "yes"}, {}, {"maybe"}},
            trainer.model(), trainer.options(),
            trainer.state(), std::nullopt,
            "note"};
}

TEST(ModelFile, HoldsTheWholeModel) {
    const Model model = small_model();
    const Model loaded = from_bytes(to_bytes(model));
    EXPECT_EQ(std::get<LinearModel>(loaded.predictor), std::get<LinearModel>(model.predictor));
    EXPECT_EQ(loaded.state, model.state);
    EXPECT_EQ(loaded.classes.left_out, model.classes.left_out);
    EXPECT_EQ(loaded.options.class_weights, model.options.class_weights);
    EXPECT_EQ(loaded.annotation, "note");
    EXPECT_EQ(feature_names(loaded.schema),
              (std::vector<std::string>{"年齢", "job=a\"b", "job=c"}));
    EXPECT_EQ(in_file_units(loaded), in_file_units(model));
    EXPECT_EQ(to_bytes(loaded), to_bytes(model));
}

TEST(ModelFile, IsRefusedIfCutOrChangedAnywhere) {
    const std::string bytes = to_bytes(small_model());
    for (std::size_t place = 0; place < bytes.size(); ++place) {
        EXPECT_THROW(from_bytes(bytes.substr(0, place)), InputError);
        for (unsigned bit = 0; bit < 8; ++bit) {
            std::string changed = bytes;
            changed[place] ^= static_cast<char>(1U << bit);
            EXPECT_THROW(from_bytes(changed), InputError);
        }
    }
}

TEST(ModelFile, IsRefusedIfNewerOrInconsistent) {
    const std::string bytes = to_bytes(small_model());
    const auto error_with = [&](const std::string& key, const std::string& value) {
        TensorFile file = TensorFile::parse(bytes);
        file.metadata[key] = value;
        std::string changed;
        file.write([&](std::string_view part) { changed += part; });
        return error_of([&] { from_bytes(changed); });
    };
    EXPECT_TRUE(contains(error_with("version", "2"), "format version 2"));
    EXPECT_TRUE(
        contains(error_with("classes", R"({"names":["a"],"rest":[],"left_out":[]})"), "classes"));
    EXPECT_TRUE(contains(error_with("schema", "[1"), "malformed"));
    for (const std::string seed : {"1e30", "-1", "0.5"})
        EXPECT_TRUE(contains(error_with("options", R"({"seed":)" + seed + "}"), "out of range"));
}

TEST(ModelFile, IsRefusedIfAPlaceIsNotAWholeNumber) {
    const std::string bytes = to_bytes(small_model());
    const std::size_t header_end = bytes.find_first_not_of(' ', bytes.find("]}}") + 3);
    for (const std::string_view key : {R"("data_offsets":[)", R"("shape":[)"}) {
        std::string front = bytes.substr(0, header_end);
        front.insert(front.find(key) + key.size(), "1e30,");
        TensorFile::seal(front, {std::string_view(bytes).substr(header_end)});
        front += bytes.substr(header_end);
        EXPECT_TRUE(contains(error_of([&] { from_bytes(front); }), "malformed"));
    }
}

TEST(ModelFile, HoldsNoSizeOrKernelThatCannotBeUsed) {
    const KernelModel expansion = {
        {}, 1, {1, std::vector{1.0}, {}, {}, {}, {1}, {0}}, {{.votes = 1e308}}, Tally::by_sign};
    const Model good = {plain_schema(1), {{"a", "b"}}, expansion, {}};
    const auto error_after = [&](auto change) {
        Model model = good;
        change(std::get<IndexedSchema>(model.schema), std::get<KernelModel>(model.predictor));
        return error_of<Error>([&] { to_bytes(model); });
    };
    EXPECT_EQ(error_after([](auto&, auto&) {}), "");
    EXPECT_TRUE(contains(error_after([](auto& schema, auto&) { schema.width = SIZE_MAX; }),
                         "out of range"));
    EXPECT_TRUE(
        contains(error_after([](auto&, auto& model) { model.kernel.gamma = -1; }), "gamma"));
    EXPECT_TRUE(
        contains(error_after([](auto&, auto& model) { model.terms.resize(2, {.votes = 1e308}); }),
                 "a term"));
}

TEST(ModelFile, LeavesTheZerosOutOfTheState) {
    constexpr std::size_t features = 1001;
    std::mt19937_64 random(1);
    auto problem = draw_problem<float>(30, features, 3, Values::gaussian, random);
    for (std::size_t i = 0; i < problem.x.size(); ++i) {
        if (i % features % 8 != 0) problem.x[i] = 0;
    }
    const Learnt learnt = learn(problem.examples(), 3, {.epochs = 1});
    const std::string bytes =
        to_bytes({plain_schema(features), {{"a", "b", "c"}}, learnt.predictor, {}, learnt.state});
    EXPECT_EQ(from_bytes(bytes).state, learnt.state);
    const TensorFile file = TensorFile::parse(bytes);
    EXPECT_LT(file.get<double>("state.weight_sums").size(), features / 2);

    const auto error_after = [&](auto change) {
        TensorFile other = file;
        auto places = file.get<std::uint64_t>("state.weights.places");
        change(places);
        other.add("state.weights.places", places);
        std::string changed;
        other.write([&](std::string_view part) { changed += part; });
        return error_of([&] { from_bytes(changed); });
    };
    EXPECT_EQ(error_after([](auto&) {}), "");
    EXPECT_TRUE(contains(error_after([](auto& places) { places[0] ^= 2; }), "places"));
    EXPECT_TRUE(contains(error_after([](auto& places) { places.push_back(0); }), "places"));
    EXPECT_TRUE(contains(error_after([](auto& places) {
                             places[0] &= places[0] - 1;
                             places.back() |= std::uint64_t{1} << 63U;
                         }),
                         "places"));
}

TEST(ModelFile, LeavesOutOnlyTheSchemaOfAPlainMatrix) {
    // Longer than the pieces that a tensor is read in.
    constexpr std::size_t features = 5001;
    std::vector<double> weights(features);
    std::iota(weights.begin(), weights.end(), 0.5);
    const auto has_schema_after = [&](auto change) {
        Model model = {plain_schema(features), {{"a", "b"}}, LinearModel{weights, {1}}, {}};
        auto& schema = std::get<IndexedSchema>(model.schema);
        change(schema);
        const std::string bytes = to_bytes(model);
        const Model loaded = from_bytes(bytes);
        const auto& found = std::get<IndexedSchema>(loaded.schema);
        EXPECT_EQ(std::tie(found.indices, found.divisors, found.width),
                  std::tie(schema.indices, schema.divisors, schema.width));
        EXPECT_EQ(std::get<LinearModel>(loaded.predictor), std::get<LinearModel>(model.predictor));
        return TensorFile::parse(bytes).tensors.contains("schema.indices");
    };
    EXPECT_FALSE(has_schema_after([](auto&) {}));
    EXPECT_TRUE(has_schema_after([](auto& schema) { schema.divisors.back() = 0; }));
    EXPECT_TRUE(has_schema_after([](auto& schema) { schema.divisors.assign(features, 2); }));
    EXPECT_TRUE(has_schema_after([](auto& schema) { schema.width = 0; }));
    EXPECT_TRUE(has_schema_after([](auto& schema) { ++schema.width; }));
}

TEST(ModelFile, NeverHoldsNaN) {
    Model model = small_model();
    std::get<LinearModel>(model.predictor).bias[0] = std::nan("");
    EXPECT_TRUE(contains(error_of([&] { to_bytes(model); }), "NaN"));
}

}  // namespace
}  // namespace rosenblatt::test
