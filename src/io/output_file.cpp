#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "io/bytes.hpp"

namespace rosenblatt {
namespace {

namespace fs = std::filesystem;

/// Replacing the file behind /dev/stdout would lose what the shell has put there.
bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

}  // namespace

fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code not_a_link;
    for (int i = 0; i < most_links; ++i) {
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = path.parent_path() / next;
    }
    return path;
}

/// Calls create(path) until it succeeds, or fails for another reason than that the name is taken.
template <class Create>
void OutputFile::name_temporary(Create create) {
    for (unsigned attempt = 0; temporary_.empty(); ++attempt) {
        const fs::path path =
            target_.parent_path() / fmt::format(".rosenblatt-{}-{}", getpid(), attempt);
        if (create(path.c_str()) >= 0) {
            temporary_ = path;
        } else if (errno != EEXIST) {
            throw_errno("write", name_);
        }
    }
}

OutputFile::OutputFile(std::string path) : name_(std::move(path)) {
    struct stat old {};
    const bool exists = stat(name_.c_str(), &old) == 0;
    if (!exists && errno == ELOOP) throw_errno("write", name_);
    if (is_standard_output(name_)) {
        name_ = "standard output";
        descriptor_ = dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = open(name_.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(name_.c_str(), W_OK) == 0) {
        target_ = follow_links(name_);
        const mode_t mode = exists ? old.st_mode & 0777U : 0666U;
#ifdef O_TMPFILE
        // Until it has a name, a file goes with the process, however that ends.
        if (access("/proc/self/fd", X_OK) == 0) {
            descriptor_ =
                open((target_.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
        }
#endif
        if (descriptor_ < 0) {
            name_temporary([&](const char* name) {
                return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
            });
        }
        if (exists && descriptor_ >= 0) fchmod(descriptor_, mode);
    }
    if (descriptor_ < 0) throw_errno("write", name_);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) throw_errno("write", name_);
        if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

/// The target's own name if that is free, and otherwise one beside it, to be renamed.
void OutputFile::give_name() {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    const auto link_to = [&](const char* path) {
        return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW);
    };
    if (temporary_.empty() && link_to(target_.c_str()) == 0) return;
    // A rename can reach the disk before the bytes do, and a power cut would then lose both files.
    // A first file has no other to lose. EINVAL is from a file system that can't sync.
    if (access(target_.c_str(), F_OK) == 0 && fsync(descriptor_) != 0 && errno != EINVAL)
        throw_errno("write", name_);
    name_temporary(link_to);
}

void OutputFile::commit() {
    if (!target_.empty()) give_name();
    if (close(std::exchange(descriptor_, -1)) != 0) throw_errno("write", name_);
    if (temporary_.empty()) return;
    if (rename(temporary_.c_str(), target_.c_str()) != 0) throw_errno("write", name_);
    temporary_.clear();
}

void OutputFile::probe(const std::string& path) {
    // Opening a pipe and closing it again would tell its reader that the output has ended.
    std::error_code unknown;
    if (!fs::is_fifo(path, unknown)) const OutputFile discarded(path);
}

}  // namespace rosenblatt
