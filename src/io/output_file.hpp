#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rosenblatt {

/// Where the links lead, whether or not a file is there yet.
std::filesystem::path follow_links(std::filesystem::path path);

/// A file that takes the place of the old one only when it is complete and on the disk. A link is
/// followed, and a device, a pipe or standard output ("-") is written to directly.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    [[nodiscard]] bool is_terminal() const;
    void write(std::string_view bytes);
    void commit();

    /// Throws if the path can't be written. Changes nothing.
    static void probe(const std::string& path);

private:
    template <class Create>
    void name_temporary(Create create);
    void give_name();

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
};

}  // namespace rosenblatt
