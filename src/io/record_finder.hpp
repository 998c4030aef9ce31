#pragma once

#include <vector>

#include "io/csv_records.hpp"

namespace rosenblatt {

/// Gives the records that one RecordReader would, but finds them on several threads. Each thread
/// guesses that a record starts at its first line, and the guess is checked afterwards.
class RecordFinder {
public:
    struct Record {
        std::string_view text;
        /// The line ends before it.
        std::size_t lines_above;
    };

    RecordFinder(std::string_view text, const Dialect& dialect, unsigned threads)
        : rest_(text), dialect_(dialect), stretches_(threads) {}

    /// Calls visit(record) for each, as long as that returns true. May throw UnclosedQuote.
    template <class Visit>
    void for_each(Visit visit) {
        for (std::size_t lines = 0; !rest_.empty();) {
            find_ahead();
            for (const Stretch& stretch : stretches_) {
                if (stretch.start != rest_.data()) break;
                for (const Record& record : stretch.records) {
                    if (!visit(Record{record.text, lines + record.lines_above})) return;
                }
                if (stretch.unclosed) throw UnclosedQuote(*stretch.unclosed);
                rest_.remove_prefix(stretch.size);
                lines += stretch.lines;
            }
        }
    }

private:
    struct alignas(cache_line) Stretch {
        const char* start = nullptr;
        /// Until it is read, this goes up to the next one's start.
        std::size_t size = 0;
        std::size_t lines = 0;
        std::vector<Record> records;
        /// What ended the reading after those.
        std::optional<UnclosedQuote> unclosed;
    };

    void find_ahead();
    void read(Stretch& stretch) const;

    std::string_view rest_;
    const Dialect& dialect_;
    std::vector<Stretch> stretches_;
};

}  // namespace rosenblatt
