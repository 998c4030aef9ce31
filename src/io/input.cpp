#include "io/input.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "rosenblatt/error.hpp"
#include "support/memory.hpp"
#include "support/memory_limit.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t least_room = 16;

class FileStream final : public Stream {
public:
    explicit FileStream(OpenFile file) : file_(std::move(file)) {}

    std::size_t read(std::span<char> room) override {
        if (is_regular_) {
            const std::size_t count = file_.read_at(place_, room);
            place_ += count;
            return count;
        }
        while (true) {
            const ssize_t count = ::read(file_.descriptor(), room.data(), room.size());
            if (count >= 0) return static_cast<std::size_t>(count);
            if (errno != EINTR) throw_errno("read", file_.name());
        }
    }

    bool is_ready(std::chrono::milliseconds patience) override {
        pollfd watched = {file_.descriptor(), POLLIN, 0};
        return poll(&watched, 1, static_cast<int>(patience.count())) != 0;
    }

private:
    OpenFile file_;
    bool is_regular_ = file_.size().has_value();
    std::uint64_t place_ = 0;
};

}  // namespace

Input::Input(std::unique_ptr<Stream> stream, std::string name, std::size_t expected_size)
    : stream_(std::move(stream)), name_(std::move(name)), expected_size_(expected_size) {}

Input Input::reading(const OpenFile& file) {
    return {std::make_unique<FileStream>(file), file.name(), file.size().value_or(0)};
}

Input Input::mapped(const OpenFile& file) {
    const std::size_t size = file.size().value_or(0);
    void* start =
        size == 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
    if (start == MAP_FAILED) return reading(file);
    Input input(nullptr, file.name());
    input.map_ = std::shared_ptr<void>(start, [size](void* map) { munmap(map, size); });
    input.held_ = {static_cast<const char*>(start), size};
    return input;
}

void Input::make_room(std::size_t wanted) {
    const std::size_t size = held_.size();
    if (size != 0 && held_.data() != memory_.get()) std::memmove(memory_.get(), held_.data(), size);
    held_ = {memory_.get(), size};
    const bool is_open_ended = wanted == everything;
    if (capacity_ >= (is_open_ended ? size : wanted) + least_room) return;
    const std::size_t limit = size < 1U << 26U ? everything : memory_limit() / 2;
    if (size >= limit) {
        throw InputError(fmt::format("{} is larger than half of this machine's memory", name_),
                         {Remedy::stream});
    }
    // Pages that are never written cost nothing, so a generous guess is the cheapest.
    const std::size_t guess = std::max(std::min<std::size_t>(expected_size_, 1U << 28U), 2 * size);
    const std::size_t capacity = std::min(limit, is_open_ended ? guess : wanted) + 4096;
    // For large blocks realloc moves pages, and neither copies nor clears them.
    char* old = memory_.release();
    auto* larger = static_cast<char*>(std::realloc(old, capacity));
    memory_.reset(larger != nullptr ? larger : old);
    if (larger == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
    held_ = {larger, size};
    prefer_huge_pages(larger, capacity);
}

void Input::read_more(std::size_t wanted) {
    if (has_ended()) return;
    make_room(std::max(wanted, held_.size()));
    // The compression libraries count in 32 bits.
    const std::size_t room = std::clamp<std::size_t>(
        std::min(std::max(wanted, held_.size()), capacity_) - held_.size(), least_room, 1U << 30U);
    const std::size_t count = stream_->read({memory_.get() + held_.size(), room});
    held_ = {held_.data(), held_.size() + count};
    if (count == 0) stream_.reset();
}

void Input::hold(std::size_t wanted) {
    while (!has_ended() && held_.size() < wanted) read_more(wanted);
}

void Input::hold_start(std::size_t wanted) {
    while (!has_ended() && held_.size() < wanted && held_.find_first_of("\n\r") == held_.npos)
        read_more(wanted);
}

void Input::drop(std::size_t count) {
    held_.remove_prefix(count);
    position_ += count;
}

Bytes Input::take(std::size_t count) {
    Bytes taken = {held_.substr(0, count), map_, name_};
    drop(count);
    if (map_) return taken;
    taken.owner = std::move(memory_);
    capacity_ = 0;
    const std::string_view rest = std::exchange(held_, {});
    if (rest.empty()) return taken;
    make_room(rest.size());
    held_ = {memory_.get(), rest.copy(memory_.get(), rest.size())};
    return taken;
}

}  // namespace rosenblatt
