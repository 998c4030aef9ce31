#include "support/team.hpp"

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace rosenblatt {
namespace {

using namespace std::chrono_literals;

/// The team that this thread made last, of those that still exist.
thread_local Team* innermost = nullptr;

/// Linux often queues a new thread behind its parent, and takes milliseconds to move it to an idle
/// core. Barring the parent's core for an instant moves it at once.
void move_to_another_core([[maybe_unused]] std::jthread& thread) {
#ifdef __linux__
    cpu_set_t allowed;
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(static_cast<std::size_t>(here), &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

/// A thread that is queued behind other work would keep its parent waiting for milliseconds, only
/// to find nothing left to do. On the parent's core it ends as soon as the parent waits.
void move_to_this_core([[maybe_unused]] std::jthread& thread) {
#ifdef __linux__
    const int here = sched_getcpu();
    if (here < 0) return;
    cpu_set_t only = {};
    CPU_SET(static_cast<std::size_t>(here), &only);
    pthread_setaffinity_np(thread.native_handle(), sizeof only, &only);
#endif
}

}  // namespace

class Team::Helper {
public:
    Helper(unsigned worker, bool stays) {
        const std::scoped_lock lock(moving_);
        thread_ = std::jthread([this, worker, stays] {
            serve(worker, stays);
            become(State::gone);
            // A thread that has ended can't be told from the caller when it is moved.
            const std::scoped_lock wait(moving_);
        });
        move_to_another_core(thread_);
    }

    ~Helper() {
        if (ends_within(State::dismissed, 5us)) return;
        const std::scoped_lock lock(moving_);
        if (state_ != State::gone) move_to_this_core(thread_);
    }

    void invite(const std::function<void(unsigned)>& work) {
        work_ = &work;
        become(State::invited);
    }

    void withdraw_or_await() {
        if (!change(State::invited, State::idle)) outlast(State::working);
    }

    void dismiss() {
        if (change(State::idle, State::dismissed)) state_.notify_one();
    }

private:
    enum class State : int { idle, invited, working, dismissed, gone };

    void serve(unsigned worker, bool stays) {
        while (state_ != State::dismissed) {
            outlast(State::idle);
            if (!change(State::invited, State::working)) continue;
            (*work_)(worker);
            if (!stays) return;
            become(State::idle);
        }
    }

    /// Waking a core takes up to a hundred microseconds, so a short wait is better spent awake.
    void outlast(State state) const {
        if (!ends_within(state, 100us)) state_.wait(state);
    }

    [[nodiscard]] bool ends_within(State state, std::chrono::microseconds patience) const {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (state_ == state) {
            if (std::chrono::steady_clock::now() > deadline) return false;
        }
        return true;
    }

    bool change(State from, State to) { return state_.compare_exchange_strong(from, to); }

    void become(State state) {
        state_ = state;
        state_.notify_one();
    }

    std::atomic<State> state_ = State::idle;
    const std::function<void(unsigned)>* work_ = nullptr;
    std::mutex moving_;
    std::jthread thread_;
};

Team::Team() : outer_(std::exchange(innermost, this)) {}

Team::~Team() {
    innermost = outer_;
    for (const auto& helper : helpers_) helper->dismiss();
}

void Team::run(unsigned threads, const std::function<void(unsigned)>& work) {
    Team own;
    Team* team = &own;
    while (team->outer_ != nullptr && !team->outer_->is_running_) team = team->outer_;
    auto& helpers = team->helpers_;
    helpers.reserve(threads - 1);
    unsigned invited = 0;
    for (; invited + 1 < threads; ++invited) {
        try {
            if (invited == helpers.size())
                helpers.push_back(std::make_unique<Helper>(invited + 1, team != &own));
        } catch (const std::exception&) {
            break;  // The threads that did start share the work.
        }
        helpers[invited]->invite(work);
    }
    team->is_running_ = true;
    work(0);
    team->is_running_ = false;
    for (unsigned i = 0; i < invited; ++i) helpers[i]->withdraw_or_await();
}

}  // namespace rosenblatt
