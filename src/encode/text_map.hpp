#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rosenblatt {

/// A number for each text. The entries lie in one array, since a column may have millions of texts
/// and a node for each makes counting and pruning them several times slower.
class TextMap {
public:
    using Entry = std::pair<std::string, std::size_t>;

    [[nodiscard]] auto begin() const { return entries_.begin(); }
    [[nodiscard]] auto end() const { return entries_.end(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool empty() const { return entries_.empty(); }

    /// Null if the text isn't there.
    [[nodiscard]] const std::size_t* find(std::string_view text) const {
        const std::uint32_t place = empty() ? 0 : slots_[slot_of(text, hash_of(text))].place;
        return place == 0 ? nullptr : &entries_[place - 1].second;
    }

    /// Adds the text with this number unless it is there. Returns its number, and whether it is
    /// new.
    std::pair<std::size_t&, bool> emplace(std::string_view text, std::size_t number) {
        if (2 * size() >= slots_.size()) index(4 * size() + 4);
        const std::uint32_t hash = hash_of(text);
        Slot& slot = slots_[slot_of(text, hash)];
        if (slot.place != 0) return {entries_[slot.place - 1].second, false};
        Entry& entry = entries_.emplace_back(text, number);
        slot = {static_cast<std::uint32_t>(size()), hash};
        return {entry.second, true};
    }

    /// Asks about each entry in turn.
    void erase_if(const std::function<bool(const Entry&)>& is_unwanted);

private:
    struct Slot {
        /// From 1, or 0 in an empty slot.
        std::uint32_t place = 0;
        std::uint32_t hash = 0;
    };

    static std::uint32_t hash_of(std::string_view text) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
    }

    /// Where the text is, or would go.
    [[nodiscard]] std::size_t slot_of(std::string_view text, std::uint32_t hash) const {
        for (std::size_t at = hash;; ++at) {
            const Slot& slot = slots_[at &= slots_.size() - 1];
            if (slot.place == 0 || (slot.hash == hash && entries_[slot.place - 1].first == text))
                return at;
        }
    }

    void index(std::size_t about_so_many_slots);

    std::vector<Entry> entries_;
    /// A power of two of them, at most half full.
    std::vector<Slot> slots_;
};

/// Adds to a text's count, and returns whether the text is new.
inline bool tally(TextMap& counts, std::string_view text, std::size_t count = 1) {
    const auto [total, is_new] = counts.emplace(text, 0);
    total += count;
    return is_new;
}

/// Keeps so many of the commonest texts, and among equally common ones a fair sample that is the
/// same everywhere. Returns the sum of the other counts.
std::size_t keep_commonest(TextMap& counts, std::size_t most);

}  // namespace rosenblatt
