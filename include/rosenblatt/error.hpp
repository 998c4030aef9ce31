#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace rosenblatt {

/// What the caller could set to get past an error. Each interface words it in its own terms.
enum class Remedy : std::uint8_t {
    none,
    format,            ///< DataFile::format, or a file of another kind
    labels_file,       ///< DataFile::labels_path
    header,            ///< DataFile::header
    delimiter,         ///< DataFile::delimiter
    decimal_mark,      ///< DataFile::decimal_mark
    encoding,          ///< DataFile::encoding
    label,             ///< DataOptions::label
    label_or_predict,  ///< that, or a job that needs no labels
    categorical,       ///< DataOptions::categorical, for the advice's column
    date_order,        ///< DataOptions::day_first
    fewer_classes,     ///< DataOptions::classes or DataOptions::positive
    stream,            ///< Course::stream
    fewer_folds,       ///< the folds of cross_validate
    model_as_model,    ///< the same file, where a model is expected
};

struct Advice {
    Remedy remedy = Remedy::none;
    /// From 0.
    std::size_t column = 0;
    /// Empty if the table has no header.
    std::string column_name = {};
};

/// The base of everything that the library throws, apart from std::bad_alloc.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, Advice advice = {})
        : std::runtime_error(message), advice_(std::move(advice)) {}

    [[nodiscard]] const Advice& advice() const { return advice_; }

private:
    Advice advice_;
};

/// An option is out of range, or contradicts another.
class OptionError : public Error {
public:
    using Error::Error;
};

/// Data or a model file is malformed, or doesn't fit the job.
class InputError : public Error {
public:
    using Error::Error;
};

/// The system failed to read or write a file.
class FileError : public Error {
public:
    FileError(const std::string& message, int code) : Error(message), code_(code) {}

    /// The value of errno.
    [[nodiscard]] int code() const { return code_; }

private:
    int code_;
};

/// The progress callback returned false.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

}  // namespace rosenblatt
