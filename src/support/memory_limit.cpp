#include "support/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace rosenblatt {

std::size_t address_limit() {
    std::size_t limit = SIZE_MAX;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit allowed{};
        if (getrlimit(resource, &allowed) == 0)
            limit = std::min<std::size_t>(limit, allowed.rlim_cur);
    }
    return limit;
}

std::size_t memory_limit() {
    std::size_t limit =
        std::min(address_limit(), static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                                      static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
    for (const char* path :
         {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::size_t allowed = 0; std::ifstream(path) >> allowed)
            limit = std::min(limit, allowed);
    }
    return limit;
}

void release_freed_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace rosenblatt
