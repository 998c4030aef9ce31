#include "io/bytes.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "io/input.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {

Bytes read_bytes(const std::string& path) {
    const OpenFile file = OpenFile::for_reading(path);
    // A few pages are quicker to copy than to map.
    Input input = file.size() < 1U << 16U ? Input::reading(file) : Input::mapped(file);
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
