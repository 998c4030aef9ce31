#include "io/scratch_file.hpp"

#include <fcntl.h>

#include <cerrno>

#include "io/bytes.hpp"

namespace rosenblatt {

void ScratchFile::read_bytes(std::uint64_t start, std::span<char> room) const {
    if (file_.read_at(start, room) == room.size()) return;
    errno = EIO;
    throw_errno("read", file_.name());
}

void ScratchFile::expect_to_read([[maybe_unused]] Place<char> place) const {
#ifdef POSIX_FADV_WILLNEED
    posix_fadvise(file_.descriptor(), static_cast<off_t>(place.start),
                  static_cast<off_t>(place.count), POSIX_FADV_WILLNEED);
#endif
}

void ScratchFile::discard([[maybe_unused]] Place<char> place) const {
#ifdef FALLOC_FL_PUNCH_HOLE
    fallocate(file_.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(place.start), static_cast<off_t>(place.count));
#endif
}

}  // namespace rosenblatt
