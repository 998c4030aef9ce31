#include "io/libsvm.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <utility>

#include "io/decimal_fields.hpp"
#include "io/lines.hpp"
#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

bool is_space(char c) { return c == ' ' || c == '\t'; }

std::string_view without_comment(std::string_view line) {
    return trim(line.substr(0, line.find('#')));
}

/// The text up to the first space.
std::string_view first_token(std::string_view text) {
    return {text.begin(), std::find_if(text.begin(), text.end(), is_space)};
}

std::size_t count_colons(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < text.size(); at += 240) {
        // A counter of one byte lets the compiler use whole vectors, unlike std::count's.
        std::uint8_t here = 0;
        for (const char c : text.substr(at, 240))
            here = static_cast<std::uint8_t>(here + (c == ':' ? 1 : 0));
        count += here;
    }
    return count;
}

/// Reads `index:value`. Returns where it ends, or null.
const char* scan_entry(DecimalFields::Line& fields, const char* at, const char* end,
                       std::uint32_t& index, double& value) {
    auto [whole, colon] = fields.at(at);
    index = whole.bits();
    if (index > ShortDecimal::most_digits) {
        const auto read = std::from_chars(at, end, index);
        if (read.ec != std::errc()) return nullptr;
        colon = read.ptr;
    }
    if (colon == end || *colon != ':') return nullptr;
    auto [number, after] = fields.at(colon + 1);
    if (number) {
        value = number.value();
    } else {
        after = scan_number(colon + 1, end, value);
    }
    return after != nullptr && (after == end || is_space(*after)) ? after : nullptr;
}

class LineParser {
public:
    LineParser(const Bytes& file, LibsvmData::Piece& piece)
        : file_(file),
          piece_(piece),
          decimals_(file.view.data() + file.view.size(), {{' ', ':'}, '.'}) {}

    /// Returns the labels.
    std::vector<std::string_view> read(std::string_view text) {
        const auto most = count_colons(text);
        piece_.indices = Buffer<std::uint32_t>(most);
        piece_.values = Buffer<double>(most);
        std::vector<std::string_view> labels;
        for_each_line(text, [&](std::string_view line) {
            line = without_comment(line);
            if (line.empty()) return true;
            std::string_view label = first_token(line);
            if (label.find(':') != std::string_view::npos) label = label.substr(0, 0);
            if (label.find(',') != std::string_view::npos) {
                fail(label.data(), fmt::format("expected one label, found {}", in_quotes(label)));
            }
            labels.push_back(label);
            read_entries(line.data() + label.size(), line.data() + line.size());
            return true;
        });
        return labels;
    }

private:
    void read_entries(const char* at, const char* end) {
        const std::size_t start = size_;
        DecimalFields::Line fields(decimals_, end);
        bool rising = true;
        while ((at = std::find_if_not(at, end, is_space)) != end) {
            std::uint32_t index = 0;
            double value = 0;
            if (const char* after = scan_entry(fields, at, end, index, value)) [[likely]] {
                rising &= size_ == start || piece_.indices[size_ - 1] < index;
                piece_.indices[size_] = index;
                piece_.values[size_++] = value;
                at = after;
                continue;
            }
            const std::string_view token = first_token({at, end});
            if (!token.starts_with("qid:")) reject(token);
            at += token.size();
        }
        if (!rising) sort_entries(start, end);
        if (size_ > start)
            piece_.largest_index = std::max(piece_.largest_index, piece_.indices[size_ - 1]);
        piece_.ends.push_back(size_);
    }

    void sort_entries(std::size_t start, const char* place) {
        std::vector<std::pair<std::uint32_t, double>> entries;
        for (std::size_t i = start; i < size_; ++i)
            entries.emplace_back(piece_.indices[i], piece_.values[i]);
        std::sort(entries.begin(), entries.end());
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (i > 0 && entries[i].first == entries[i - 1].first) {
                fail(place, fmt::format("index {} is repeated", entries[i].first));
            }
            std::tie(piece_.indices[start + i], piece_.values[start + i]) = entries[i];
        }
    }

    [[noreturn]] void reject(std::string_view token) const {
        const std::size_t colon = token.find(':');
        if (colon == std::string_view::npos) {
            fail(token.data(), fmt::format("expected index:value, found {}", in_quotes(token)));
        }
        if (parse_number(token.substr(colon + 1))) {
            fail(token.data(), fmt::format("expected an index from 0 to {}, found {}",
                                           std::numeric_limits<std::uint32_t>::max(),
                                           in_quotes(token.substr(0, colon))));
        }
        throw InputError(fmt::format(
            "{}, feature {}: expected a finite number, found {}", locate_line(file_, token.data()),
            printable(token.substr(0, colon)), in_quotes(token.substr(colon + 1))));
    }

    [[noreturn]] void fail(const char* place, std::string_view cause) const {
        throw InputError(fmt::format("{}: {}", locate_line(file_, place), cause));
    }

    const Bytes& file_;
    LibsvmData::Piece& piece_;
    DecimalFields decimals_;
    std::size_t size_ = 0;
};

/// Into parts of about one size, of which each thread gets equally many.
std::vector<std::string_view> share_out(std::string_view text, unsigned threads) {
    const std::size_t size =
        text.size() / (threads * divide_up(text.size(), std::size_t{threads} << 23U));
    std::vector<std::string_view> parts;
    while (!text.empty()) parts.push_back(take_lines(text, size));
    return parts;
}

LibsvmData read_libsvm(Bytes text, const Workers& workers) {
    const std::size_t bytes = text.view.size();
    LibsvmData data = {std::move(text), bytes};
    const unsigned threads = workers.threads_for_bytes(bytes);
    const auto parts = share_out(data.file.view, threads);
    data.pieces.resize(parts.size());
    std::vector<std::vector<std::string_view>> labels(parts.size());
    workers.run("reading", parts.size(), threads, [&](std::size_t i, unsigned /*worker*/) {
        labels[i] = LineParser(data.file, data.pieces[i]).read(parts[i]);
    });
    for (std::size_t i = 0; i < parts.size(); ++i) {
        data.pieces[i].first_row = data.labels.size();
        data.labels.insert(data.labels.end(), labels[i].begin(), labels[i].end());
    }
    return data;
}

}  // namespace

bool looks_like_libsvm(std::string_view text) {
    std::size_t with_entry = 0;
    std::size_t without = 0;
    for_each_line(text, [&](std::string_view line) {
        line = without_comment(line);
        if (line.empty()) return true;
        const std::string_view first = first_token(line);
        const std::string_view second = first_token(trim(line.substr(first.size())));
        // A label alone is a row of zeros, and says nothing either way.
        if (second.empty() && first.find_first_of(":,;|") == std::string_view::npos) {
            return line.data() < text.data() + 65536;
        }
        const std::string_view entry = second.empty() ? first : second;
        const std::string_view last = line.substr(line.find_last_of(" \t") + 1);
        const auto is_entry = [](std::string_view token) {
            const std::size_t colon = token.find(':');
            return colon != std::string_view::npos &&
                   (token.starts_with("qid:") || parse_number(token.substr(0, colon))) &&
                   token.find_first_of(":,;|", colon + 1) == std::string_view::npos;
        };
        ++(is_entry(entry) && is_entry(last) && first.find(';') == std::string_view::npos
               ? with_entry
               : without);
        return with_entry + without < 20;
    });
    return with_entry > 0 && with_entry >= without;
}

std::function<std::optional<LibsvmData>()> libsvm_reader(TextPieces& text, const Workers& workers) {
    return
        [&text, workers, is_fresh = true, has_rows = false]() mutable -> std::optional<LibsvmData> {
            while (!text.is_used_up()) {
                if (!std::exchange(is_fresh, false)) text.read_more();
                const std::size_t size = text.lines().view.size();
                if (size == 0) continue;
                LibsvmData data = read_libsvm(text.take(size), workers);
                if (data.labels.empty()) continue;
                has_rows = true;
                return data;
            }
            if (!has_rows)
                throw InputError(fmt::format("{} has no rows of data", text.input().name()));
            return std::nullopt;
        };
}

}  // namespace rosenblatt
