#include "support/team.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <latch>
#include <optional>
#include <stdexcept>
#include <thread>

#include "support/parallel.hpp"

namespace rosenblatt::test {
namespace {

/// Runs a step that can end only once a helper has joined it. Returns how many such steps that
/// helper's thread has been in.
int steps_of_the_helper() {
    std::latch both(2);
    int steps = 0;
    parallel_for(2, 2, [&](std::size_t /*task*/, unsigned worker) {
        thread_local int own_steps = 0;
        if (worker != 0) steps = ++own_steps;
        both.arrive_and_wait();
    });
    return steps;
}

TEST(Team, KeepsItsThreadsFromStepToStepAndNoLonger) {
    std::optional<Team> team(std::in_place);
    EXPECT_EQ(steps_of_the_helper(), 1);
    EXPECT_EQ(steps_of_the_helper(), 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));  // Long enough to fall asleep.
    {
        Team inner;
        EXPECT_EQ(steps_of_the_helper(), 3);
    }
    EXPECT_THROW(parallel_for(2, 2, [](std::size_t, unsigned) { throw std::range_error(""); }),
                 std::range_error);
    EXPECT_EQ(steps_of_the_helper(), 4);
    team.reset();
    EXPECT_EQ(steps_of_the_helper(), 1);
    EXPECT_EQ(steps_of_the_helper(), 1);
}

TEST(Team, RunsEachTaskOnceOnAnyThreadsAtAnyDepth) {
    Team team;
    for (unsigned step = 0; step < 300; ++step) {
        const unsigned threads = 1 + step % 5;
        std::vector<int> runs(std::size_t{step % 7} * 3);
        parallel_for(runs.size() / 3, threads, [&](std::size_t outer, unsigned worker) {
            EXPECT_LT(worker, threads);
            parallel_for(3, 1 + step % 2, [&](std::size_t inner, unsigned /*worker*/) {
                ++runs[3 * outer + inner];
            });
        });
        EXPECT_EQ(runs, std::vector<int>(runs.size(), 1));
    }
}

}  // namespace
}  // namespace rosenblatt::test
