#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/output_file.hpp"
#include "io/scratch_file.hpp"

namespace rosenblatt {

/// Texts that grow side by side, and are written out one after another. Only the end of each is in
/// memory, and short ones need no temporary file.
class Spool {
public:
    /// Texts are numbered from 0.
    void append(std::size_t text, std::string_view more);
    void copy_to(OutputFile& output, std::size_t text) const;

private:
    struct Text {
        std::vector<ScratchFile::Place<char>> start;
        std::string end;
    };

    std::vector<Text> texts_;
    std::unique_ptr<ScratchFile> file_;
};

}  // namespace rosenblatt
