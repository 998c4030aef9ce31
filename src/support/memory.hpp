#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace rosenblatt {

constexpr std::size_t cache_line = 64;

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
    return (count + unit - 1) / unit;
}

/// Asks for huge pages, which make first touches and random reads several times cheaper.
void prefer_huge_pages(void* start, std::size_t bytes);

struct ReleaseZeroed {
    std::size_t bytes = 0;
    void operator()(void* start) const;
};

std::unique_ptr<void, ReleaseZeroed> allocate_zeroed(std::size_t count, std::size_t item_size);

/// A zeroed array that starts on a cache line. A large one takes up memory only as it is touched.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : memory_(allocate_zeroed(size, sizeof(T))) {}

    [[nodiscard]] std::size_t size() const {
        return memory_ ? memory_.get_deleter().bytes / sizeof(T) : 0;
    }
    [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
    [[nodiscard]] std::span<const T> view() const { return {data(), size()}; }
    [[nodiscard]] Buffer copy() const {
        Buffer other(size());
        std::copy_n(data(), size(), other.data());
        return other;
    }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }

private:
    std::unique_ptr<void, ReleaseZeroed> memory_;
};

/// A buffer that takes up all its memory at once. A page that is first read and later written
/// costs two faults, and the second stops every thread.
template <class T>
Buffer<T> resident_buffer(std::size_t size) {
    Buffer<T> buffer(size);
    for (std::size_t i = 0; i < size; i += 4096 / sizeof(T)) buffer[i] = T{};
    return buffer;
}

/// Several times quicker than comparing floating-point numbers one by one.
template <class A, class B>
bool same_bits(std::span<const A> a, std::span<const B> b) {
    return std::is_same_v<A, B> && a.size() == b.size() &&
           (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

inline bool all_ones(std::span<const double> values) {
    return values.empty() ||
           (values[0] == 1 && same_bits(values.first(values.size() - 1), values.subspan(1)));
}

/// These three are quick to fill even when they are large.
template <class T>
std::vector<T> with_room_for(std::size_t size) {
    std::vector<T> result;
    result.reserve(size);
    prefer_huge_pages(result.data(), size * sizeof(T));
    return result;
}

template <class T>
std::vector<T> large_vector(std::size_t size) {
    std::vector<T> result = with_room_for<T>(size);
    result.resize(size);
    return result;
}

template <class T>
std::vector<T> large_copy(std::span<const T> values) {
    std::vector<T> result = with_room_for<T>(values.size());
    result.assign(values.begin(), values.end());
    return result;
}

}  // namespace rosenblatt
