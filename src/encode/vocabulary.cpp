#include "encode/vocabulary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

enum Likeness : std::uint8_t { same_text, same_but_for_stop, same_but_for_case };

/// Texts that are alike have the same key.
std::string key_of(std::string_view text, std::size_t likeness) {
    // Longer codes could differ in digits that a double doesn't hold.
    const auto number = parse_number(text);
    if (number && std::abs(*number) < 1e15) return fmt::format("{}", *number + 0.0);
    if (likeness >= same_but_for_stop && text.size() > 1 && text.ends_with('.')) {
        text = trim(text.substr(0, text.size() - 1));
    }
    return normalised(text, likeness >= same_but_for_case);
}

struct Spelling {
    std::string_view text;
    std::size_t count;

    bool operator<(const Spelling& other) const {
        return count != other.count ? count > other.count : text < other.text;
    }
};

void sort_names(std::vector<std::string>& names) {
    std::sort(names.begin(), names.end());
    if (std::all_of(names.begin(), names.end(), [](auto& name) { return parse_number(name); })) {
        std::stable_sort(names.begin(), names.end(),
                         [](auto& a, auto& b) { return parse_number(a) < parse_number(b); });
    }
}

}  // namespace

std::vector<std::string> distinct_names(const TextMap& counts, std::size_t rows) {
    std::vector<Spelling> spellings;
    for (const auto& [text, count] : counts) spellings.push_back({text, count});
    std::sort(spellings.begin(), spellings.end());

    std::vector<Spelling> texts;
    TextMap places;
    for (const Spelling& spelling : spellings) {
        const auto [place, is_new] = places.emplace(key_of(spelling.text, same_text), texts.size());
        if (is_new) texts.push_back({spelling.text, 0});
        texts[place].count += spelling.count;
    }
    std::sort(texts.begin(), texts.end());

    std::vector<std::string> names;
    std::unordered_set<std::string> taken;
    for (const Spelling& spelling : texts) {
        const bool is_new = taken.insert(key_of(spelling.text, same_but_for_case)).second;
        if (is_new || 20 * spelling.count >= rows) names.emplace_back(spelling.text);
    }
    sort_names(names);
    return names;
}

Vocabulary::Vocabulary(std::span<const std::string> names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        exact_.emplace(names[i], i);
        for (std::size_t likeness = 0; likeness < alike_.size(); ++likeness) {
            std::string key = key_of(names[i], likeness);
            if (key != names[i]) alike_[likeness].emplace(key, i);
        }
    }
}

std::optional<std::size_t> Vocabulary::find_loosely(std::string_view text) const {
    for (std::size_t likeness = 0; likeness < alike_.size(); ++likeness) {
        const std::string key = key_of(trim(text), likeness);
        std::size_t first = SIZE_MAX;
        // The text itself has been looked for.
        for (const std::size_t* found :
             {key == text ? nullptr : exact_.find(key), alike_[likeness].find(key)}) {
            if (found != nullptr) first = std::min(first, *found);
        }
        if (first != SIZE_MAX) return first;
    }
    return std::nullopt;
}

}  // namespace rosenblatt
