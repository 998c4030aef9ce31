#include "arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "console.hpp"
#include "io/numbers.hpp"
#include "layout.hpp"
#include "model/learners.hpp"
#include "rosenblatt/names.hpp"
#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

// CLI11 would take 010 for 8, −1 for a huge count and nan for a number, so values are read here.

template <class Count>
Count parse_count(const std::string& text) {
    Count count = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, count);
    if (error == std::errc() && stop == end) return count;
    throw OptionError(fmt::format("expected a whole number, 0 or more, found {}", in_quotes(text)));
}

double parse_real(const std::string& text) {
    if (const auto number = parse_number(text)) return *number;
    throw OptionError(fmt::format("expected a finite number, found {}", in_quotes(text)));
}

/// Whether the text is the first of two words.
bool parse_either(const std::string& text, std::string_view first, std::string_view second) {
    if (text == first || text == second) return text == first;
    throw OptionError(fmt::format("expected {} or {}, found {}", first, second, in_quotes(text)));
}

char parse_delimiter(const std::string& text) {
    if (text == "tab" || text == "\\t") return '\t';
    if (text == "space" || text == "spaces") return ' ';
    if (text == "comma") return ',';
    if (text == "semicolon") return ';';
    if (text.size() == 1) return text[0];
    throw OptionError(
        fmt::format("expected one character, tab or space, found {}", in_quotes(text)));
}

/// Items are separated by commas. One that holds a comma goes in double quotes.
void parse_list(const std::string& text, std::vector<std::string>& items) {
    std::string item;
    bool quoted = false;
    for (const char c : text + ',') {
        if (c == '"' && (quoted || trim(item).empty())) {
            quoted = !quoted;
        } else if (c != ',' || quoted) {
            item += c;
        } else if (!trim(item).empty()) {
            items.emplace_back(trim(std::exchange(item, "")));
        }
    }
    if (quoted || items.empty())
        throw OptionError(fmt::format("expected a list, found {}", in_quotes(text)));
}

/// Adds options to one heading of a command's help.
class Group {
public:
    Group(CLI::App& command, std::string heading)
        : command_(command), heading_(std::move(heading)) {}

    CLI::Option* add(const std::string& name, const std::string& value, const std::string& help,
                     const std::function<void(const std::string&)>& set) {
        const auto set_all = [name, set](const CLI::results_t& texts) {
            try {
                for (const std::string& text : texts) set(text);
            } catch (const OptionError& error) {
                throw OptionError(fmt::format("{}: {}", name, printable(error.what())));
            }
            return true;
        };
        return command_.add_option(name, set_all, help)->type_name(value)->group(heading_);
    }

    void text(const std::string& name, const std::string& value, const std::string& help,
              std::string& target) {
        add(name, value, help, [&target](const std::string& text) {
            if (text.empty()) throw OptionError("the value is empty");
            target = text;
        });
    }

    void list(const std::string& name, const std::string& value, const std::string& help,
              std::vector<std::string>& target) {
        add(name, value, help, [&target](const std::string& text) {
            parse_list(text, target);
        })->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    template <class Choice>
    void choice(const std::string& name, const std::string& help, auto& target) {
        add(name, list_choices<Choice>(), help,
            [&target](const std::string& text) { target = parse_choice<Choice>(text); });
    }

    template <class Count>
    void count(const std::string& name, const std::string& help, auto& target) {
        add(name, "N", help,
            [&target](const std::string& text) { target = parse_count<Count>(text); });
    }

    void real(const std::string& name, const std::string& help, auto& target) {
        add(name, "X", help, [&target](const std::string& text) { target = parse_real(text); });
    }

private:
    CLI::App& command_;
    std::string heading_;
};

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
    Group group(command, "Columns (by name, or by number from 1; lists take commas)");
    group.text(
        "--label", "COL",
        training ? "The column to predict [the last]" : "The column of labels [as in training]",
        data.label);
    group.list("--features", "COLS", "Use only these columns", data.features);
    group.list("--ignore", "COLS", "Leave these columns out", data.ignore);

    // The model settles these for new data. They stay legal so that train's options can be reused.
    Group settled(command,
                  training ? "Columns (by name, or by number from 1; lists take commas)" : "");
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

void parse_start(const std::string& text, Options& learner) {
    if (text == "zeros" || text == "ones" || text == "random") {
        learner.init = parse_choice<Init>(text);
        return;
    }
    std::vector<std::string> items;
    parse_list(text, items);
    if (items.size() == 1)
        throw OptionError(
            fmt::format("expected zeros, ones, random or W1,…,B, found {}", in_quotes(text)));
    learner.init = Init::given;
    for (const std::string& item : items) learner.given_weights.push_back(parse_real(item));
}

void add_learner_options(CLI::App& command, Options& learner) {
    Group group(command, "Learner (the table below has the defaults)");
    group.add("--algorithm", "NAME", list_choices<Algorithm>(", ") + " [averaged]",
              [&](const std::string& text) { learner.algorithm = parse_choice<Algorithm>(text); });
    group.count<std::uint64_t>("--epochs", "The most passes; 0 keeps the starting weights",
                               learner.epochs);
    group.count<std::uint64_t>("--max-updates", "The most updates, for each class in ovr",
                               learner.max_updates);
    group.real("--rate", "The size of a step [1]", learner.rate);
    group.real("--margin", "Also update on rows that are right by less than this", learner.margin);
    group.add("--order", "NAME", list_choices<Order>(", "),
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
    kernel.choice<KernelKind>("--kernel", "Implies --algorithm kernel [rbf]", learner.kernel.kind);
    kernel.choice<Vote>("--vote", "Which weights predict [averaged]", learner.vote);
    kernel.count<std::uint32_t>("--degree", "Of poly, which is (gamma x.z + coef0)^degree [3]",
                                learner.kernel.degree);
    kernel.add("--gamma", "X", "Of poly and rbf [scale: 1 / (features x variance)]",
               [&](const std::string& text) {
                   if (text != "scale") learner.kernel.gamma = parse_real(text);
               });
    kernel.real("--coef0", "Of poly [1]", learner.kernel.coef0);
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
    if (learner.kernel.kind != KernelKind::poly &&
        train.count("--degree") + train.count("--coef0") != 0) {
        throw OptionError("--degree and --coef0 are for --kernel poly");
    }
}

std::string defaults_table() {
    Grid grid = {{"  algorithm", "scale", "order", "margin", "multiclass", "budget"}};
    for (const char* name : choices(Algorithm{})) {
        const LearnerDefaults& usual = defaults_of(parse_choice<Algorithm>(name));
        const std::string budget = usual.updates != 0 ? counted(usual.updates, "update")
                                   : usual.is_textbook()
                                       ? "a second's work"
                                       : fmt::format("{} to 1,000 epochs", usual.fewest_epochs);
        grid.push_back({fmt::format("  {}", name), usual.is_textbook() ? "none" : "auto",
                        std::string(name_of(usual.order)), number(usual.margin),
                        std::string(name_of(usual.multiclass)), budget});
    }
    return "Defaults:\n" + aligned(grid) + '\n';
}

CLI::App& add_command(CLI::App& app, Arguments& given, Command which, const std::string& name,
                      const std::string& help, const std::string& examples) {
    CLI::App& command = *app.add_subcommand(name, help)->group("Commands");
    command.footer("Examples:\n" + examples);
    command.callback([&given, which] { given.command = which; });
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
    CLI::App& train = add_command(
        app, given, Command::train, "train", "Learn a model from a file",
        "  rosenblatt train loans.csv --label approved --ignore id -o loans.model\n"
        "  rosenblatt train points.txt --algorithm primal --trace\n"
        "  rosenblatt train rings.csv --kernel rbf --plot rings.svg --report rings.html\n"
        "  rosenblatt train clicks.csv.gz --stream --resume clicks.model --epochs 2 -o "
        "clicks.model\n"
        "  rosenblatt train news.train.svm.xz --test news.test.svm.xz\n"
        "  rosenblatt train train-images.gz --labels train-labels.gz -o digits.model");
    Group outputs(train, "Options");
    outputs.text("-o,--output", "MODEL", "Save the model to this file", given.output_path);
    outputs.text("--test", "DATA", "Also evaluate the model on this file", given.test_path);
    outputs.text("--test-labels", "FILE", "The labels of an IDX test file", given.test_labels_path);
    train.add_flag("--trace", given.learner.trace,
                   "Print every update, and each epoch's updates and loss");
    train.add_flag("--stream", given.stream,
                   "Keep the rows in a temporary file, and not in memory");
    outputs.text("--resume", "MODEL", "Go on from this model, for --epochs more",
                 given.resume_path);
    add_learner_options(train, given.learner);
    train.footer(defaults_table() + train.get_footer());

    CLI::App& cv = add_command(app, given, Command::cv, "cv",
                               "Estimate accuracy on new rows, by cross-validation",
                               "  rosenblatt cv loans.csv --label approved\n  rosenblatt cv "
                               "loans.csv --kernel rbf --folds 10 --seed 1");
    Group(cv, "Options")
        .count<std::size_t>("--folds", "The number of parts, each held out in turn [5]",
                            given.folds);
    add_learner_options(cv, given.learner);
    cv.footer(defaults_table() + cv.get_footer());

    CLI::App& predict =
        add_command(app, given, Command::predict, "predict", "Predict a label for each row, as CSV",
                    "  rosenblatt predict loans.model applicants.csv -o decisions.csv\n"
                    "  rosenblatt predict loans.model applicants.csv --keep id --proba --explain\n"
                    "  echo 5.1,3.5,1.4,0.2 | rosenblatt predict iris.model -");
    Group(predict, "Options")
        .text("-o,--output", "FILE", "Write to this file [standard output]", given.output_path);

    Group(predict, "Options")
        .list("--keep", "COLS", "Copy these columns to the output", given.wanted.keep);
    predict.add_flag("--scores", given.wanted.scores, "Add the scores");
    predict.add_flag("--proba", given.wanted.probabilities, "Add each class's probability");
    predict.add_flag("--explain", given.wanted.explanations,
                     "Add the columns that pushed each decision most");

    CLI::App& eval = add_command(
        app, given, Command::eval, "eval", "Measure a model's accuracy on labelled rows",
        "  rosenblatt eval loans.model last-year.csv\n"
        "  rosenblatt eval digits.model test-images.gz --labels test-labels.gz --json");
    for (CLI::App* command : {&predict, &eval}) {
        Group(*command, "Options")
            .real("--threshold", "Predict the second of two classes above this probability [0.5]",
                  given.wanted.threshold);
    }
    add_command(app, given, Command::show, "show", "Print a model's classes and weights",
                "  rosenblatt show loans.model\n  rosenblatt show loans.model --json");

    CLI::App& separable =
        add_command(app, given, Command::separable, "separable",
                    "Prove whether a plane can separate the classes",
                    "  rosenblatt separable sonar.csv -o sonar.model\n"
                    "  rosenblatt separable iris.csv --classes versicolor,virginica --json");
    separable.add_flag("--no-bound", given.no_bound,
                       "Skip the largest margin and Novikoff's bound");
    Group limits(separable, "Options");
    limits.text("-o,--output", "MODEL", "If they can be separated, save the plane as a model",
                given.output_path);
    limits.count<std::uint64_t>(
        "--work", "The multiply-adds for each question [about a minute's worth]", given.work);

    for (CLI::App* command : {&train, &eval, &separable}) {
        Group(*command, "Options")
            .text("--plot", "FILE.svg", "Draw the rows and the boundary", given.plot_path);
    }
    train.add_flag("--animate", given.animate, "In that picture, move the line update by update")
        ->needs("--plot");
    for (CLI::App* command : {&train, &cv}) {
        Group(*command, "Options")
            .text("--report", "FILE.html", "Write a page with the summary, pictures and a player",
                  given.report_path);
    }

    CLI::App& demo =
        *app.add_subcommand("demo", "Run a worked example, or list them")->group("Commands");
    demo.callback([&given] { given.command = Command::demo; });
    demo.add_option("NAME", given.demo, "Without it, the demos are listed")->type_name("");
    demo.add_flag("--data", given.demo_data, "Print the demo's data as CSV, and run nothing");
    Group(demo, "Options")
        .text("-o,--output", "FOLDER", "Keep the demo's files in this new folder",
              given.output_path);
    Group(demo, "Options")
        .text("--report", "FILE.html", "Write the report of the demo's main training",
              given.report_path);
    demo.get_option("--data")->excludes("--report");
    demo.footer(
        "Examples:\n  rosenblatt demo book\n  rosenblatt demo iris --report iris.html\n  "
        "rosenblatt demo iris --data > iris.csv");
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
    app.footer(
        "Examples:\n"
        "  rosenblatt train loans.csv -o loans.model\n"
        "  rosenblatt predict loans.model applicants.csv\n"
        "  rosenblatt demo book\n"
        "  rosenblatt train --help");
    try {
        app.parse(count, words);
    } catch (const CLI::CallForVersion& version) {
        print(fmt::format("{}\n", version.what()));
        return std::nullopt;
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const auto chosen = app.get_subcommands();
        throw OptionError(fmt::format("{}\n  (see rosenblatt {}--help)", printable(error.what()),
                                      chosen.empty() ? "" : chosen[0]->get_name() + " "));
    }
    if (app.get_subcommands().empty()) throw OptionError("a command is needed\n\n" + app.help());
    if (given.command == Command::train || given.command == Command::cv)
        settle_kernel(*app.get_subcommands()[0], given.learner);
    return given;
}

}  // namespace

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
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
