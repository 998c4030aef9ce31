#include "encode/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

#include "support/text.hpp"

namespace rosenblatt {
namespace {

enum class Role : std::uint8_t { gap, letter, alone };

Role role_of(std::int32_t code) {
    const auto within = [code](std::int32_t first, std::int32_t last) {
        return code >= first && code <= last;
    };
    const utf8proc_category_t category = utf8proc_category(code);
    if (category == UTF8PROC_CATEGORY_SC || category == UTF8PROC_CATEGORY_SO) return Role::alone;
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return Role::gap;
    const bool unspaced = within(0x0e00, 0x0eff) || within(0x3040, 0x30ff) ||
                          within(0x3400, 0x9fff) || within(0x20000, 0x3ffff);
    return unspaced ? Role::alone : Role::letter;
}

}  // namespace

const std::vector<std::string_view>& WordSplitter::split(std::string_view text) {
    folded_ = normalised(text, true);
    words_.clear();
    const char* end = folded_.data() + folded_.size();
    const char* start = nullptr;
    const char* previous_alone = nullptr;
    for (const char* at = folded_.data(); at != end;) {
        const char c = *at;
        Role role = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? Role::letter : Role::gap;
        std::ptrdiff_t length = 1;
        if ((c & 0x80) != 0 || c == '$') {
            std::int32_t code = 0;
            length = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(at), end - at, &code);
            role = length > 0 ? role_of(code) : Role::gap;
            length = std::max<std::ptrdiff_t>(length, 1);
        }
        if (role != Role::letter && start != nullptr) words_.emplace_back(start, at);
        start = role != Role::letter ? nullptr : start != nullptr ? start : at;
        if (role == Role::alone) {
            words_.emplace_back(at, at + length);
            if (previous_alone != nullptr) words_.emplace_back(previous_alone, at + length);
        }
        previous_alone = role == Role::alone ? at : nullptr;
        at += length;
    }
    if (start != nullptr) words_.emplace_back(start, end);
    return words_;
}

}  // namespace rosenblatt
