#include "interruption.hpp"

#include <atomic>
#include <utility>

#include "console.hpp"

namespace rosenblatt::cli {
namespace {

std::atomic<bool> fired = false;

}  // namespace

void InterruptWatch::disarm() {
    if (std::exchange(is_armed_, false)) sigaction(SIGINT, &before_, nullptr);
}

bool InterruptWatch::has_fired() { return fired; }

ProgressCallback InterruptWatch::around(ProgressCallback progress) {
    return [this, progress = std::move(progress)](const Progress& now) {
        if (now.last_epoch != nullptr && !std::exchange(is_armed_, true)) {
            struct sigaction once {};
            once.sa_handler = [](int /*signal*/) { fired = true; };
            once.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
            sigaction(SIGINT, nullptr, &before_);
            // A shell has its background jobs ignore Ctrl-C.
            if (before_.sa_handler != SIG_IGN) sigaction(SIGINT, &once, nullptr);
        }
        if (now.last_epoch != nullptr && fired) {
            *now.last_epoch = true;
            if (!std::exchange(has_told_, true))
                tell("finishing this epoch, to keep the work; press Ctrl-C again to stop now");
        }
        return !progress || progress(now);
    };
}

}  // namespace rosenblatt::cli
