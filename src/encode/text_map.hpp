#pragma once

#include <cstdint>
#include <cstring>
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

    /// Whether a look-up is likely to wait for memory.
    [[nodiscard]] bool is_large() const { return size() >= 4096; }
    /// In a large map, starts to fetch what a look-up needs first, so that several can wait at
    /// once.
    void expect(std::string_view text) const {
        __builtin_prefetch(&slots_[hash_of(text) & (slots_.size() - 1)]);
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

    /// Up to eight bytes as one number, which differs between texts of the same size.
    static std::uint64_t word_of(std::string_view text) {
        const auto four_at = [&](std::size_t place) -> std::uint64_t {
            std::uint32_t four = 0;
            std::memcpy(&four, &text[place], sizeof four);
            return four;
        };
        const auto at = [&](std::size_t place) -> std::uint64_t {
            return static_cast<unsigned char>(text[place]);
        };
        if (text.size() >= 4) return four_at(0) << 32U | four_at(text.size() - 4);
        return text.empty() ? 0 : at(0) << 16U | at(text.size() / 2) << 8U | at(text.size() - 1);
    }

    // Most labels, categories and words are so short that a call would cost more than the work.

    static std::uint32_t hash_of(std::string_view text) {
        if (text.size() > 8) return static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const std::uint64_t mixed = word_of(text) * golden_ratio + text.size();
        return static_cast<std::uint32_t>((mixed ^ mixed >> 32U) * golden_ratio >> 32U);
    }

    static bool are_same(std::string_view a, std::string_view b) {
        return a.size() == b.size() && (a.size() > 8 ? a == b : word_of(a) == word_of(b));
    }

    /// Where the text is, or would go.
    [[nodiscard]] std::size_t slot_of(std::string_view text, std::uint32_t hash) const {
        for (std::size_t at = hash;; ++at) {
            const Slot& slot = slots_[at &= slots_.size() - 1];
            if (slot.place == 0 ||
                (slot.hash == hash && are_same(entries_[slot.place - 1].first, text)))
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
