// A demo prints each command of its script and then really runs it, in a folder of its own.

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "commands.hpp"
#include "console.hpp"
#include "demo_scripts.hpp"
#include "io/lines.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

namespace fs = std::filesystem;

/// The working folder for as long as it lives: the user's, which must be empty, or a temporary one.
class DemoFolder {
public:
    explicit DemoFolder(const std::string& chosen) {
        std::string folder = chosen;
        if (chosen.empty()) {
            folder = (fs::temp_directory_path() / "rosenblatt-XXXXXX").string();
            if (mkdtemp(folder.data()) == nullptr) throw_errno("make", folder);
            temporary_ = fs::absolute(folder);
        } else if (std::error_code error; !fs::create_directories(folder, error) && error) {
            throw FileError(
                fmt::format("cannot make the folder {}: {}", printable(folder), error.message()),
                error.value());
        } else if (!fs::is_empty(folder)) {
            throw OptionError(fmt::format("the folder {} isn't empty", in_quotes(folder)));
        }
        fs::current_path(folder);
    }
    DemoFolder(const DemoFolder&) = delete;
    DemoFolder& operator=(const DemoFolder&) = delete;
    ~DemoFolder() {
        std::error_code ignored;
        fs::current_path(before_, ignored);
        if (!temporary_.empty()) fs::remove_all(temporary_, ignored);
    }

private:
    fs::path before_ = fs::current_path();
    fs::path temporary_;
};

std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    for_each_line(text, [&](std::string_view line) {
        lines.emplace_back(line);
        return true;
    });
    return lines;
}

std::vector<std::string> words_of(std::string_view text) {
    std::istringstream stream((std::string(text)));
    return {std::istream_iterator<std::string>(stream), {}};
}

/// What one of the commands that make a file puts in it.
std::string content_from(const std::vector<std::string>& words, const Demo& demo) {
    if (words[0] == "rosenblatt" || words[0] == "printf") return std::string(demo.data);
    const auto lines = lines_of(read_bytes(words.at(3)).view);
    std::string content;
    if (words[0] == "paste") {
        const auto left = lines_of(read_bytes(words[2]).view);
        for (std::size_t i = 0; i < lines.size(); ++i)
            content += left.at(i) + ',' + lines[i] + '\n';
        return content;
    }
    std::istringstream ranges(words[2]);
    char mark = 0;
    for (std::size_t first = 0, last = 0; ranges >> mark >> first >> mark >> last >> mark;) {
        for (; first <= last; ++first) content += lines.at(first - 1) + '\n';
    }
    return content;
}

void run_line(const std::string& line, const Demo& demo, const std::string& report_path) {
    const std::vector<std::string> words = words_of(line);
    if (words[words.size() - 2] == ">") {
        write_file(words.back(), content_from(words, demo));
        return;
    }
    std::vector<const char*> pointers;
    pointers.reserve(words.size());
    for (const std::string& word : words) pointers.push_back(word.c_str());
    Arguments given = parse_arguments(static_cast<int>(pointers.size()), pointers.data()).value();
    given.report_path = report_path;
    run(given);
}

/// Any word of the script with a dot in it may name a file of the demo's.
void check_report(const std::string& path, const Demo& demo) {
    std::vector<std::string> files = words_of(demo.script);
    std::erase_if(files,
                  [](const std::string& word) { return word.find('.') == std::string::npos; });
    check_outputs({path}, files);
}

std::string demo_list() {
    std::string text;
    for (const Demo& demo : demos())
        text += fmt::format("rosenblatt demo {:<12}{}\n", demo.name, demo.about);
    return text;
}

}  // namespace

void run_demo(const Arguments& given) {
    if (given.demo.empty()) {
        if (!given.demo_data && given.report_path.empty() && given.output_path.empty())
            return print(demo_list());
        throw OptionError("a demo's name is needed; these are the demos:\n" + demo_list());
    }
    const auto all = demos();
    const auto demo = std::find_if(all.begin(), all.end(),
                                   [&](const Demo& one) { return one.name == given.demo; });
    if (demo == all.end()) {
        throw OptionError(fmt::format("there is no demo {}; these are the demos:\n{}",
                                      in_quotes(given.demo), demo_list()));
    }
    if (given.demo_data) return print(demo->data);

    if (given.report_path == "-") throw OptionError("--report needs the name of a file");
    const std::string report = given.report_path.empty() ? "" : fs::absolute(given.report_path);
    const DemoFolder folder(given.output_path);
    if (!report.empty()) check_report(report, *demo);
    std::size_t trainings = 0;
    bool after_command = false;
    for (const std::string& line : lines_of(demo->script.substr(1))) {
        const bool is_prose = line.starts_with('#');
        const bool trains = line.starts_with("rosenblatt train");
        const bool starts_part = is_prose || trains;
        print(fmt::format("{}{}{}\n", starts_part && after_command ? "\n" : "",
                          is_prose ? "" : "$ ", line));
        if (!is_prose) run_line(line, *demo, trains && ++trainings == demo->reported ? report : "");
        after_command = !is_prose;
    }
    if (!report.empty())
        print(fmt::format("\n# The report is in {}\n", printable(given.report_path)));
}

}  // namespace rosenblatt::cli
