#include <fmt/core.h>

#include <algorithm>

#include "io/output_file.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/jobs.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// Whether writing to `output` would replace `other`, which need not exist yet.
bool replaces(const std::string& output, const std::string& other) {
    namespace fs = std::filesystem;
    std::error_code unknown;
    if (fs::exists(output, unknown))
        return fs::is_regular_file(output, unknown) && fs::equivalent(other, output, unknown);
    const auto resolved = [&](const fs::path& path) {
        // weakly_canonical stops at a link to a file that isn't there.
        return fs::weakly_canonical(fs::absolute(follow_links(path), unknown), unknown);
    };
    return resolved(output) == resolved(other);
}

}  // namespace

void check_outputs(const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        const auto is_lost = [&](const std::string& other) {
            return !other.empty() && replaces(*output, other == "-" ? "/dev/stdin" : other);
        };
        if (std::any_of(inputs.begin(), inputs.end(), is_lost)) {
            throw OptionError(fmt::format("the output {} is also an input, and would be lost",
                                          in_quotes(*output)));
        }
        OutputFile::probe(*output);
        if (std::any_of(outputs.begin(), output, is_lost)) {
            throw OptionError(fmt::format("two outputs name the file {}, and one would be lost",
                                          in_quotes(*output)));
        }
    }
}

void write_file(const std::string& path, std::string_view content) {
    OutputFile file(path);
    file.write(content);
    file.commit();
}

}  // namespace rosenblatt
