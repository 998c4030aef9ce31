#pragma once

#include <stdexcept>

namespace rosenblatt {

/// The base of everything that the library throws, apart from std::bad_alloc.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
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
