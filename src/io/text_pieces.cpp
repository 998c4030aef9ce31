#include "io/text_pieces.hpp"

#include <fmt/core.h>

#include "io/lines.hpp"
#include "rosenblatt/error.hpp"

namespace rosenblatt {

Bytes TextPieces::lines() const {
    std::string_view text = input_.held();
    if (!input_.has_ended()) {
        std::size_t end = text.find_last_of("\n\r");
        if (end == text.npos) end = 0;
        text = text.substr(0, end > 0 && text.substr(end - 1, 2) == "\r\n" ? end - 1 : end);
    }
    return {text, nullptr, input_.name(), lines_before_};
}

void TextPieces::read_more() {
    if (!is_stuck_) {
        wanted_ = portion_.size;
    } else if (is_full()) {
        if (wanted_ >= longest_line) {
            const Bytes text = lines();
            throw InputError(
                fmt::format("{}: the next row is longer than {} MB, the limit, or has a quote that "
                            "is never closed",
                            locate_line(text, text.view.data()), longest_line >> 20U));
        }
        wanted_ *= 2;
    }
    if (portion_.eager) {
        // The layout is told from the first piece, so that one is given time to come whole.
        const std::chrono::milliseconds patience(is_first_ ? 200 : 0);
        const auto deadline = std::chrono::steady_clock::now() + 2 * patience;
        if (is_stuck_) input_.read_more(wanted_);
        while (!input_.has_ended() && input_.held().size() < wanted_ &&
               input_.is_ready(std::chrono::steady_clock::now() < deadline ? patience
                                                                           : patience.zero())) {
            input_.read_more(wanted_);
        }
    } else {
        input_.hold(wanted_);
    }
    is_stuck_ = true;
}

Bytes TextPieces::take(std::size_t count) {
    Bytes taken = input_.take(count);
    taken.lines_before = lines_before_;
    if (!is_used_up()) lines_before_ += line_number(taken.view, taken.view.data() + count) - 1;
    is_first_ = is_stuck_ = false;
    return taken;
}

}  // namespace rosenblatt
