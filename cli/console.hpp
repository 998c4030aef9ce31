#pragma once

#include <chrono>
#include <string_view>

#include "rosenblatt/progress.hpp"

namespace rosenblatt::cli {

/// Writes to standard output, or throws FileError.
void print(std::string_view text);

/// Writes "rosenblatt: message" to standard error.
void tell(std::string_view message);

/// Draws long work on standard error if that is a terminal, and wipes the line at its end.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    ProgressCallback callback();

private:
    using Clock = std::chrono::steady_clock;

    void draw(const Progress& progress);

    Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(300);
    bool drawn_ = false;
};

}  // namespace rosenblatt::cli
