#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <unordered_map>

#include "arrays.hpp"
#include "bindings.hpp"
#include "evaluate/folds.hpp"
#include "learn/batch.hpp"
#include "rosenblatt/error.hpp"

namespace rosenblatt::python {
namespace {

/// Gives equal keys equal numbers in one pass, where numpy.unique would sort them all. The numbers
/// are in order of appearance. Returns where each first appears.
template <class Key, class KeyAt>
std::vector<std::size_t> number_keys(std::span<Label> numbers, KeyAt key_at) {
    std::vector<std::size_t> firsts;
    std::unordered_map<Key, Label> known;
    // Labels are few, so a small table in front of the map answers nearly always.
    std::array<std::pair<Key, Label>, 256> recent;
    recent.fill({Key(), -1});
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const Key key = key_at(i);
        auto& [last_key, number] = recent[(std::hash<Key>()(key) * 0x9e3779b97f4a7c15) >> 56U];
        if (number < 0 || last_key != key) [[unlikely]] {
            const auto [entry, is_new] = known.try_emplace(key, static_cast<Label>(firsts.size()));
            if (is_new) firsts.push_back(i);
            last_key = key;
            number = entry->second;
        }
        numbers[i] = number;
    }
    return firsts;
}

nb::object number_labels(nb::handle labels, std::size_t size, nb::handle out) {
    const Array items(labels);
    const OptionalArray<Label> numbers(out);
    const char* start = items.bytes().data();
    if (items.bytes().size() != size * numbers.values.size())
        throw InputError("the labels don't fit their numbers");
    const auto as_integers = [&]<class Key>(Key /*type*/) {
        return number_keys<Key>(numbers.values, [start](std::size_t i) {
            Key key;
            std::memcpy(&key, start + i * sizeof key, sizeof key);
            return key;
        });
    };
    if (size == 1) return to_numpy(as_integers(std::uint8_t{}));
    if (size == 4) return to_numpy(as_integers(std::uint32_t{}));
    if (size == 8) return to_numpy(as_integers(std::uint64_t{}));
    return to_numpy(number_keys<std::string_view>(
        numbers.values, [=](std::size_t i) { return std::string_view(start + i * size, size); }));
}

void renumber(nb::handle labels, nb::handle replacements) {
    const OptionalArray<Label> numbers(labels);
    const OptionalArray<const Label> table(replacements);
    for (Label& number : numbers.values) {
        if (static_cast<std::size_t>(number) >= table.values.size())
            throw InputError("a label has no number");
        number = table.values[static_cast<std::size_t>(number)];
    }
}

nb::object hold_out(nb::handle labels, nb::handle weights, std::size_t classes, double share,
                    const Options& options) {
    const OptionalArray<const Label> numbers(labels);
    const OptionalArray<const double> sizes(weights);
    const Examples examples = {Dense<double>{{}, numbers.values.size()}, numbers.values,
                               sizes.values};
    check_labels(examples, classes);
    return to_numpy(rows_to_hold_out(examples, classes, share, options.seed));
}

}  // namespace

void bind_labels(nb::module_& module) {
    using namespace nb::literals;
    module.def("number_labels", number_labels);
    module.def("renumber", renumber);
    module.def("hold_out", hold_out, "labels"_a, "weights"_a.none(), "classes"_a, "share"_a,
               "options"_a);
}

}  // namespace rosenblatt::python
