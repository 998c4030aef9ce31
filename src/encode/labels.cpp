#include "encode/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/numbers.hpp"
#include "io/table.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

void require_few_classes(const std::vector<std::string>& names, std::size_t rows,
                         const std::string& place) {
    const auto fractions = std::count_if(names.begin(), names.end(), [](const std::string& name) {
        const auto number = parse_formatted(name, DecimalMark::likely_point);
        return number && *number != std::floor(*number);
    });
    const bool hardly_repeats = names.size() > 20 && 2 * names.size() > rows;
    if (fractions <= 12 && !hardly_repeats && names.size() <= most_classes) return;
    const std::string cause =
        fractions > 0    ? "so these are measurements, not classes"
        : hardly_repeats ? "so these are not classes"
                         : fmt::format("and the limit is {} classes", grouped(most_classes));
    throw InputError(fmt::format("{}: {} have {} different labels, {}", place, counted(rows, "row"),
                                 grouped(names.size()), cause),
                     {Remedy::label});
}

std::size_t find_class(const std::vector<std::string>& names, const std::string& wanted,
                       const std::string& place) {
    if (const auto found = Vocabulary(names).find(wanted)) return *found;
    throw InputError(fmt::format("{}: no row has the label {}; the labels are {}", place,
                                 in_quotes(wanted), some_of(names, 12)));
}

Classes keep_only(const std::vector<std::string>& names, const std::vector<std::string>& wanted,
                  const std::string& place) {
    Classes classes = {.names = {}, .left_out = names};
    for (const std::string& text : wanted) {
        const std::string& name = names[find_class(names, text, place)];
        if (std::erase(classes.left_out, name) == 0) {
            const auto earlier = std::ranges::find(classes.names, name) - classes.names.begin();
            throw OptionError(fmt::format("the classes {} and {} count as the same label",
                                          in_quotes(wanted.begin()[earlier]), in_quotes(text)));
        }
        classes.names.push_back(name);
    }
    return classes;
}

void set_against_rest(Classes& classes, std::size_t positive) {
    const std::string name = classes.names[positive];
    std::erase(classes.names, name);
    if (classes.names.size() > 1) classes.rest = std::exchange(classes.names, {"not " + name});
    classes.names.push_back(name);
}

std::vector<std::string> all_labels(const Classes& classes) {
    std::vector<std::string> labels = classes.names;
    for (const auto* more : {&classes.rest, &classes.left_out}) {
        labels.insert(labels.end(), more->begin(), more->end());
    }
    return labels;
}

}  // namespace

void require_few_labels(const TextMap& counts, const std::string& place) {
    constexpr std::size_t most = 1'000'000;
    if (counts.size() <= most) return;
    throw InputError(fmt::format("{}: there are over {} different labels, so these are not classes",
                                 place, grouped(most)),
                     {Remedy::label});
}

Classes choose_classes(TextMap counts, const DataOptions& options, std::size_t fewest,
                       const std::string& place) {
    // NA is a missing label unless it is asked for by name.
    counts.erase_if([&](const auto& entry) {
        return is_missing(entry.first) &&
               (entry.first.empty() || entry.first != options.positive) &&
               std::count(options.classes.begin(), options.classes.end(), entry.first) == 0;
    });
    std::size_t rows = 0;
    for (const auto& [text, count] : counts) {
        if (!is_utf8(text)) reject_encoding(place, text);
        rows += count;
    }
    if (rows == 0) throw InputError(fmt::format("{}: no row that takes part has a label", place));

    Classes classes = {distinct_names(counts, rows)};
    if (!options.classes.empty()) classes = keep_only(classes.names, options.classes, place);
    if (classes.names.size() < fewest) {
        throw InputError(
            fmt::format("{}: every row has the label {}, and training needs two classes", place,
                        in_quotes(classes.names[0])));
    }
    if (!options.positive.empty()) {
        set_against_rest(classes, find_class(classes.names, options.positive, place));
    }
    require_few_classes(classes.names, rows, place);
    return classes;
}

LabelEncoder::LabelEncoder(const Classes& classes, const std::vector<std::string>& only)
    : vocabulary_(all_labels(classes)),
      unknown_(static_cast<Label>(classes.names.size())),
      otherwise_(!classes.left_out.empty() || !only.empty() ? unwanted
                 : classes.rest.empty()                     ? unknown_
                                                            : 0) {
    for (Label label = 0; label < unknown_; ++label) labels_.push_back(label);
    labels_.insert(labels_.end(), classes.rest.size(), 0);
    labels_.insert(labels_.end(), classes.left_out.size(), unwanted);
    if (only.empty()) return;
    const auto all = std::exchange(labels_, std::vector(labels_.size(), unwanted));
    for (const std::string& text : only) {
        const auto found = vocabulary_.find(text);
        if (!found || all[*found] == unwanted) {
            throw InputError(fmt::format("the model has no class {}; its classes are {}",
                                         in_quotes(text), some_of(classes.names, 12)));
        }
        labels_[*found] = all[*found];
    }
}

Label LabelEncoder::encode(std::string_view text) const {
    if (const auto found = vocabulary_.find(text)) return labels_[*found];
    return is_missing(text) ? missing : otherwise_;
}

bool LabelEncoder::takes_all_filled(const TextMap& labels) const {
    return std::ranges::all_of(labels, [&](const auto& entry) {
        return (encode(entry.first) < 0) == is_missing(entry.first);
    });
}

void LeftOut::leave_out(Dataset& dataset) {
    for (std::size_t row = 0; row < dataset.labels.size(); ++row) {
        Label& label = dataset.labels[row];
        if (label >= 0) continue;
        ++(label == LabelEncoder::missing ? missing_ : unwanted_);
        dataset.weights.resize(dataset.labels.size(), 1);
        dataset.weights[row] = 0;
        label = 0;
    }
    if (missing_ > 0) {
        dataset.notes.push_back(
            fmt::format("left out {} without a label", counted(missing_, "row")));
    }
    if (unwanted_ > 0) {
        dataset.notes.push_back(
            fmt::format("left out {} of other classes", counted(unwanted_, "row")));
    }
}

Dataset encode_labels(std::span<const std::string_view> texts, const LabelEncoder& encoder,
                      LeftOut& left_out) {
    Dataset dataset;
    dataset.labels.reserve(texts.size());
    for (const std::string_view text : texts) {
        dataset.labels.push_back(encoder.encode(text));
        if (dataset.labels.back() == encoder.unknown()) tally(dataset.unknown_labels, text);
    }
    left_out.leave_out(dataset);
    return dataset;
}

}  // namespace rosenblatt
