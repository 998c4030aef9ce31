#include "io/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "io/bytes.hpp"
#include "support/text.hpp"

namespace rosenblatt {

OpenFile::OpenFile(int descriptor, std::string name)
    : descriptor_(new int(descriptor),
                  [](const int* open) {
                      close(*open);
                      delete open;
                  }),
      name_(std::move(name)) {}

OpenFile OpenFile::for_reading(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : printable(path);
    const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw_errno("open", name);
    return {descriptor, name};
}

OpenFile OpenFile::temporary() {
    // /tmp is often held in memory.
    const char* chosen = std::getenv("TMPDIR");
    const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
    const std::string name = "a temporary file in " + printable(folder) + " (set by TMPDIR)";
    std::string path = folder + "/rosenblatt-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) throw_errno("make", name);
    unlink(path.c_str());
    return {descriptor, name};
}

std::optional<std::uint64_t> OpenFile::size() const {
    struct stat facts {};
    // The files of /proc claim to be empty.
    if (fstat(descriptor(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0 ||
        lseek(descriptor(), 0, SEEK_CUR) != 0) {
        return std::nullopt;
    }
    return facts.st_size;
}

std::size_t OpenFile::read_at(std::uint64_t place, std::span<char> room) const {
    std::size_t done = 0;
    while (done < room.size()) {
        const ssize_t count =
            pread(descriptor(), &room[done], room.size() - done, static_cast<off_t>(place + done));
        if (count == 0) break;
        if (count > 0) done += static_cast<std::size_t>(count);
        if (count < 0 && errno != EINTR) throw_errno("read", name_);
    }
    return done;
}

void OpenFile::write_at(std::uint64_t place, std::string_view bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = pwrite(descriptor(), &bytes[done], bytes.size() - done,
                                     static_cast<off_t>(place + done));
        if (count > 0) done += static_cast<std::size_t>(count);
        if (count < 0 && errno != EINTR) throw_errno("write", name_);
    }
}

}  // namespace rosenblatt
