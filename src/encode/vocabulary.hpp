#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace rosenblatt {

struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const {
        return std::hash<std::string_view>()(text);
    }
};

/// A number for each text.
using TextMap = std::unordered_map<std::string, std::size_t, TextHash, std::equal_to<>>;

/// Adds to a text's count, and returns whether the text is new.
inline bool tally(TextMap& counts, std::string_view text, std::size_t count = 1) {
    const auto found = counts.find(text);
    if (found == counts.end()) return counts.emplace(text, count).second;
    found->second += count;
    return false;
}

/// Keeps so many of the commonest texts, and among equally common ones a fair sample that is the
/// same everywhere. Returns the sum of the other counts.
std::size_t keep_commonest(TextMap& counts, std::size_t most);

/// One spelling for each thing that the texts name, sorted: as numbers if all are numbers.
///
/// 1, 1.0 and +1 are one thing, and so are a text's Unicode normal forms. Texts that differ in case
/// or a final full stop are too, unless each fills 5% of the rows. The commonest spelling is kept.
std::vector<std::string> distinct_names(const TextMap& counts, std::size_t rows);

/// Finds which of some names a text spells, allowing for the same differences.
class Vocabulary {
public:
    explicit Vocabulary(std::span<const std::string> names);

    [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const {
        const auto found = exact_.find(text);
        return found != exact_.end() ? found->second : find_loosely(text);
    }

private:
    [[nodiscard]] std::optional<std::size_t> find_loosely(std::string_view text) const;

    TextMap exact_;
    /// From the closest likeness to the loosest, for the names that differ from their key.
    std::array<TextMap, 3> alike_;
};

}  // namespace rosenblatt
