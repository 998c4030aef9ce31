#include <fmt/core.h>

#include "io/csv_writer.hpp"
#include "io/output_file.hpp"
#include "rosenblatt/error.hpp"
#include "rosenblatt/jobs.hpp"
#include "support/text.hpp"

namespace rosenblatt {

void check_output(const std::string& output, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        std::error_code unknown;
        if (std::filesystem::is_regular_file(output, unknown) &&
            std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, unknown)) {
            throw OptionError(fmt::format("the output {} is also an input, and would be lost",
                                          in_quotes(output)));
        }
    }
    OutputFile::probe(output);
}

void write_predictions(const Model& model, const Predictions& predictions,
                       const std::string& path) {
    OutputFile file(path);
    std::vector<std::string> lines;
    for (const std::string& name : model.classes.names) {
        lines.push_back(csv_field(file.is_terminal() ? printable(name) : name) + '\n');
    }
    std::string text = "prediction\n";
    for (const Label label : predictions.labels) {
        text += lines.at(static_cast<std::size_t>(label));
        if (text.size() < 65536) continue;
        file.write(text);
        text.clear();
    }
    file.write(text);
    file.commit();
}

}  // namespace rosenblatt
