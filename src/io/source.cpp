#include "io/source.hpp"

#include <fmt/core.h>

#include "io/decompress.hpp"
#include "io/recode.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

void check(const DataFile& file) {
    if (file.delimiter &&
        (*file.delimiter == '"' || *file.delimiter == '\n' || *file.delimiter == '\r' ||
         parse_number(std::string{*file.delimiter, '1'}))) {
        throw OptionError("the delimiter can't be a quote, a line end or a part of a number");
    }
    if (file.decimal_mark && file.decimal_mark != '.' && file.decimal_mark != ',') {
        throw OptionError("the decimal mark must be a point or a comma");
    }
}

bool is_idx(Input& input, const DataFile& file) {
    input.hold_start(16);
    return file.format ? file.format == Format::idx : IdxReader::recognises(input.held());
}

/// Unpacked and, if it is text, in UTF-8.
Input decoded(const OpenFile& open, const DataFile& file, const Workers& workers, bool whole) {
    // Each of xz's threads holds tens of megabytes.
    const unsigned threads = whole ? workers.threads_for_bytes(open.size().value_or(0)) : 1;
    Input input =
        decompress(whole ? Input::mapped(open) : Input::reading(open, open.name()), threads);
    if (is_idx(input, file)) return input;
    if (input.held().starts_with("PK\x03\x04") || input.held().starts_with("\xd0\xcf\x11\xe0")) {
        throw InputError(
            fmt::format("{} is a spreadsheet or a zip archive\n  (save it as CSV, or unpack it)",
                        input.name()));
    }
    return file.encoding.empty() ? std::move(input) : to_utf8(std::move(input), file.encoding);
}

/// A data file, and an IDX file's labels.
struct Inputs {
    Input values;
    std::optional<Input> labels = {};
    /// Of the values, or 0 if that is unknown.
    std::uint64_t size = 0;
};

template <class Reader>
void hand_over(Reader reader, const std::function<bool(Source&)>& visit, const Input& input,
               const Workers& workers, std::uint64_t size) {
    while (auto piece = reader()) {
        Source source = std::move(*piece);
        if (!visit(source)) return;
        workers.tell("reading", input.position(), size);
    }
}

void read_pieces(Inputs inputs, const DataFile& file, const CsvHints& hints, const Workers& workers,
                 Portion portion, const std::function<bool(Source&)>& visit) {
    Input& input = inputs.values;
    if (is_idx(input, file)) {
        IdxReader values(std::move(input));
        std::optional<IdxReader> labels;
        if (inputs.labels) values.check_labels(labels.emplace(std::move(*inputs.labels)));
        const auto next = [&]() -> std::optional<IdxData> {
            if (values.is_used_up()) return std::nullopt;
            IdxData data = {values.next(values.rows_in(portion.size)), std::nullopt};
            if (labels) data.labels = labels->next(data.values.rows());
            return data;
        };
        return hand_over(next, visit, values.input(), workers, inputs.size);
    }
    if (inputs.labels) {
        throw OptionError(fmt::format(
            "--labels is for IDX files, and {} is not one\n  (to name a column, use --label)",
            input.name()));
    }
    for (; input.held().starts_with("\xef\xbb\xbf"); input.hold_start(3)) input.drop(3);
    TextPieces text(std::move(input), portion);
    const auto is_binary = [&] {
        return text.input().held().substr(0, 65536).find('\0') != std::string_view::npos;
    };
    do {
        text.read_more();
    } while (!text.input().has_ended() && trim(text.lines().view).empty() && !is_binary());
    if (is_binary()) {
        throw InputError(fmt::format(
            "{} is not UTF-8 text\n  (if it is text, name its encoding, such as --encoding utf-16)",
            text.input().name()));
    }
    if (file.format ? file.format == Format::libsvm
                    : !file.delimiter && looks_like_libsvm(text.lines().view)) {
        const Workers parsers =
            portion.size == Input::everything ? workers : Workers{workers.requested_threads};
        hand_over(libsvm_reader(text, parsers), visit, text.input(), workers, inputs.size);
    } else {
        hand_over(csv_reader(text, file, hints), visit, text.input(), workers, inputs.size);
    }
}

const DataFile as_idx = {.path = {}, .format = Format::idx};

/// Decoded bytes that can be read more than once.
struct Kept {
    OpenFile file;
    std::string name;

    [[nodiscard]] Input input() const { return Input::reading(file, name); }
};

Kept keep(const std::string& path, const DataFile& file, const Workers& workers) {
    const OpenFile open = OpenFile::for_reading(path);
    if (open.size() && file.encoding.empty()) {
        Input start = Input::reading(open, open.name());
        start.hold(16);
        if (!is_compressed(start.held())) {
            decoded(open, file, workers, false);  // For its complaints.
            return {open, open.name()};
        }
    }
    Kept copy = {OpenFile::temporary(), open.name()};
    for (Input input = decoded(open, file, workers, false);
         !input.has_ended() || !input.held().empty();) {
        input.hold(1U << 20U);
        copy.file.write_at(input.position(), input.held());
        input.drop(input.held().size());
        workers.tell("copying", 0, 0);
    }
    return copy;
}

}  // namespace

Pieces read_in_pieces(const DataFile& file, const CsvHints& hints, const Workers& workers,
                      Portion portion) {
    check(file);
    return [=](const std::function<bool(Source&)>& visit) {
        const bool whole = portion.size == Input::everything;
        const OpenFile open = OpenFile::for_reading(file.path);
        Inputs inputs = {decoded(open, file, workers, whole), {}, open.size().value_or(0)};
        if (!file.labels_path.empty())
            inputs.labels =
                decoded(OpenFile::for_reading(file.labels_path), as_idx, workers, whole);
        read_pieces(std::move(inputs), file, hints, workers, portion, visit);
    };
}

Source open_source(const DataFile& file, const CsvHints& hints, const Workers& workers) {
    Source whole;
    read_in_pieces(file, hints, workers, {})([&](Source& piece) {
        whole = std::move(piece);
        return false;
    });
    return whole;
}

Pieces read_again_and_again(const DataFile& file, const CsvHints& hints, const Workers& workers,
                            std::size_t piece_size) {
    check(file);
    const Kept values = keep(file.path, file, workers);
    std::optional<Kept> labels;
    if (!file.labels_path.empty()) labels = keep(file.labels_path, as_idx, workers);
    return [=](const std::function<bool(Source&)>& visit) {
        Inputs inputs = {values.input(), {}, values.file.size().value_or(0)};
        if (labels) inputs.labels = labels->input();
        read_pieces(std::move(inputs), file, hints, workers, {piece_size}, visit);
    };
}

}  // namespace rosenblatt
