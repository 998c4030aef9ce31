#include "io/bytes.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "io/input.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

Bytes read_bytes(const std::string& path) {
    Input input = Input::mapped(OpenFile::for_reading(path));
    input.hold(Input::everything);
    return input.take(input.held().size());
}

void throw_errno(std::string_view action, std::string_view name) {
    const int code = errno;
    throw FileError(fmt::format("cannot {} {}: {}", action, printable(name),
                                std::generic_category().message(code)),
                    code);
}

}  // namespace rosenblatt
