#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace rosenblatt {

/// A file descriptor, closed with the last copy.
class OpenFile {
public:
    /// "-" is standard input.
    static OpenFile for_reading(const std::string& path);
    /// In TMPDIR or else /var/tmp. It has no name, so it is gone however the program ends.
    static OpenFile temporary();

    [[nodiscard]] int descriptor() const { return *descriptor_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Only of a regular file that is still to be read from its start.
    [[nodiscard]] std::optional<std::uint64_t> size() const;

    /// Returns less than the room only at the end of the file.
    [[nodiscard]] std::size_t read_at(std::uint64_t place, std::span<char> room) const;
    void write_at(std::uint64_t place, std::string_view bytes) const;

private:
    OpenFile(int descriptor, std::string name);

    std::shared_ptr<const int> descriptor_;
    std::string name_;
};

}  // namespace rosenblatt
