#include "model/model_json.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "rosenblatt/names.hpp"

namespace rosenblatt {
namespace {

using Json = nlohmann::json;

template <class T, class Plain>
concept Is = std::is_same_v<std::remove_const_t<T>, Plain>;

// Each type lists its fields once, for both writing and reading.

void list_fields(auto field, Is<Penalty> auto& penalty) {
    field("l1", penalty.l1);
    field("l2", penalty.l2);
}

void list_fields(auto field, Is<Plateau> auto& plateau) {
    field("tolerance", plateau.tolerance);
    field("patience", plateau.patience);
}

void list_fields(auto field, Is<Kernel> auto& kernel) {
    field("kind", kernel.kind);
    field("degree", kernel.degree);
    field("gamma", kernel.gamma);
    field("coef0", kernel.coef0);
}

/// Only the parts that aren't tensors.
void list_fields(auto field, Is<KernelModel> auto& model) {
    field("kernel", model.kernel);
    field("planes", model.planes);
    field("features", model.support.features);
    field("tally", model.tally);
}

/// The threads and the trace are left out, since they have no bearing on the model.
void list_fields(auto field, Is<Options> auto& options) {
    field("algorithm", options.algorithm);
    field("epochs", options.epochs);
    field("max_updates", options.max_updates);
    field("rate", options.rate);
    field("margin", options.margin);
    field("order", options.order);
    field("seed", options.seed);
    field("multiclass", options.multiclass);
    field("class_weights", options.class_weights);
    field("balance_classes", options.balance_classes);
    field("learn_bias", options.learn_bias);
    field("init", options.init);
    field("given_weights", options.given_weights);
    field("kernel", options.kernel);
    field("vote", options.vote);
    field("penalty", options.penalty);
    field("plateau", options.plateau);
}

void list_fields(auto field, Is<Classes> auto& classes) {
    field("names", classes.names);
    field("rest", classes.rest);
    field("left_out", classes.left_out);
}

void list_fields(auto field, Is<Column> auto& column) {
    field("name", column.name);
    field("position", column.position);
    field("kind", column.kind);
    field("center", column.center);
    field("scale", column.scale);
    field("fill", column.fill);
    field("categories", column.categories);
    field("day_first", column.day_first);
    field("unit", column.unit);
}

void list_fields(auto field, Is<TableSchema> auto& schema) {
    field("columns", schema.columns);
    field("named", schema.named);
    field("width", schema.width);
    field("label_position", schema.label_position);
    field("label_name", schema.label_name);
    field("weight_name", schema.weight_name);
}

template <class T>
concept Simple = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;
template <class T>
concept Optional = requires(T value) {
    value.has_value();
};
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
Json write(const T& value) {
    Json json;
    if constexpr (Simple<T>) {
        json = value;
    } else if constexpr (std::is_enum_v<T>) {
        json = name_of(value);
    } else if constexpr (Optional<T>) {
        if (value) json = write(*value);
    } else if constexpr (List<T>) {
        json = Json::array();
        for (const auto& item : value) json.push_back(write(item));
    } else {
        list_fields([&](const char* name, const auto& field) { json[name] = write(field); }, value);
    }
    return json;
}

template <class T>
void read(const Json& json, T& value) {
    if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, bool>) {
        // A plain conversion would take any number, and is undefined for one such as 1e30.
        if (!json.is_number_unsigned() || !std::in_range<T>(json.get<std::uint64_t>()))
            throw OptionError("a count or a place is out of range");
        json.get_to(value);
    } else if constexpr (Simple<T>) {
        json.get_to(value);
    } else if constexpr (std::is_enum_v<T>) {
        value = parse_choice<T>(json.get<std::string>());
    } else if constexpr (Optional<T>) {
        if (!json.is_null()) read(json, value.emplace(typename T::value_type{}));
    } else if constexpr (List<T>) {
        for (const Json& item : json) read(item, value.emplace_back());
    } else {
        list_fields(
            [&](const char* name, auto& field) {
                if (json.contains(name)) read(json.at(name), field);
            },
            value);
    }
}

template <class T>
T parse(const std::string& text) {
    T value;
    read(Json::parse(text), value);
    return value;
}

}  // namespace

std::string to_json(const Options& options) { return write(options).dump(); }
std::string to_json(const Classes& classes) { return write(classes).dump(); }
std::string to_json(const TableSchema& schema) { return write(schema).dump(); }
std::string to_json(const KernelModel& model) { return write(model).dump(); }

KernelModel kernel_model_from_json(const std::string& text) { return parse<KernelModel>(text); }
Options options_from_json(const std::string& text) { return parse<Options>(text); }
Classes classes_from_json(const std::string& text) { return parse<Classes>(text); }
TableSchema table_schema_from_json(const std::string& text) { return parse<TableSchema>(text); }

}  // namespace rosenblatt
