#pragma once

#include "io/input.hpp"

namespace rosenblatt {

/// How much of a file to take at a time.
struct Portion {
    /// About so many bytes.
    std::size_t size = Input::everything;
    /// Takes what a pipe has, and doesn't wait for more. Otherwise pieces don't depend on timing.
    bool eager = false;

    static constexpr std::size_t usual_size = std::size_t{1} << 23U;
};

/// For a file that is read in pieces.
constexpr std::size_t longest_line = std::size_t{1} << 28U;

/// Cuts text into pieces that end where a line does.
class TextPieces {
public:
    TextPieces(Input input, Portion portion) : input_(std::move(input)), portion_(portion) {}

    [[nodiscard]] const Portion& portion() const { return portion_; }
    [[nodiscard]] const Input& input() const { return input_; }
    [[nodiscard]] bool is_used_up() const { return input_.has_ended() && input_.held().empty(); }
    /// Whether more is sure to be at hand.
    [[nodiscard]] bool is_full() const {
        return !input_.has_ended() && input_.held().size() >= wanted_;
    }

    /// The whole lines at hand. Valid until `read_more`.
    [[nodiscard]] Bytes lines() const;
    /// Reads a portion, or more than last time if nothing has been taken since.
    void read_more();
    /// Takes some of the lines, up to a line end or to the end of the file.
    Bytes take(std::size_t count);

private:
    Input input_;
    Portion portion_;
    std::size_t wanted_ = 0;
    std::size_t lines_before_ = 0;
    bool is_first_ = true;
    /// Whether the lines at hand have been offered, and none taken.
    bool is_stuck_ = false;
};

}  // namespace rosenblatt
