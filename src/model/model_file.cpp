// The layout of a model file is described in docs/model-file.md.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/bytes.hpp"
#include "io/output_file.hpp"
#include "model/model.hpp"
#include "model/model_json.hpp"
#include "model/tensor_file.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

constexpr std::string_view format_version = "1";

void add_planes(TensorFile& file, const std::string& prefix, const LinearModel& planes) {
    std::visit([&](const auto& weights) { file.add(prefix + "weights", weights, planes.planes()); },
               planes.weights);
    file.add(prefix + "bias", planes.bias);
}

LinearModel get_planes(const TensorFile& file, const std::string& prefix) {
    const std::string name = prefix + "weights";
    if (file.has<float>(name)) return {file.get<float>(name), file.get<double>(prefix + "bias")};
    return {file.get<double>(name), file.get<double>(prefix + "bias")};
}

void write_model(const Model& model, const std::function<void(std::string_view)>& write) {
    check(model);
    TensorFile file;
    file.metadata = {{"format", "rosenblatt"}, {"version", std::string(format_version)}};
    if (!model.annotation.empty()) file.metadata["front_end"] = model.annotation;
    add_planes(file, "", model.predictor);

    std::vector<std::uint64_t> passes;
    if (const auto& state = model.state) {
        const std::size_t planes = state->last.planes();
        if (state->last != model.predictor) add_planes(file, "state.", state->last);
        file.add("state.weight_sums", state->weight_sums, planes);
        file.add("state.bias_sums", state->bias_sums);
        file.add("state.penalty_paid", state->penalty_paid, planes);
        file.add("state.visits", state->visits);
        file.add("state.separated", state->separated);
        file.add("state.passes", passes = {state->passes});
    }
    try {
        file.metadata["classes"] = to_json(model.classes);
        file.metadata["options"] = to_json(resolve(model.options));
        std::vector<std::uint64_t> width;
        if (const auto* indexed = std::get_if<IndexedSchema>(&model.schema)) {
            file.add("schema.indices", indexed->indices);
            file.add("schema.divisors", indexed->divisors);
            file.add("schema.width", width = {indexed->width});
        } else {
            file.metadata["schema"] = to_json(std::get<TableSchema>(model.schema));
        }
        file.write(write);
    } catch (const nlohmann::json::type_error&) {
        throw InputError("the names in a model must be UTF-8 text");
    }
}

Model read_model(const TensorFile& file) {
    if (const std::string& version = file.metadata.at("version"); version != format_version) {
        throw InputError(
            fmt::format("the model has format version {}, and this Rosenblatt reads version {}\n  "
                        "(upgrade to open it)",
                        printable(version), format_version));
    }
    Model model = {{},
                   classes_from_json(file.metadata.at("classes")),
                   get_planes(file, ""),
                   resolve(options_from_json(file.metadata.at("options")))};
    if (file.metadata.contains("front_end")) model.annotation = file.metadata.at("front_end");
    if (file.metadata.contains("schema")) {
        model.schema = table_schema_from_json(file.metadata.at("schema"));
    } else {
        model.schema = IndexedSchema{file.get<std::uint32_t>("schema.indices"),
                                     file.get<double>("schema.divisors"),
                                     file.get<std::uint64_t>("schema.width").at(0)};
    }
    if (file.tensors.contains("state.passes")) {
        model.state = {.last = file.tensors.contains("state.weights") ? get_planes(file, "state.")
                                                                      : model.predictor,
                       .weight_sums = file.get<double>("state.weight_sums"),
                       .bias_sums = file.get<double>("state.bias_sums"),
                       .penalty_paid = file.get<double>("state.penalty_paid"),
                       .visits = file.get<std::uint64_t>("state.visits"),
                       .separated = file.get<std::uint8_t>("state.separated"),
                       .passes = file.get<std::uint64_t>("state.passes").at(0)};
    }
    check(model);
    return model;
}

}  // namespace

std::string to_bytes(const Model& model) {
    std::string bytes;
    write_model(model, [&](std::string_view part) { bytes += part; });
    return bytes;
}

Model from_bytes(std::string_view bytes) {
    try {
        return read_model(TensorFile::parse(bytes));
    } catch (const nlohmann::json::exception&) {
        throw InputError("the model is not valid: its description is malformed");
    } catch (const std::out_of_range&) {
        throw InputError("the model is not valid: a part is missing");
    } catch (const OptionError& error) {
        throw InputError(fmt::format("the model is not valid: {}", printable(error.what())));
    }
}

void save(const Model& model, const std::filesystem::path& path) {
    OutputFile file(path);
    write_model(model, [&](std::string_view part) { file.write(part); });
    file.commit();
}

Model load(const std::filesystem::path& path) {
    const Bytes bytes = read_bytes(path);
    try {
        return from_bytes(bytes.view);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", bytes.name, error.what()));
    }
}

}  // namespace rosenblatt
