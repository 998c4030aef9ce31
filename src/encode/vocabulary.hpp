#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "encode/text_map.hpp"

namespace rosenblatt {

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
        const std::size_t* found = exact_.find(text);
        return found != nullptr ? *found : find_loosely(text);
    }

    [[nodiscard]] const TextMap& spellings() const { return exact_; }

private:
    [[nodiscard]] std::optional<std::size_t> find_loosely(std::string_view text) const;

    TextMap exact_;
    /// From the closest likeness to the loosest, for the names that differ from their key.
    std::array<TextMap, 3> alike_;
};

}  // namespace rosenblatt
