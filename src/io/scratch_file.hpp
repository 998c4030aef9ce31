#pragma once

#include <atomic>
#include <vector>

#include "io/open_file.hpp"

namespace rosenblatt {

/// A temporary file that arrays are added to and read back from, by any threads at once.
class ScratchFile {
public:
    /// Where an array lies.
    template <class T>
    struct Place {
        std::uint64_t start = 0;
        std::size_t count = 0;
    };

    template <class Items>
    auto append(const Items& items) {
        const std::span all(items);
        const std::uint64_t start = size_.fetch_add(all.size_bytes());
        file_.write_at(start, {reinterpret_cast<const char*>(all.data()), all.size_bytes()});
        return Place<typename decltype(all)::value_type>{start, all.size()};
    }

    template <class T>
    void read(Place<T> place, T* items) const {
        read_bytes(place.start, {reinterpret_cast<char*>(items), place.count * sizeof(T)});
    }

    /// As a container that is made from its size.
    template <template <class...> class Array = std::vector, class T>
    [[nodiscard]] Array<T> read(Place<T> place) const {
        Array<T> items(place.count);
        read(place, items.data());
        return items;
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Says that these bytes are about to be read. A disk is far quicker when it knows of many
    /// reads.
    void expect_to_read(Place<char> place) const;
    /// Gives back the room of bytes that won't be read again, where the system can.
    void discard(Place<char> place) const;

private:
    void read_bytes(std::uint64_t start, std::span<char> room) const;

    OpenFile file_ = OpenFile::temporary();
    std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace rosenblatt
