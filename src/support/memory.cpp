#include "support/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <limits>
#include <new>

namespace rosenblatt {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Linux aligns a mapping for huge pages only if it is a whole number of them.
std::size_t mapped_size(std::size_t bytes) { return divide_up(bytes, huge_page) * huge_page; }

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes < huge_page) return;
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

void ReleaseZeroed::operator()(void* start) const {
    if (bytes >= huge_page) {
        munmap(start, mapped_size(bytes));
    } else {
        operator delete(start, std::align_val_t(cache_line));
    }
}

std::unique_ptr<void, ReleaseZeroed> allocate_zeroed(std::size_t count, std::size_t item_size) {
    if (count > std::numeric_limits<std::size_t>::max() / 2 / item_size) throw std::bad_alloc();
    const std::size_t bytes = count * item_size;
    if (bytes < huge_page) {
        void* start = operator new(bytes, std::align_val_t(cache_line));
        return {std::memset(start, 0, bytes), {bytes}};
    }
    void* start = mmap(nullptr, mapped_size(bytes), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    prefer_huge_pages(start, mapped_size(bytes));
    return {start, {bytes}};
}

}  // namespace rosenblatt
