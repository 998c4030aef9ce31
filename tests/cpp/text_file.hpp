#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace rosenblatt::test {

/// A temporary file with this content.
class TextFile {
public:
    explicit TextFile(const std::string& content)
        : path_(fmt::format("{}rows-{}-{}", ::testing::TempDir(), getpid(),
                            static_cast<void*>(this))) {
        std::ofstream(path_, std::ios::binary) << content;
    }
    TextFile(const TextFile&) = delete;
    TextFile& operator=(const TextFile&) = delete;
    ~TextFile() { unlink(path_.c_str()); }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace rosenblatt::test
