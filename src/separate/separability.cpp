#include "rosenblatt/separability.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "model/checked_rows.hpp"
#include "rosenblatt/error.hpp"
#include "separate/inquiry.hpp"
#include "support/parallel.hpp"
#include "support/team.hpp"

namespace rosenblatt {
namespace {

/// A witness against a pair also shows that neither class can be separated from the rest.
std::optional<Verdict> inherited(const Question& question, std::span<const Verdict> verdicts,
                                 std::span<const Label> labels) {
    for (const Verdict& pair : verdicts) {
        if (!pair.question.negative || pair.separable != false) continue;
        if (question.positive != pair.question.positive &&
            question.positive != pair.question.negative)
            continue;
        Verdict verdict = pair;
        for (WitnessRow& member : verdict.witness)
            member.positive = labels[member.row] == question.positive;
        return verdict;
    }
    return std::nullopt;
}

}  // namespace

std::vector<Question> all_questions(std::size_t classes) {
    constexpr std::size_t most_classes = 200;
    if (classes <= 2) return {{1, 0}};
    if (classes > most_classes) {
        throw InputError(
            fmt::format("{} classes make too many pairs; the limit is {}", classes, most_classes),
            {Remedy::fewer_classes});
    }
    const auto count = static_cast<Label>(classes);
    std::vector<Question> questions;
    for (Label negative = 0; negative < count; ++negative) {
        for (Label positive = negative + 1; positive < count; ++positive)
            questions.push_back({positive, negative});
    }
    for (Label positive = 0; positive < count; ++positive) questions.push_back({positive});
    return questions;
}

std::vector<Verdict> separability(const Examples& examples, const std::vector<Question>& questions,
                                  const SeparabilityOptions& options,
                                  const ProgressCallback& progress) {
    Team team;
    const CheckedRows rows(examples.rows, column_count(examples.rows), options.threads);
    check_lengths(examples);
    require_finite(rows.view(), examples.weights);
    const Examples checked = {rows.view(), examples.labels, examples.weights};

    std::vector<Verdict> verdicts(questions.size());
    std::atomic<std::size_t> done = 0;
    std::atomic<bool> cancelled = false;
    const auto answer = [&](std::size_t i, unsigned worker, unsigned threads) {
        const auto poll = [&] {
            const double fraction =
                static_cast<double>(done) / static_cast<double>(questions.size());
            if (cancelled || (worker == 0 && progress && !progress({"deciding", fraction})))
                throw Cancelled();
        };
        try {
            const Sides sides(checked, questions[i], threads);
            if (sides.rows().empty())
                throw InputError("a question of separability needs at least one row");
            Effort effort(options.work, poll);
            verdicts[i] = inquire(sides, options.bound, effort);
            ++done;
            poll();
        } catch (...) {
            // Only the first failure is of interest, and not the cancelling that it causes.
            if (!cancelled.exchange(true)) throw;
        }
    };
    for (const bool pairs : {true, false}) {
        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < questions.size(); ++i) {
            if (questions[i].negative.has_value() != pairs) continue;
            const auto known =
                pairs ? std::nullopt : inherited(questions[i], verdicts, examples.labels);
            if (known) verdicts[i] = *known;
            if (!known) open.push_back(i);
        }
        const unsigned threads =
            threads_for(open.size() * examples.labels.size(), 1024, options.threads);
        parallel_for(open.size(), threads, [&](std::size_t i, unsigned worker) {
            answer(open[i], worker, open.size() == 1 ? options.threads : 1);
        });
        for (std::size_t i = 0; i < questions.size(); ++i) verdicts[i].question = questions[i];
    }
    return verdicts;
}

std::optional<bool> all_separable(const std::vector<Verdict>& verdicts) {
    const auto any = [&](std::optional<bool> answer) {
        return std::any_of(verdicts.begin(), verdicts.end(),
                           [&](const Verdict& verdict) { return verdict.separable == answer; });
    };
    if (any(false)) return false;
    return any(std::nullopt) ? std::nullopt : std::optional(true);
}

}  // namespace rosenblatt
