#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <limits>

#include "rosenblatt/names.hpp"
#include "support/text.hpp"
#include "values.hpp"

namespace rosenblatt::cli {

/// Adds options to one heading of a command's help.
class Group {
public:
    Group(CLI::App& command, std::string heading)
        : command_(command), heading_(std::move(heading)) {}

    using Setter = std::function<void(const std::string&)>;

    void add(const std::string& name, const std::string& value, const std::string& help,
             const Setter& set, bool may_repeat = false) {
        const auto set_all = [&command = command_, name, set,
                              may_repeat](const CLI::results_t& texts) {
            try {
                if (texts.size() > 1 && !may_repeat)
                    throw OptionError("it is given more than once");
                for (const std::string& text : texts) {
                    if (text.starts_with("--") && command.get_option_no_throw(text) != nullptr)
                        throw OptionError(
                            fmt::format("expected a value, found the option {}", text));
                    set(text);
                }
            } catch (const OptionError& error) {
                throw OptionError(
                    fmt::format("{}: {}", name.substr(0, name.find(',')), printable(error.what())));
            }
            return true;
        };
        command_.add_option(name, set_all, help)
            ->type_name(value)
            ->group(heading_)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    void text(const std::string& name, const std::string& value, const std::string& help,
              std::string& target) {
        add(name, value, help, [&target](const std::string& text) {
            if (text.empty()) throw OptionError("the value is empty");
            target = text;
        });
    }

    void list(const std::string& name, const std::string& value, const std::string& help,
              std::vector<std::string>& target) {
        add(
            name, value, help, [&target](const std::string& text) { parse_list(text, target); },
            true);
    }

    template <class Choice>
    void choice(const std::string& name, const std::string& help, auto& target) {
        add(name, list_choices<Choice>(), help,
            [&target](const std::string& text) { target = parse_choice<Choice>(text); });
    }

    template <class Count>
    void count(const std::string& name, const std::string& help, auto& target) {
        add(name, "N", help, [&target](const std::string& text) {
            target = static_cast<Count>(parse_count(text, std::numeric_limits<Count>::max()));
        });
    }

    void real(const std::string& name, const std::string& help, auto& target) {
        add(name, "X", help, [&target](const std::string& text) { target = parse_real(text); });
    }

private:
    CLI::App& command_;
    std::string heading_;
};

}  // namespace rosenblatt::cli
