#pragma once

#include <nlohmann/json.hpp>

namespace rosenblatt::cli {

using Json = nlohmann::ordered_json;

/// ASCII only, so that no character of a name can act on a terminal.
inline std::string text_of(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace rosenblatt::cli
