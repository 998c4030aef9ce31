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
        std::string changed = bytes;
        changed[place] ^= 0x20;
        EXPECT_THROW(from_bytes(changed), InputError);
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
}

TEST(ModelFile, NeverHoldsNaN) {
    Model model = small_model();
    std::get<LinearModel>(model.predictor).bias[0] = std::nan("");
    EXPECT_TRUE(contains(error_of([&] { to_bytes(model); }), "NaN"));
}

}  // namespace
}  // namespace rosenblatt::test
