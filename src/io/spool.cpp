#include "io/spool.hpp"

namespace rosenblatt {

void Spool::append(std::size_t text, std::string_view more) {
    if (text >= texts_.size()) texts_.resize(text + 1);
    auto& [start, end] = texts_[text];
    end += more;
    if (end.size() < std::size_t{1} << 18U) return;
    if (!file_) file_ = std::make_unique<ScratchFile>();
    start.push_back(file_->append(end));
    end.clear();
}

void Spool::copy_to(OutputFile& output, std::size_t text) const {
    for (const auto& place : texts_.at(text).start) {
        const std::vector<char> bytes = file_->read(place);
        output.write({bytes.data(), bytes.size()});
    }
    output.write(texts_[text].end);
}

}  // namespace rosenblatt
