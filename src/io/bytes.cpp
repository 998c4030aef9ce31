#include "io/bytes.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

#include "rosenblatt/error.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

std::size_t physical_memory() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
           static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

Bytes read_descriptor(int descriptor, const std::string& name) {
    struct stat facts {};
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > 0 &&
        lseek(descriptor, 0, SEEK_CUR) == 0) {
        const auto size = static_cast<std::size_t>(facts.st_size);
        void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (start != MAP_FAILED) {
            return {{static_cast<const char*>(start), size},
                    std::shared_ptr<void>(start, [size](void* map) { munmap(map, size); }),
                    name};
        }
    }
    GrowingBytes bytes(name, 0);
    while (true) {
        const std::span<char> room = bytes.room();
        const ssize_t count = read(descriptor, room.data(), room.size());
        if (count == 0) return std::move(bytes).finish();
        if (count > 0) bytes.grew_by(static_cast<std::size_t>(count));
        if (count < 0 && errno != EINTR) throw_errno("read", name);
    }
}

}  // namespace

GrowingBytes::GrowingBytes(std::string name, std::size_t expected_size)
    : name_(std::move(name)), memory_(nullptr, &std::free), expected_size_(expected_size) {}

std::span<char> GrowingBytes::room() {
    if (size_ == capacity_) {
        const std::size_t limit = physical_memory() / 2;
        if (size_ >= limit) {
            throw InputError(fmt::format("{} is larger than half of this machine's memory", name_));
        }
        const std::size_t capacity = std::min(limit, std::max(expected_size_, 2 * size_) + 65536);
        // For large blocks realloc moves pages, and neither copies nor clears them.
        char* old = memory_.release();
        auto* larger = static_cast<char*>(std::realloc(old, capacity));
        memory_.reset(larger != nullptr ? larger : old);
        if (larger == nullptr) throw std::bad_alloc();
        capacity_ = capacity;
        if (size_ == 0) prefer_huge_pages(larger, capacity);
    }
    // The compression libraries count in 32 bits.
    return {memory_.get() + size_, std::min(capacity_ - size_, std::size_t{1} << 30U)};
}

void GrowingBytes::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::span<char> space = room();
        const std::size_t count = bytes.copy(space.data(), space.size());
        grew_by(count);
        bytes.remove_prefix(count);
    }
}

Bytes GrowingBytes::finish() && {
    const std::string_view view(memory_.get(), size_);
    return {view, std::move(memory_), std::move(name_)};
}

Bytes read_bytes(const std::string& path) {
    if (path == "-") return read_descriptor(STDIN_FILENO, "standard input");
    int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw_errno("open", path);
    const std::unique_ptr<int, void (*)(int*)> closer(&descriptor, [](int* open) { close(*open); });
    return read_descriptor(descriptor, printable(path));
}

Bytes to_utf8(const Bytes& text, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw OptionError(fmt::format(
            "unknown encoding {}; try windows-1252, utf-16, gb18030 or another of `iconv -l`",
            in_quotes(encoding)));
    }
    const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, &iconv_close);
    GrowingBytes converted(text.name, text.view.size());
    auto* from = const_cast<char*>(text.view.data());
    for (std::size_t left = text.view.size(); left > 0;) {
        std::array<char, 16384> piece;
        char* to = piece.data();
        std::size_t space = piece.size();
        if (iconv(converter, &from, &left, &to, &space) == SIZE_MAX && errno != E2BIG) {
            throw InputError(fmt::format("{}, byte {}: this is not {} text", text.name,
                                         text.view.size() - left + 1, printable(encoding)));
        }
        converted.append({piece.data(), to});
    }
    return std::move(converted).finish();
}

void throw_errno(std::string_view action, std::string_view name) {
    const int code = errno;
    throw FileError(fmt::format("cannot {} {}: {}", action, printable(name),
                                std::generic_category().message(code)),
                    code);
}

}  // namespace rosenblatt
