#include "io/record_finder.hpp"

#include "support/parallel.hpp"

namespace rosenblatt {

void RecordFinder::find_ahead() {
    const std::size_t size =
        std::min(divide_up(rest_.size(), stretches_.size()), std::size_t{1} << 21U);
    std::string_view text = rest_;
    for (Stretch& stretch : stretches_) {
        stretch.start = text.data();
        stretch.size = take_lines(text, size).size();
    }
    parallel_for(stretches_.size(), static_cast<unsigned>(stretches_.size()),
                 [&](std::size_t i, unsigned /*worker*/) { read(stretches_[i]); });
}

void RecordFinder::read(Stretch& stretch) const {
    stretch.records.clear();
    stretch.unclosed.reset();
    RecordReader reader({stretch.start, rest_.data() + rest_.size()}, dialect_);
    try {
        while (reader.position() < stretch.start + stretch.size) {
            if (const auto record = reader.next())
                stretch.records.emplace_back() = {*record, reader.lines_above()};
        }
    } catch (const UnclosedQuote& quote) {
        stretch.unclosed = quote;
    }
    stretch.size = static_cast<std::size_t>(reader.position() - stretch.start);
    stretch.lines = reader.lines_passed();
}

}  // namespace rosenblatt
