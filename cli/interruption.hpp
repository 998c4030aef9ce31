#pragma once

#include <csignal>

#include "rosenblatt/progress.hpp"

namespace rosenblatt::cli {

/// Thrown once an interrupted job has tidied up.
struct Interrupted {};

/// Once training has begun, turns the first Ctrl-C into a request to stop when the epoch ends.
class InterruptWatch {
public:
    InterruptWatch() = default;
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;
    ~InterruptWatch() { disarm(); }

    ProgressCallback around(ProgressCallback progress);
    void disarm();
    [[nodiscard]] static bool has_fired();

private:
    bool is_armed_ = false;
    bool has_told_ = false;
    struct sigaction before_ {};
};

}  // namespace rosenblatt::cli
