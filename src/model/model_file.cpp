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

std::variant<std::vector<double>, std::vector<float>> get_reals(const TensorFile& file,
                                                                const std::string& name) {
    if (file.has<float>(name)) return file.get<float>(name);
    return file.get<double>(name);
}

LinearModel get_planes(const TensorFile& file, const std::string& prefix) {
    return {get_reals(file, prefix + "weights"), file.get<double>(prefix + "bias")};
}

/// A term is a row of five doubles, which hold its two indices exactly.
constexpr std::size_t term_size = 5;

void add_kernel_model(TensorFile& file, const KernelModel& model, std::vector<double>& terms) {
    const SupportVectors& support = model.support;
    file.metadata["expansion"] = to_json(model);
    std::visit(
        [&](const auto& values) {
            file.add("support.values", values, support.offsets.empty() ? support.size() : 0);
        },
        support.values);
    file.add("support.indices", support.indices);
    file.add("support.offsets", support.offsets);
    file.add("support.center", support.center);
    file.add("support.squared_norms", support.squared_norms);
    file.add("support.rows", support.rows);
    for (const Term& term : model.terms) {
        terms.insert(terms.end(),
                     {static_cast<double>(term.vector), static_cast<double>(term.plane),
                      term.coefficient, term.bias, term.votes});
    }
    file.add("terms", terms, model.terms.size());
}

KernelModel get_kernel_model(const TensorFile& file) {
    KernelModel model = kernel_model_from_json(file.metadata.at("expansion"));
    model.support = {model.support.features,
                     get_reals(file, "support.values"),
                     file.get<std::uint32_t>("support.indices"),
                     file.get<std::uint64_t>("support.offsets"),
                     file.get<double>("support.center"),
                     file.get<double>("support.squared_norms"),
                     file.get<std::int64_t>("support.rows")};
    const auto index = [](double value) {
        return value >= 0 && value < UINT32_MAX ? static_cast<std::uint32_t>(value) : UINT32_MAX;
    };
    const auto terms = file.get<double>("terms");
    for (std::size_t at = 0; at + term_size <= terms.size(); at += term_size) {
        model.terms.push_back(
            {index(terms[at]), index(terms[at + 1]), terms[at + 2], terms[at + 3], terms[at + 4]});
    }
    return model;
}

void write_model(const Model& model, const std::function<void(std::string_view)>& write) {
    check(model);
    TensorFile file;
    file.metadata = {{"format", "rosenblatt"}, {"version", std::string(format_version)}};
    if (!model.annotation.empty()) file.metadata["front_end"] = model.annotation;
    const auto* linear = std::get_if<LinearModel>(&model.predictor);
    std::vector<double> terms;
    linear != nullptr ? add_planes(file, "", *linear)
                      : add_kernel_model(file, std::get<KernelModel>(model.predictor), terms);
    if (const auto& dual = model.dual) {
        file.add("dual.rows", dual->rows);
        file.add("dual.alpha", dual->alpha, plane_count(model.predictor));
        file.add("dual.gram", dual->gram, dual->rows.size());
    }

    const std::vector<double> temperature(model.temperature ? 1 : 0, model.temperature.value_or(1));
    file.add("temperature", temperature);
    file.add("features.means", model.feature_means);
    file.add("features.variances", model.feature_variances);

    std::vector<std::uint64_t> passes;
    if (const auto& state = model.state) {
        const std::size_t planes = state->last.planes();
        if (linear == nullptr || state->last != *linear) add_planes(file, "state.", state->last);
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
                   file.metadata.contains("expansion") ? Predictor(get_kernel_model(file))
                                                       : get_planes(file, ""),
                   resolve(options_from_json(file.metadata.at("options")))};
    if (file.metadata.contains("front_end")) model.annotation = file.metadata.at("front_end");
    if (file.metadata.contains("schema")) {
        model.schema = table_schema_from_json(file.metadata.at("schema"));
    } else {
        model.schema = IndexedSchema{file.get<std::uint32_t>("schema.indices"),
                                     file.get<double>("schema.divisors"),
                                     file.get<std::uint64_t>("schema.width").at(0)};
    }
    for (const double temperature : file.get<double>("temperature"))
        model.temperature = temperature;
    model.feature_means = file.get<double>("features.means");
    model.feature_variances = file.get<double>("features.variances");
    if (file.tensors.contains("dual.rows")) {
        model.dual = {file.get<std::uint64_t>("dual.rows"), file.get<double>("dual.alpha"),
                      file.get<double>("dual.gram")};
    }
    if (file.tensors.contains("state.passes")) {
        model.state = {
            .last = get_planes(file, file.tensors.contains("state.weights") ? "state." : ""),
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
