#include "arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>

#include "console.hpp"
#include "help.hpp"
#include "mistakes.hpp"
#include "option_group.hpp"

namespace rosenblatt::cli {
namespace {

void add_file_options(CLI::App& command, Arguments& given) {
    DataFile& file = given.file;
    command
        .add_option("DATA", file.path,
                    "CSV, LIBSVM or IDX, plain or gzip, bzip2 or xz; - is standard input")
        ->required()
        ->type_name("");
    Group group(command, "Reading (told from the content unless given)");
    group.choice<Format>("--format", "The file's format", file.format);
    group.text("--labels", "FILE", "The labels of an IDX file", file.labels_path);
    group.add("--header", "yes|no", "Whether the table's first line names its columns",
              [&](const std::string& text) { file.header = parse_either(text, "yes", "no"); });
    group.add("--delimiter", "CHAR", "The separator: a character, tab or space",
              [&](const std::string& text) { file.delimiter = parse_delimiter(text); });
    group.add("--decimal", "point|comma", "The decimal mark", [&](const std::string& text) {
        file.decimal_mark =
            text == "." || (text != "," && parse_either(text, "point", "comma")) ? '.' : ',';
    });
    group.text("--encoding", "NAME", "The text's encoding, if not UTF-8: windows-1252, utf-16, ...",
               file.encoding);
}

void add_column_options(CLI::App& command, Arguments& given, bool training) {
    DataOptions& data = given.data;
    const std::string heading = "Columns (by name, or by number from 1; lists take commas)";
    Group group(command, heading);
    group.text(
        "--label", "COL",
        training ? "The column to predict [the last]" : "The column of labels [as in training]",
        data.label);
    group.list("--features", "COLS",
               training ? "Use only these columns"
                        : "If matched by position: the model's columns, in its order",
               data.features);
    group.list("--ignore", "COLS",
               training ? "Leave these columns out"
                        : "If matched by position: the columns that the model lacks",
               data.ignore);

    // The model settles these for new data. They stay legal so that train's options can be reused.
    Group settled(command, training ? heading : "");
    settled.list("--categorical", "COLS", "Treat these columns' numbers as categories",
                 data.categorical);
    settled.list("--text", "COLS", "Treat these columns as free text, with a feature for each word",
                 data.text);
    group.add("--dates", "dmy|mdy", "The order of dates such as 03/04/2025 [told from the column]",
              [&](const std::string& text) { data.day_first = parse_either(text, "dmy", "mdy"); });
    settled.text("--weight", "COL", "The column of row weights", data.weight);
    Group unlisted(command, "");
    (command.get_name() == "separable" ? unlisted : settled)
        .choice<Scale>("--scale", "Standardise the numbers [by algorithm]", data.scale);
    settled.text("--positive", "A", "Learn this class against all the others", data.positive);
    (command.get_name() == "predict" ? settled : group)
        .list("--classes", "A,B", "Keep only the rows of these classes, in this order",
              data.classes);
}

void add_learner_options(CLI::App& command, Options& learner) {
    Group group(command, "Learner (the tables below have the models and the defaults)");
    group.add("--algorithm", "NAME", list_choices<Algorithm>(", ") + " [averaged]",
              [&](const std::string& text) { learner.algorithm = parse_choice<Algorithm>(text); });
    group.count<std::uint64_t>(
        "--epochs", "The most passes over the rows; 0 keeps the starting weights", learner.epochs);
    group.count<std::uint64_t>("--max-updates", "The most updates, for each class in ovr",
                               learner.max_updates);
    group.real("--rate", "The learning rate: the size of a step [1]", learner.rate);
    group.real("--margin", "Also update on rows that are right by less than this", learner.margin);
    group.add("--order", "NAME", "The order of rows: " + list_choices<Order>(", "),
              [&](const std::string& text) { learner.order = parse_choice<Order>(text); });
    group.add("--init", "START", "zeros, ones, random, or the weights and bias as W1,...,B [zeros]",
              [&](const std::string& text) { parse_start(text, learner); });
    group.count<std::uint64_t>("--seed", "Decides everything that is random [0]", learner.seed);
    group.choice<Multiclass>("--multiclass", "All classes at once, or each against the rest",
                             learner.multiclass);
    group.add("--class-weight", "balanced", "Give each class the same total weight",
              [&](const std::string& text) {
                  learner.balance_classes = parse_either(text, "balanced", "none");
              });

    Group kernel(command, "Kernel");
    kernel.choice<KernelKind>("--kernel", "The kernel function; implies --algorithm kernel [rbf]",
                              learner.kernel.kind);
    kernel.choice<Vote>("--vote", "Which weights predict [averaged]", learner.vote);
    kernel.count<std::uint32_t>("--degree", "The power in poly, (gamma x.z + coef0)^degree [3]",
                                learner.kernel.degree);
    kernel.add("--gamma", "X", "The factor in poly and rbf [scale: 1 / (features x variance)]",
               [&](const std::string& text) {
                   if (text != "scale") learner.kernel.gamma = parse_real(text);
               });
    kernel.real("--coef0", "The constant in poly [1]", learner.kernel.coef0);
}

/// An option that would have no effect is a mistake that the user would want to know of.
void settle_kernel(const CLI::App& train, Options& learner) {
    if (train.count("--kernel") != 0 && train.count("--algorithm") == 0)
        learner.algorithm = Algorithm::kernel;
    for (const char* name : {"--kernel", "--vote", "--degree", "--gamma", "--coef0"}) {
        if (train.count(name) == 0 || learner.algorithm == Algorithm::kernel) continue;
        throw OptionError(
            fmt::format("{} is for the kernel learner, and the algorithm is {}\n  (pass --kernel, "
                        "and no other --algorithm)",
                        name, name_of(learner.algorithm)));
    }
    if (learner.kernel.kind == KernelKind::linear && train.count("--gamma") != 0)
        throw OptionError("--gamma is for --kernel poly or rbf");
    if (learner.kernel.kind != KernelKind::poly &&
        train.count("--degree") + train.count("--coef0") != 0) {
        throw OptionError("--degree and --coef0 are for --kernel poly");
    }
}

CLI::App& add_command(CLI::App& app, Arguments& given, Command which, const std::string& name,
                      const std::string& help) {
    CLI::App& command = *app.add_subcommand(name, help)->group("Commands");
    command.footer(help_footer(name));
    command.callback([&given, which] { given.command = which; });
    if (which == Command::demo) return command;
    const bool reads_model =
        which != Command::train && which != Command::cv && which != Command::separable;
    if (reads_model) {
        command.add_option("MODEL", given.model_path, "A model that train saved")
            ->required()
            ->type_name("");
    }
    command.add_flag("--json", given.json, "Print one JSON object");
    if (which == Command::show) return command;
    Group(command, "Options")
        .count<unsigned>("--threads",
                         "The most threads to use; results don't depend on it [all cores]",
                         given.learner.threads);
    add_column_options(command, given, !reads_model);
    add_file_options(command, given);
    return command;
}

void add_commands(CLI::App& app, Arguments& given) {
    CLI::App& train = add_command(app, given, Command::train, "train", "Learn a model from a file");
    Group outputs(train, "Options");
    outputs.text("-o,--output", "MODEL", "Save the model to this file", given.output_path);
    outputs.text("--test", "DATA", "Also evaluate the model on this file", given.test_path);
    outputs.text("--test-labels", "FILE", "The labels of an IDX test file", given.test_labels_path);
    train.add_flag("--trace", given.learner.trace,
                   "Print every update, and each epoch's updates and loss");
    train.add_flag("--stream", given.stream,
                   "Keep the rows on disk and not in memory; for averaged and primal");
    outputs.text("--resume", "MODEL", "Go on from this model, for --epochs more",
                 given.resume_path);
    add_learner_options(train, given.learner);

    CLI::App& cv = add_command(app, given, Command::cv, "cv",
                               "Estimate accuracy on new rows, by cross-validation");
    Group(cv, "Options")
        .count<std::size_t>("--folds", "The number of parts, each held out in turn [5]",
                            given.folds);
    add_learner_options(cv, given.learner);

    CLI::App& predict = add_command(app, given, Command::predict, "predict",
                                    "Predict a label for each row, as CSV");
    Group(predict, "Options")
        .text("-o,--output", "FILE", "Write to this file [standard output]", given.output_path);

    Group(predict, "Options")
        .list("--keep", "COLS", "Copy these columns to the output", given.wanted.keep);
    predict.add_flag("--scores", given.wanted.scores, "Add the scores");
    predict.add_flag("--proba", given.wanted.probabilities, "Add each class's probability");
    predict.add_flag("--explain", given.wanted.explanations,
                     "Add the columns that pushed each decision most");

    CLI::App& eval = add_command(app, given, Command::eval, "eval",
                                 "Measure a model's accuracy on labelled rows");
    for (CLI::App* command : {&predict, &eval}) {
        Group(*command, "Options")
            .real("--threshold", "Predict the second of two classes above this probability [0.5]",
                  given.wanted.threshold);
    }
    add_command(app, given, Command::show, "show", "Print a model's classes and weights");

    CLI::App& separable = add_command(app, given, Command::separable, "separable",
                                      "Prove whether a plane can separate the classes");
    separable.add_flag("--no-bound", given.no_bound,
                       "Skip the largest margin and Novikoff's bound");
    Group limits(separable, "Options");
    limits.text("-o,--output", "MODEL", "If they can be separated, save the plane as a model",
                given.output_path);
    limits.count<std::uint64_t>(
        "--work", "Give up on a question after so many multiply-adds [a minute's worth]",
        given.work);

    for (CLI::App* command : {&train, &eval, &separable}) {
        Group(*command, "Options")
            .text("--plot", "FILE.svg", "Draw the rows and the boundary", given.plot_path);
    }
    train.add_flag("--animate", given.animate, "With --plot, move the line update by update");
    for (CLI::App* command : {&train, &cv}) {
        Group(*command, "Options")
            .text("--report", "FILE.html", "Write a page with the summary, pictures and a player",
                  given.report_path);
    }

    CLI::App& demo =
        add_command(app, given, Command::demo, "demo", "Run a worked example, or list them");
    demo.add_option("NAME", given.demo, "Without it, the demos are listed")->type_name("");
    demo.add_flag("--data", given.demo_data, "Print the demo's data as CSV, and run nothing");
    Group(demo, "Options")
        .text("-o,--output", "FOLDER", "Keep the demo's files in this new folder",
              given.output_path);
    Group(demo, "Options")
        .text("--report", "FILE.html", "Write the report of the demo's main training",
              given.report_path);
}

void check_combinations(const Arguments& given) {
    if (given.animate && given.plot_path.empty())
        throw OptionError("--animate needs --plot, to name the picture");
    if (!given.test_labels_path.empty() && given.test_path.empty())
        throw OptionError("--test-labels needs --test, to name the file that they belong to");
    if (given.file.path == "-" && given.test_path == "-")
        throw OptionError("only one file can be standard input");
    if (given.demo_data && !(given.report_path + given.output_path).empty())
        throw OptionError("--data prints the data and runs nothing, so it takes no -o or --report");
    check_output_names(given);
}

std::vector<Syntax> syntax_of(const CLI::App& app) {
    std::vector<Syntax> all;
    for (const CLI::App* command : app.get_subcommands({})) {
        Syntax& syntax = all.emplace_back(Syntax{command->get_name(), {}});
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name : option->get_lnames())
                syntax.options.push_back("--" + name);
            for (const std::string& name : option->get_snames())
                syntax.options.push_back("-" + name);
        }
    }
    return all;
}

/// A stray word comes first, since it often causes what else is wrong.
[[noreturn]] void reject(const CLI::App& app, const CLI::ParseError& error, const char* last_word) {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
    const std::string name = &command == &app ? "" : command.get_name();
    std::vector<std::string> strays = app.remaining(true);
    std::erase(strays, "--");
    std::string problem = printable(error.what());
    if (!strays.empty()) {
        problem = explain_stray(strays[0], app.remaining_size() != 0 ? "" : name, syntax_of(app));
    } else if (error.get_name() == "ArgumentMismatch") {
        problem = printable(last_word) + " needs a value";
    } else if (error.get_name() == "RequiredError") {
        problem = fmt::format("a file is missing from: rosenblatt {}{}{}", name,
                              command.get_option_no_throw("MODEL") != nullptr ? " MODEL" : "",
                              command.get_option_no_throw("DATA") != nullptr ? " DATA" : "");
    }
    throw OptionError(
        fmt::format("{}\n  (see rosenblatt {}--help)", problem, name.empty() ? "" : name + " "));
}

/// Options that aren't given keep the values that they have in `given`.
std::optional<Arguments> parse_over(Arguments given, int count, const char* const* words) {
    CLI::App app("Rosenblatt: the perceptron, exact, accurate and fast", "rosenblatt");
    app.get_formatter()->column_width(32);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.get_formatter()->label("Positionals", "Arguments");
    app.get_formatter()->label("REQUIRED", "");
    app.set_version_flag("--version", "rosenblatt " ROSENBLATT_VERSION);
    app.require_subcommand(0, 1);
    add_commands(app, given);
    app.footer(help_footer(""));
    try {
        app.parse(count, words);
    } catch (const CLI::CallForVersion& version) {
        print(fmt::format("{}\n", version.what()));
        return std::nullopt;
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        reject(app, error, words[count - 1]);
    }
    if (app.get_subcommands().empty()) throw OptionError("a command is needed\n\n" + app.help());
    if (given.command == Command::train || given.command == Command::cv)
        settle_kernel(*app.get_subcommands()[0], given.learner);
    check_combinations(given);
    return given;
}

}  // namespace

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
    if (count > 1 && std::string_view(words[1]) == "help") {
        const std::array asking = {words[0], count > 2 ? words[2] : "--help", "--help"};
        return parse_over({}, asking.size(), asking.data());
    }
    std::optional<Arguments> given = parse_over({}, count, words);
    if (!given || given->resume_path.empty()) return given;
    Arguments saved;
    saved.resumed = std::make_shared<Model>(load(given->resume_path));
    saved.learner = saved.resumed->options;
    saved.learner.plateau.reset();
    if (given->learner.epochs || given->learner.max_updates)
        saved.learner.epochs = saved.learner.max_updates = {};
    if (given->learner.init != Init::zeros) saved.learner.given_weights.clear();
    return parse_over(std::move(saved), count, words);
}

}  // namespace rosenblatt::cli
