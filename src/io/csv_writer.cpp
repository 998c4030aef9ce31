#include "io/csv_writer.hpp"

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

bool is_formula(std::string_view text) {
    text = trim(text);
    return text.size() > 1 && text.find_first_of("=+-@\r") == 0 &&
           text.find_first_not_of("+-") != std::string_view::npos && !resembles_number(text);
}

}  // namespace

std::string csv_field(std::string_view text) {
    std::string field = is_formula(text) ? "'" : "";
    if (!text.empty() && text.find_first_of(",;\t\"\r\n") == std::string_view::npos)
        return field += text;
    for (const char c : text) field.append(c == '"' ? 2 : 1, c);
    return '"' + field + '"';
}

}  // namespace rosenblatt
