#pragma once

// The names that the enumerations have on the command line, in Python and in the model file.

#include <array>
#include <string>
#include <string_view>

#include "rosenblatt/data_options.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/options.hpp"
#include "rosenblatt/progress.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

constexpr auto choices(Algorithm /*of*/) {
    return std::array{"averaged", "primal", "dual", "pocket", "voted", "kernel"};
}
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
    return choices(choice).at(static_cast<std::size_t>(choice));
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
    throw OptionError("expected " + list_choices<Choice>(" or ") + ", found \"" +
                      std::string(name) + '"');
}

}  // namespace rosenblatt
