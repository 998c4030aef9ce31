#include "encode/text_map.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace rosenblatt {
namespace {

/// FNV-1a, since std::hash differs between platforms.
std::uint64_t scramble(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash * 0x9e3779b97f4a7c15;
}

auto rank_of(const TextMap::Entry& entry) {
    return std::tuple(entry.second, scramble(entry.first), std::string_view(entry.first));
}

}  // namespace

void TextMap::index(std::size_t about_so_many_slots) {
    slots_.assign(std::bit_floor(about_so_many_slots), {});
    std::uint32_t place = 0;
    for (const Entry& entry : entries_) {
        const std::uint32_t hash = hash_of(entry.first);
        slots_[slot_of(entry.first, hash)] = {++place, hash};
    }
}

void TextMap::erase_if(const std::function<bool(const Entry&)>& is_unwanted) {
    if (std::erase_if(entries_, is_unwanted) == 0) return;
    entries_.shrink_to_fit();
    slots_ = std::vector<Slot>();
    index(4 * size() + 4);
}

std::size_t keep_commonest(TextMap& counts, std::size_t most) {
    if (counts.size() <= most) return 0;
    std::vector<decltype(rank_of({}))> ranks(counts.size());
    std::ranges::transform(counts, ranks.begin(), rank_of);
    const auto cut = ranks.begin() + static_cast<std::ptrdiff_t>(most);
    std::nth_element(ranks.begin(), cut, ranks.end(), std::greater());
    // A copy, since the entries are about to move.
    const TextMap::Entry first_out(std::get<2>(*cut), std::get<0>(*cut));
    const auto bar = rank_of(first_out);
    std::size_t dropped = 0;
    counts.erase_if([&](const TextMap::Entry& entry) {
        const bool is_out = rank_of(entry) <= bar;
        dropped += is_out ? entry.second : 0;
        return is_out;
    });
    return dropped;
}

}  // namespace rosenblatt
