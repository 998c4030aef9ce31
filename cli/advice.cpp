#include "advice.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace rosenblatt::cli {
namespace {

/// As it must be typed in a shell, for an option that takes a list.
std::string column_argument(const Advice& advice) {
    const std::string& name = advice.column_name;
    if (name.empty() || name != printable(name) || name.find_first_of(",'\"") != std::string::npos)
        return std::to_string(advice.column + 1);
    return name.find_first_of(" ()[]{}$&;<>|*?#!`~\\") == std::string::npos ? name
                                                                            : "'" + name + "'";
}

std::string worded(const Advice& advice) {
    switch (advice.remedy) {
        case Remedy::none:
            break;
        case Remedy::format:
            return "save it as CSV; if it is CSV, pass --format csv";
        case Remedy::labels_file:
            return "give that with --labels, or for --test with --test-labels";
        case Remedy::header:
            return "say which with --header yes or --header no";
        case Remedy::delimiter:
            return "if there are more, give their separator with --delimiter";
        case Remedy::decimal_mark:
            return "give the decimal mark with --decimal point or --decimal comma";
        case Remedy::encoding:
            return "name the file's encoding, such as --encoding windows-1252 or --encoding utf-16";
        case Remedy::label:
            return "name the column that holds the classes with --label";
        case Remedy::label_or_predict:
            return "name it with --label, or use predict for rows without labels";
        case Remedy::categorical:
            return "to treat the column as categories, pass --categorical " +
                   column_argument(advice);
        case Remedy::date_order:
            return "give the order of the dates with --dates dmy or --dates mdy";
        case Remedy::fewer_classes:
            return "choose among them with --classes or --positive";
        case Remedy::stream:
            return "train needs far less with --stream, which averaged and primal can do";
        case Remedy::fewer_folds:
            return "ask for fewer with --folds";
        case Remedy::model_as_model:
            return "a model goes before the data, or after --resume";
    }
    return "";
}

}  // namespace

std::string with_advice(const Error& error) {
    const std::string advice = worded(error.advice());
    return advice.empty() ? error.what() : fmt::format("{}\n  ({})", error.what(), advice);
}

}  // namespace rosenblatt::cli
