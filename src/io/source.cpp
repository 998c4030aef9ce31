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

/// Some of these would otherwise pass for a table.
void refuse_other_formats(const Input& input, const DataFile& file) {
    const std::string_view start = input.held();
    const auto refuse_if = [&](bool is, std::string_view what, Remedy remedy = Remedy::none) {
        if (is) throw InputError(fmt::format("{} is {}", input.name(), what), {remedy});
    };
    refuse_if(start.starts_with("PK\x03\x04") || start.starts_with("\xd0\xcf\x11\xe0"),
              "a spreadsheet or a zip archive\n  (save it as CSV, or unpack it)");
    refuse_if(start.starts_with("PAR1\x15"),
              "a Parquet file\n  (save it as CSV, or use TableClassifier in Python)");
    refuse_if(start.size() >= 16 && start.substr(7, 9) == std::string_view("\0{\"__meta", 9),
              "a model, and not data", Remedy::model_as_model);
    refuse_if(!file.format && (start.starts_with("{\"") || start.starts_with("[{")), "JSON",
              Remedy::format);
}

/// Unpacked and, if it is text, in UTF-8.
Input decoded(const OpenFile& open, const DataFile& file, const Workers& workers, bool whole) {
    // Each of xz's threads holds tens of megabytes.
    const unsigned threads = whole ? workers.threads_for_bytes(open.size().value_or(0)) : 1;
    Input input = decompress(whole ? Input::mapped(open) : Input::reading(open), threads);
    if (is_idx(input, file)) return input;
    refuse_other_formats(input, file);
    return file.encoding.empty() ? std::move(input) : to_utf8(std::move(input), file.encoding);
}

/// Reports how far the input has got before each piece. `size` is 0 if unknown.
template <class Next>
PieceReader with_progress(Next next, const Input& input, std::uint64_t size,
                          const Workers& workers) {
    return [=, &input]() -> std::optional<Source> {
        workers.tell("reading", input.position(), size);
        return next();
    };
}

PieceReader idx_pieces(Input input, std::optional<Input> label_input, const Workers& workers,
                       Portion portion, std::uint64_t size) {
    const auto values = std::make_shared<IdxReader>(std::move(input));
    const auto labels =
        label_input ? std::make_shared<IdxReader>(std::move(*label_input)) : nullptr;
    if (labels) values->check_labels(*labels);
    const auto next = [=]() -> std::optional<IdxData> {
        if (values->is_used_up()) return std::nullopt;
        IdxData data = {values->next(values->rows_in(portion.size)), std::nullopt};
        if (labels) data.labels = labels->next(data.values.rows());
        return data;
    };
    return with_progress(next, values->input(), size, workers);
}

/// Times of day look like LIBSVM's entries, but a model may know the header above them.
bool has_known_header(std::string_view text, const CsvHints& hints) {
    if (!hints.is_header) return false;
    const std::vector<SampleRow> top = take_sample(text, find_delimiter(text), 1);
    return !top.empty() && hints.is_header(top[0]) == true;
}

PieceReader text_pieces(Input input, const DataFile& file, const CsvHints& hints,
                        const Workers& workers, Portion portion, std::uint64_t size) {
    for (; input.held().starts_with("\xef\xbb\xbf"); input.hold_start(3)) input.drop(3);
    const auto owner = std::make_shared<TextPieces>(std::move(input), portion);
    TextPieces& text = *owner;
    const auto is_binary = [&] {
        return text.input().held().substr(0, 65536).find('\0') != std::string_view::npos;
    };
    do {
        text.read_more();
    } while (!text.input().has_ended() && trim(text.lines().view).empty() && !is_binary());
    if (is_binary())
        throw InputError(text.input().name() + " is not UTF-8 text", {Remedy::encoding});
    const auto from = [&](auto next) {
        return with_progress([owner, next] { return next(); }, text.input(), size, workers);
    };
    const std::string_view lines = text.lines().view;
    const bool is_libsvm = file.format ? file.format == Format::libsvm
                                       : !file.delimiter && looks_like_libsvm(lines) &&
                                             !has_known_header(lines, hints);
    if (!is_libsvm) return from(csv_reader(text, file, hints, workers));
    return from(libsvm_reader(
        text, portion.size == Input::everything ? workers : Workers{workers.requested_threads}));
}

}  // namespace

PieceReader open_in_pieces(const DataFile& file, const CsvHints& hints, const Workers& workers,
                           Portion portion) {
    check(file);
    const bool whole = portion.size == Input::everything;
    const OpenFile open = OpenFile::for_reading(file.path);
    Input input = decoded(open, file, workers, whole);
    const std::uint64_t size = open.size().value_or(0);
    std::optional<Input> labels;
    if (!file.labels_path.empty()) {
        labels = decoded(OpenFile::for_reading(file.labels_path),
                         {.path = {}, .format = Format::idx}, workers, whole);
    }
    if (is_idx(input, file))
        return idx_pieces(std::move(input), std::move(labels), workers, portion, size);
    if (labels) {
        throw OptionError(
            fmt::format("only an IDX file has a file of labels, and {} is not one", input.name()),
            {Remedy::label});
    }
    return text_pieces(std::move(input), file, hints, workers, portion, size);
}

Source open_source(const DataFile& file, const CsvHints& hints, const Workers& workers) {
    return open_in_pieces(file, hints, workers, {})().value();
}

}  // namespace rosenblatt
