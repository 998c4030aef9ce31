#pragma once

// The names that the enumerations have on the command line, in Python and in the model file.

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "rosenblatt/data_options.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/options.hpp"
#include "rosenblatt/progress.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

std::span<const char* const> choices(Algorithm of);
constexpr auto choices(Order /*of*/) {
    return std::array{"cyclic", "shuffle", "restart", "random-mistake"};
}
constexpr auto choices(Init /*of*/) { return std::array{"zeros", "ones", "random", "given"}; }
constexpr auto choices(Vote /*of*/) { return std::array{"last", "averaged", "voted"}; }
constexpr auto choices(KernelKind /*of*/) { return std::array{"linear", "poly", "rbf"}; }
constexpr auto choices(Tally /*of*/) { return std::array{"none", "by_sign", "by_class"}; }
constexpr auto choices(Multiclass /*of*/) { return std::array{"joint", "ovr"}; }
constexpr auto choices(Format /*of*/) { return std::array{"csv", "libsvm", "idx"}; }
constexpr auto choices(Scale /*of*/) { return std::array{"auto", "none"}; }
constexpr auto choices(ColumnKind /*of*/) {
    return std::array{"number", "category", "date", "text"};
}
constexpr auto choices(StopReason /*of*/) {
    return std::array{"separated", "plateau", "max_updates", "max_epochs", "interrupted"};
}

template <class Choice>
std::string_view name_of(Choice choice) {
    const auto names = choices(choice);
    const auto place = static_cast<std::size_t>(choice);
    if (place >= names.size())
        throw OptionError("no choice has the number " + std::to_string(place));
    return names[place];
}

/// Such as "joint|ovr".
template <class Choice>
std::string list_choices(std::string_view separator = "|") {
    std::string list;
    for (const char* name : choices(Choice{})) (list += list.empty() ? "" : separator) += name;
    return list;
}

/// The inverse of name_of. Throws an OptionError that lists the choices.
template <class Choice>
Choice parse_choice(std::string_view name) {
    const auto names = choices(Choice{});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (name == names[i]) return static_cast<Choice>(i);
    }
    std::string list = list_choices<Choice>(", ");
    list.replace(list.rfind(','), 1, " or");
    throw OptionError("expected " + list + ", found \"" + std::string(name) + '"');
}

}  // namespace rosenblatt
