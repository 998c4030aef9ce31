#include "console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "io/output_file.hpp"
#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

}  // namespace

void print(std::string_view text) {
    OutputFile out("-");
    out.write(text);
    out.commit();
}

void tell(std::string_view message) {
    std::fputs(fmt::format("rosenblatt: {}\n", message).c_str(), stderr);
}

ProgressBar::~ProgressBar() {
    if (drawn_) std::fputs(wipe_line, stderr);
}

ProgressCallback ProgressBar::callback() {
    if (isatty(STDERR_FILENO) == 0) return {};
    return [this](const Progress& progress) {
        if (Clock::now() >= next_draw_) draw(progress);
        return true;
    };
}

void ProgressBar::draw(const Progress& progress) {
    constexpr std::size_t width = 24;
    const std::string done(static_cast<std::size_t>(progress.fraction * width), '#');
    const std::string epoch =
        progress.report != nullptr ? "  epoch " + grouped(progress.report->epochs + 1) : "";
    std::fputs(fmt::format("{}{:<9}[{:<{}}] {:3.0f}%{}", wipe_line, progress.stage, done, width,
                           100 * progress.fraction, epoch)
                   .c_str(),
               stderr);
    drawn_ = true;
    next_draw_ = Clock::now() + std::chrono::milliseconds(100);
}

}  // namespace rosenblatt::cli
