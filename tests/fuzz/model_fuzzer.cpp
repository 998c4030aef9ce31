#include <algorithm>

#include "harness.hpp"
#include "model/tensor_file.hpp"
#include "rosenblatt/trainer.hpp"

using namespace rosenblatt;

namespace {

/// With its header's length and its checksum put right, or no change would get past them.
std::string repaired(std::string bytes) {
    constexpr std::string_view header_end = "]}}";
    constexpr std::size_t past_checksum = 64;
    const std::size_t end = bytes.find(header_end, past_checksum);
    if (end == std::string::npos) return bytes;
    const std::size_t data =
        std::min(bytes.size(), bytes.find_first_not_of(' ', end + header_end.size()));
    std::string front = bytes.substr(0, data);
    TensorFile::seal(front, {std::string_view(bytes).substr(data)});
    return bytes.replace(0, data, front);
}

DataFile data_for(const Schema& schema) {
    const auto* indexed = std::get_if<IndexedSchema>(&schema);
    if (indexed == nullptr) return {fuzz::saved("loans.csv")};
    if (indexed->width == 0) return {fuzz::saved("sparse.svm")};
    return {.path = fuzz::saved("pixels.idx"), .labels_path = fuzz::saved("pixels.labels")};
}

/// As Python does: predicts for a matrix, and trains on.
void use_on_matrix(const Model& model) {
    const std::size_t columns = matrix_columns(model.schema);
    if (columns > 10'000) return;
    const std::vector<double> values(std::max(columns, feature_count(model.schema)), 0.5);
    const auto row_of = [&](std::size_t size) {
        return Dense<double>{std::span(values).first(size), 1, size};
    };
    std::vector<Label> labels(1);
    fuzz::attempt([&] { predict(model, row_of(columns), labels, {}, 1); });
    if (!model.state) return;
    fuzz::attempt([&] {
        Trainer(*model.state, model.options)
            .partial_fit({row_of(feature_count(model.schema)), labels});
    });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const std::string file = repaired({bytes, bytes + size});
    std::optional<Model> model;
    if (!fuzz::attempt([&] { model = from_bytes(file); })) return 0;
    fuzz::save_and_load(*model);
    fuzz::use(*model, data_for(model->schema));
    use_on_matrix(*model);
    return 0;
}
