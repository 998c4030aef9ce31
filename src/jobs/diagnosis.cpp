#include "jobs/diagnosis.hpp"

#include <algorithm>
#include <cmath>

#include "learn/budget.hpp"
#include "simd/row.hpp"

namespace rosenblatt {
namespace {

/// Novikoff's theorem is about equal steps from zero, with no margin.
bool bound_applies(const Examples& examples, const Options& options) {
    return options.init == Init::zeros && options.margin == 0 && !options.balance_classes &&
           options.class_weights.empty() &&
           std::all_of(examples.weights.begin(), examples.weights.end(),
                       [](double weight) { return weight == 0 || weight == 1; });
}

}  // namespace

std::optional<Diagnosis> diagnose(const Examples& examples, std::size_t classes,
                                  const Options& options, const Report& report,
                                  const ProgressCallback& progress) {
    const bool converged = report.stop_reason == StopReason::separated;
    const bool with_bound = bound_applies(examples, options);
    const std::size_t values = value_count(examples.rows);
    if ((options.algorithm != Algorithm::primal && options.algorithm != Algorithm::dual) ||
        report.epochs == 0 || (classes > 2 && options.multiclass == Multiclass::joint) ||
        options.learn_bias == false || options.penalty.applies() ||
        (converged && (!with_bound || values * plane_count(classes) > 100'000))) {
        return std::nullopt;
    }
    std::vector<Question> questions;
    for (std::size_t k = classes - plane_count(classes); k < classes; ++k)
        questions.push_back({static_cast<Label>(k)});
    const std::uint64_t work = work_in_a_second / (converged ? 100 : 2) / questions.size();
    const std::vector<Verdict> verdicts =
        separability(examples, questions, {with_bound, work, options.threads}, progress);

    Diagnosis diagnosis = {converged ? true : all_separable(verdicts)};
    double bound = 0;
    for (const Verdict& verdict : verdicts) {
        if (verdict.separable == false && classes > 2)
            diagnosis.inseparable_classes.push_back(verdict.question.positive);
        bound += verdict.margin ? std::floor(verdict.margin->mistake_bound) : HUGE_VAL;
    }
    if (std::isfinite(bound)) diagnosis.mistake_bound = bound;
    return diagnosis;
}

}  // namespace rosenblatt
