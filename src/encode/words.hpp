#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rosenblatt {

/// Cuts free text into words: runs of letters and digits, without case. Chinese, Japanese and Thai
/// have no spaces, so there each character and each pair of neighbours is a word.
class WordSplitter {
public:
    /// The words stay valid until the next call.
    const std::vector<std::string_view>& split(std::string_view text);

private:
    std::string folded_;
    std::vector<std::string_view> words_;
};

}  // namespace rosenblatt
