#include "commands.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "console.hpp"
#include "interruption.hpp"
#include "io/bytes.hpp"
#include "io/file_names.hpp"
#include "io/numbers.hpp"
#include "rosenblatt/rosenblatt.hpp"
#include "support/text.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

/// Runs job(progress callback) under a progress bar.
template <class Job>
auto with_progress(Job job) {
    ProgressBar bar;
    return job(bar.callback());
}

void tell_notes(const Reading& reading, const std::string& prefix = "") {
    for (const std::string& note : reading.notes) tell(prefix + note);
}

Model load_model(const Arguments& given) {
    try {
        return load(given.model_path);
    } catch (const InputError& error) {
        if (!is_table_name(given.model_path) && !given.file.path.ends_with(".model")) throw;
        throw InputError(fmt::format("{}\n  ({})", error.what(),
                                     given.command == Command::show
                                         ? "rosenblatt train DATA -o MODEL makes one"
                                         : "the model comes first, and then the data"));
    }
}

Evaluation evaluate_file(const Model& model, const DataFile& file, const Arguments& given,
                         Draw draw) {
    return with_progress([&](const auto& progress) {
        return evaluate(model, file, given.data, given.wanted.threshold, given.learner.threads,
                        progress, draw);
    });
}

void check_files(const Arguments& given) {
    std::vector<std::string> outputs;
    for (const auto& [option, path] : {std::pair("-o", given.output_path),
                                       {"--plot", given.plot_path},
                                       {"--report", given.report_path}}) {
        if (path == "-") throw OptionError(std::string(option) + " needs the name of a file");
        if (!path.empty()) outputs.push_back(path);
    }
    // A model may be replaced by its own continuation, and by nothing else.
    for (const std::string& path : {given.plot_path, given.report_path}) {
        if (!path.empty()) check_outputs({path}, {given.resume_path});
    }
    check_outputs(outputs, {given.file.path, given.file.labels_path, given.test_path,
                            given.test_labels_path, given.model_path});
}

Draw drawing_for(const Arguments& given) {
    if (given.animate || !given.report_path.empty()) return Draw::updates;
    return given.plot_path.empty() ? Draw::nothing : Draw::picture;
}

void write_plot(const Picture& picture, const Arguments& given) {
    if (given.plot_path.empty()) return;
    if (given.animate && !has_updates(*picture))
        tell("the picture stands still: it can follow only updates on one or two features");
    write_file(given.plot_path, given.animate ? to_animated_svg(*picture) : to_svg(*picture));
}

void run_separable(const Arguments& given) {
    check_files(given);
    SeparabilityOptions options = {.bound = !given.no_bound, .threads = given.learner.threads};
    options.work = given.work.value_or(options.work);
    const Separation found = with_progress([&](const auto& progress) {
        return separate(given.file, given.data, options, progress, drawing_for(given));
    });
    tell_notes(found.reading);
    if (!given.output_path.empty()) {
        found.model ? save(*found.model, given.output_path)
                    : tell("no model is saved, since no plane was found for every class");
    }
    write_plot(found.picture, given);
    print(given.json ? separation_json(found) : separation_text(found, given));
}

/// A finished model may be where the output would go, so this goes beside it.
[[noreturn]] void keep_unfinished(const Training& training, const Arguments& given) {
    const std::string path = given.output_path + ".partial";
    save(training.model, path);
    const std::uint64_t done = training.report.epochs;
    const std::string rest =
        given.learner.epochs ? fmt::format(" --epochs {}", *given.learner.epochs - done) : "";
    tell(fmt::format(
        "interrupted after {}; the work so far is in {}\n  (to go on, pass --resume {}{})",
        counted(done, "epoch"), printable(path), printable(path), rest));
    throw Interrupted();
}

void run_train(const Arguments& given) {
    check_files(given);
    // A misspelt name is found before the training.
    for (const std::string& path : {given.test_path, given.test_labels_path}) {
        if (path.empty() || path == "-" || access(path.c_str(), R_OK) == 0) continue;
        if (errno != ENOENT || !parse_number(path)) throw_errno("open", path);
        throw OptionError(
            "--test takes a file, and not a share of the rows\n  (to test on rows held out from "
            "one file, use rosenblatt cv)");
    }
    InterruptWatch watch;
    const Course course = {drawing_for(given), given.stream, given.resumed.get()};
    const Training training = with_progress([&](const ProgressCallback& progress) {
        return train(given.file, given.data, given.learner,
                     given.output_path.empty() ? progress : watch.around(progress), course);
    });
    if (InterruptWatch::has_fired()) keep_unfinished(training, given);
    if (!given.output_path.empty()) save(training.model, given.output_path);
    watch.disarm();
    std::optional<Evaluation> test;
    if (!given.test_path.empty()) {
        DataFile file = given.file;
        file.path = given.test_path;
        file.labels_path = given.test_labels_path;
        test = evaluate_file(training.model, file, given, Draw::nothing);
    }
    write_plot(training.evaluation.picture, given);
    if (!given.report_path.empty())
        write_file(given.report_path, report_page(given.file.path, training, test));
    tell_notes(training.evaluation.reading);
    if (test) tell_notes(test->reading, "in the test file, ");
    print(given.json ? training_json(training, test, given.learner.trace)
                     : training_text(training, test, given));
}

void run_cv(const Arguments& given) {
    check_files(given);
    const CrossValidation result = with_progress([&](const auto& progress) {
        return cross_validate(given.file, given.folds, given.data, given.learner, progress,
                              drawing_for(given));
    });
    if (!given.report_path.empty())
        write_file(given.report_path, report_page(given.file.path, result));
    tell_notes(result.evaluation.reading);
    print(given.json ? cross_validation_json(result) : cross_validation_text(result, given));
}

void run_predict(const Arguments& given) {
    const std::string output = given.output_path.empty() ? "-" : given.output_path;
    check_outputs({output}, {given.model_path, given.file.path, given.file.labels_path});
    const Model model = load_model(given);
    tell_notes(with_progress([&](const auto& progress) {
        return given.json ? write_predictions_json(model, given, output, progress)
                          : write_predictions(model, given.file, output, given.data, given.wanted,
                                              given.learner.threads, progress);
    }));
}

void run_eval(const Arguments& given) {
    check_files(given);
    const Evaluation evaluation =
        evaluate_file(load_model(given), given.file, given, drawing_for(given));
    write_plot(evaluation.picture, given);
    tell_notes(evaluation.reading);
    print(given.json ? evaluation_json(evaluation) : evaluation_text(evaluation, given));
}

void run_show(const Arguments& given) {
    const Model model = load_model(given);
    print(given.json ? model_json(model) : model_text(model));
}

}  // namespace

void run(const Arguments& given) {
    switch (given.command) {
        case Command::train:
            return run_train(given);
        case Command::cv:
            return run_cv(given);
        case Command::predict:
            return run_predict(given);
        case Command::eval:
            return run_eval(given);
        case Command::show:
            return run_show(given);
        case Command::separable:
            return run_separable(given);
        case Command::demo:
            return run_demo(given);
    }
}

}  // namespace rosenblatt::cli
