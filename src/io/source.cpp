#include "io/source.hpp"

#include <fmt/core.h>

#include "io/decompress.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

Bytes read_unpacked(const std::string& path, const Workers& workers) {
    Bytes bytes = read_bytes(path);
    const unsigned threads = workers.threads_for_bytes(bytes.view.size());
    return decompress(std::move(bytes), threads);
}

IdxData open_idx(Bytes bytes, const DataFile& file, const Workers& workers) {
    IdxData data = {IdxArray(std::move(bytes)), std::nullopt};
    if (file.labels_path.empty()) return data;
    const IdxArray& labels = data.labels.emplace(read_unpacked(file.labels_path, workers));
    if (labels.columns() != 1) {
        throw InputError(fmt::format("{} has {} values in each row, and a file of labels has one",
                                     labels.name(), grouped(labels.columns())));
    }
    if (labels.rows() != data.values.rows()) {
        throw InputError(fmt::format("{} has {}, but {} has {}", data.values.name(),
                                     counted(data.values.rows(), "row"), labels.name(),
                                     counted(labels.rows(), "label")));
    }
    return data;
}

Bytes as_text(Bytes bytes, const std::string& encoding) {
    if (bytes.view.starts_with("PK\x03\x04") || bytes.view.starts_with("\xd0\xcf\x11\xe0")) {
        throw InputError(fmt::format(
            "{} is a spreadsheet or a zip archive\n  (save it as CSV, or unpack it)", bytes.name));
    }
    if (!encoding.empty()) bytes = to_utf8(bytes, encoding);
    while (bytes.view.starts_with("\xef\xbb\xbf")) bytes.view.remove_prefix(3);
    if (bytes.view.substr(0, 65536).find('\0') != std::string_view::npos) {
        throw InputError(fmt::format(
            "{} is not UTF-8 text\n  (if it is text, name its encoding, such as --encoding utf-16)",
            bytes.name));
    }
    return bytes;
}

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

}  // namespace

Source open_source(const DataFile& file, const CsvHints& hints, const Workers& workers) {
    check(file);
    Bytes bytes = read_unpacked(file.path, workers);
    if (file.format ? file.format == Format::idx : IdxArray::recognises(bytes.view)) {
        return open_idx(std::move(bytes), file, workers);
    }
    if (!file.labels_path.empty()) {
        throw OptionError(fmt::format(
            "--labels is for IDX files, and {} is not one\n  (to name a column, use --label)",
            bytes.name));
    }
    Bytes text = as_text(std::move(bytes), file.encoding);
    if (file.format ? file.format == Format::libsvm
                    : !file.delimiter && looks_like_libsvm(text.view)) {
        return read_libsvm(std::move(text), workers);
    }
    return open_csv(std::move(text), file, hints);
}

}  // namespace rosenblatt
