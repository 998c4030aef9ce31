#pragma once

// What the fuzzers share. Any input may be refused with an Error. All else is a finding.

#include <cstdint>
#include <string>
#include <string_view>

#include "rosenblatt/error.hpp"
#include "rosenblatt/jobs.hpp"

namespace rosenblatt::fuzz {

/// A file in memory that has a path.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view content);
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();

    [[nodiscard]] std::string path() const;

private:
    int descriptor_;
};

/// Two bytes that choose options, a file, and after a line of "%%" perhaps a second file.
class Input {
public:
    Input(const std::uint8_t* bytes, std::size_t size);

    /// Uses up one of the 16 bits. Zeros choose the defaults.
    bool chooses();

    std::string_view first;
    std::string_view second;

private:
    unsigned choices_ = 0;
};

/// Whether the action ran without being refused.
template <class Action>
bool attempt(Action action) {
    try {
        action();
        return true;
    } catch (const Error&) {
        return false;
    }
}

void require(bool holds, const char* what);

/// The path of a file in tests/models.
std::string saved(std::string_view name);

/// A model must be saved, and load as the same.
void save_and_load(const Model& model);

/// Predicts and evaluates.
void use(const Model& model, const DataFile& file);

/// Trains on the file for an epoch, and puts the model to use on `new_data`.
void train_and_use(Input& input, const DataFile& file, DataOptions data, const DataFile& new_data);

}  // namespace rosenblatt::fuzz
