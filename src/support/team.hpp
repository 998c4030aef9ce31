#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace rosenblatt {

/// Helper threads that last as long as a job, so that its parallel steps share the cost of starting
/// them. None starts until it is needed, and none outlives the team, which keeps a forked child
/// safe. A team that is made while its thread has an idle one stands for that one.
class Team {
public:
    Team();
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    /// Calls work(0), and meanwhile work(worker) on up to `threads` − 1 helpers. One that hasn't
    /// begun when work(0) returns is left out. `work` must not throw.
    static void run(unsigned threads, const std::function<void(unsigned worker)>& work);

private:
    class Helper;

    Team* outer_;
    std::vector<std::unique_ptr<Helper>> helpers_;
    bool is_running_ = false;
};

}  // namespace rosenblatt
