// The layout of a model file is described in docs/model-file.md.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/bytes.hpp"
#include "io/output_file.hpp"
#include "model/model.hpp"
#include "model/model_json.hpp"
#include "model/nonzeros.hpp"
#include "model/tensor_file.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

constexpr std::string_view format_version = "1";

using Reals = std::variant<std::vector<double>, std::vector<float>>;

Reals get_reals(const TensorFile& file, const std::string& name) {
    if (file.has<float>(name)) return file.get<float>(name);
    return file.get<double>(name);
}

void add_planes(TensorFile& file, const LinearModel& planes) {
    std::visit([&](const auto& weights) { file.add("weights", weights, planes.planes()); },
               planes.weights);
    file.add("bias", planes.bias);
}

LinearModel get_planes(const TensorFile& file) {
    return {get_reals(file, "weights"), file.get<double>("bias")};
}

/// `last_is_model` spares a copy of the weights.
void add_state(TensorFile& file, const TrainingState& state, bool last_is_model) {
    const auto add_like_weights = [&]<class T>(const std::string& name, const std::vector<T>& all) {
        auto nonzeros = Nonzeros<T>::of(all);
        if (!nonzeros) return file.add(name, all, state.last.planes());
        file.keep(name, std::move(nonzeros->values));
        file.keep(name + ".places", std::move(nonzeros->places));
    };
    if (!last_is_model) {
        std::visit([&](const auto& all) { add_like_weights("state.weights", all); },
                   state.last.weights);
        file.add("state.bias", state.last.bias);
    }
    add_like_weights("state.weight_sums", state.weight_sums);
    add_like_weights("state.penalty_paid", state.penalty_paid);
    file.add("state.bias_sums", state.bias_sums);
    file.add("state.visits", state.visits);
    file.add("state.separated", state.separated);
    file.keep("state.passes", std::vector{state.passes});
}

TrainingState get_state(const TensorFile& file, const Predictor& predictor) {
    const auto get_like_weights = [&]<class T>(const std::string& name, T /*type*/) {
        if (!file.tensors.contains(name + ".places")) return file.get<T>(name);
        return Nonzeros<T>{file.get<std::uint64_t>(name + ".places"), file.get<T>(name)}.with_zeros(
            plane_count(predictor) * feature_count(predictor));
    };
    const auto get_last = [&]() -> LinearModel {
        if (!file.tensors.contains("state.weights")) return get_planes(file);
        return {file.has<float>("state.weights") ? Reals(get_like_weights("state.weights", 0.0F))
                                                 : get_like_weights("state.weights", 0.0),
                file.get<double>("state.bias")};
    };
    return {.last = get_last(),
            .weight_sums = get_like_weights("state.weight_sums", 0.0),
            .bias_sums = file.get<double>("state.bias_sums"),
            .penalty_paid = get_like_weights("state.penalty_paid", 0.0),
            .visits = file.get<std::uint64_t>("state.visits"),
            .separated = file.get<std::uint8_t>("state.separated"),
            .passes = file.get<std::uint64_t>("state.passes").at(0)};
}

/// A term is a row of five doubles, which hold its two indices exactly.
constexpr std::size_t term_size = 5;

void add_kernel_model(TensorFile& file, const KernelModel& model) {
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
    std::vector<double> terms;
    for (const Term& term : model.terms) {
        terms.insert(terms.end(),
                     {static_cast<double>(term.vector), static_cast<double>(term.plane),
                      term.coefficient, term.bias, term.votes});
    }
    file.keep("terms", std::move(terms), model.terms.size());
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
    linear != nullptr ? add_planes(file, *linear)
                      : add_kernel_model(file, std::get<KernelModel>(model.predictor));
    if (const auto& dual = model.dual) {
        file.add("dual.rows", dual->rows);
        file.add("dual.alpha", dual->alpha, plane_count(model.predictor));
        file.add("dual.gram", dual->gram, dual->rows.size());
    }

    if (model.temperature) file.keep("temperature", std::vector{*model.temperature});
    file.add("features.means", model.feature_means);
    file.add("features.variances", model.feature_variances);

    if (model.state)
        add_state(file, *model.state,
                  linear != nullptr && are_identical(model.state->last.view(), linear->view()));
    try {
        file.metadata["classes"] = to_json(model.classes);
        file.metadata["options"] = to_json(resolve(model.options));
        if (const auto* indexed = std::get_if<IndexedSchema>(&model.schema)) {
            // The weights alone tell what `plain_schema` gave.
            if (linear == nullptr || indexed->width != indexed->indices.size() ||
                !all_ones(indexed->divisors)) {
                file.add("schema.indices", indexed->indices);
                file.add("schema.divisors", indexed->divisors);
                file.keep("schema.width", std::vector<std::uint64_t>{indexed->width});
            }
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
    Model model = {
        {},
        classes_from_json(file.metadata.at("classes")),
        file.metadata.contains("expansion") ? Predictor(get_kernel_model(file)) : get_planes(file),
        resolve(options_from_json(file.metadata.at("options")))};
    if (file.metadata.contains("front_end")) model.annotation = file.metadata.at("front_end");
    if (file.metadata.contains("schema")) {
        model.schema = table_schema_from_json(file.metadata.at("schema"));
    } else if (!file.tensors.contains("schema.indices") && !file.metadata.contains("expansion")) {
        model.schema = plain_schema(feature_count(model.predictor));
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
    if (file.tensors.contains("state.passes")) model.state = get_state(file, model.predictor);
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
