#include "plot/arithmetic.hpp"

#include <fmt/core.h>

#include <cmath>

#include "plot/summary.hpp"
#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

/// Writes numbers and vectors.
struct Notation {
    std::size_t features;
    int digits;

    [[nodiscard]] std::string shown(double value) const {
        return with_minus(number(value, digits));
    }

    [[nodiscard]] std::string bracketed(double value) const {
        return value < 0 ? '(' + shown(value) + ')' : shown(value);
    }

    /// Such as " − 2".
    [[nodiscard]] std::string added(double value) const {
        return (value < 0 ? " − " : " + ") + shown(std::abs(value));
    }

    [[nodiscard]] std::string vector_text(double first, double second) const {
        return features == 1 ? bracketed(first)
                             : fmt::format("({}, {})", shown(first), shown(second));
    }
};

class Blackboard : Notation {
public:
    Blackboard(const Moment& moment, const Subject& subject, const Options& options, int precision)
        : Notation{subject.features(), precision},
          moment_(moment),
          subject_(subject),
          options_(options),
          x_(subject.values(moment.steps[0].row)),
          is_kernel_(moment.before.empty()) {}

    std::vector<std::string> write() && {
        const std::vector<Update>& steps = moment_.steps;
        const std::string row = fmt::format("x = {}, class {}", vector_text(x_.x, x_.y),
                                            class_name(subject_.label(steps[0].row)));
        if (steps.size() == 2) {
            lines_ = {row + ", best rival " + class_name(steps[1].plane)};
            const double own = write_score(steps[0]);
            const double rival = write_score(steps[1]);
            write_test(fmt::format("gap = {} − {}", shown(own), bracketed(rival)), own - rival);
        } else {
            const double y = std::copysign(1, steps[0].step);
            lines_ = {fmt::format("{}, y{} = {}1", row, whose(steps[0]), y > 0 ? "+" : "−")};
            write_test("y × score", y * write_score(steps[0]));
        }
        for (const Update& step : steps) write_step(step);
        return std::move(lines_);
    }

private:
    [[nodiscard]] std::string class_name(std::size_t label) const {
        return '"' + shortened(subject_.classes[label], 14, 1) + '"';
    }

    [[nodiscard]] std::string whose(const Update& step) const {
        return subject_.classes.size() > 2 ? '[' + class_name(step.plane) + ']' : "";
    }

    double write_score(const Update& step) {
        std::string sum = options_.learn_bias == true ? "Σ αⱼ·yⱼ·K(xⱼ, x) + b" : "Σ αⱼ·yⱼ·K(xⱼ, x)";
        double score = step.score;
        if (!is_kernel_) {
            const Slope w = moment_.before[step.plane];
            sum = fmt::format("{}×{}", shown(w.a), bracketed(x_.x));
            if (subject_.features() > 1) sum += fmt::format("{}×{}", added(w.b), bracketed(x_.y));
            sum += added(w.c);
            score = w.a * x_.x + w.b * x_.y + w.c;
        }
        lines_.push_back(fmt::format("score{} = {} = {}", whose(step), sum, shown(score)));
        return score;
    }

    void write_test(const std::string& what, double value) {
        const double needed =
            options_.margin.value_or(0) * options_.rate * (x_.x * x_.x + x_.y * x_.y + 1);
        const std::string verdict = value <= 0 || needed == 0 ? " ≤ 0: a mistake"
                                    : is_kernel_              ? ": within the margin"
                                                 : " ≤ " + shown(needed) + ": within the margin";
        lines_.push_back(fmt::format("{} = {}{}", what, shown(value), verdict));
    }

    void write_step(const Update& step) {
        const std::string name = whose(step);
        if (is_kernel_) {
            lines_.push_back(
                fmt::format("α{} of this row grows by {}", name, shown(std::abs(step.step))));
        } else {
            const Slope from = moment_.before[step.plane];
            const Slope to = moment_.after[step.plane];
            lines_.push_back(fmt::format("w{} = {}{}×{} = {}", name, vector_text(from.a, from.b),
                                         added(step.step), vector_text(x_.x, x_.y),
                                         vector_text(to.a, to.b)));
        }
        if (options_.learn_bias == false) return;
        const double bias = is_kernel_ ? step.bias - step.step : moment_.before[step.plane].c;
        lines_.push_back(
            fmt::format("b{} = {}{} = {}", name, shown(bias), added(step.step), shown(step.bias)));
    }

    const Moment& moment_;
    const Subject& subject_;
    const Options& options_;
    Point x_;
    bool is_kernel_;
    std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> arithmetic_of(const Moment& moment, const Subject& subject,
                                       const Options& options, int digits) {
    return Blackboard(moment, subject, options, digits).write();
}

std::vector<std::string> starting_weights(const History& history, const Subject& subject) {
    if (history.start.empty()) return {"every α = 0"};
    if (history.start.size() > 1) return {"Each class has its own w and b."};
    const Slope w = history.start[0];
    const Notation notation = {subject.features(), 6};
    return {"w = " + notation.vector_text(w.a, w.b), "b = " + notation.shown(w.c)};
}

}  // namespace rosenblatt::plot
