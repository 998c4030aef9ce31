#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rosenblatt {

enum class Format : std::uint8_t { csv, libsvm, idx };

enum class Scale : std::uint8_t { automatic, none };

/// A file of rows, and how to read it. What is left unset is told from the content.
struct DataFile {
    /// "-" is standard input. The file may be compressed with gzip, bzip2 or xz.
    std::string path;
    std::optional<Format> format = {};
    /// The file that holds an IDX file's labels.
    std::string labels_path = {};
    std::optional<bool> header = {};
    /// A space stands for any run of spaces and tabs.
    std::optional<char> delimiter = {};
    /// '.' or ','.
    std::optional<char> decimal_mark = {};
    /// A name that iconv knows. The default is UTF-8.
    std::string encoding = {};
};

/// Which columns and rows to use, and how. A column is given by name or by number from 1.
struct DataOptions {
    /// The default is the last column, or for new data the model's label column.
    std::string label = {};
    /// The default is every column that has no other use.
    std::vector<std::string> features = {};
    std::vector<std::string> ignore = {};
    std::vector<std::string> categorical = {};
    /// Columns of free text, whose words become features.
    std::vector<std::string> text = {};
    /// The order of dates such as 03/04/2025. The default is told from the column.
    std::optional<bool> day_first = {};
    std::string weight = {};
    /// Keeps the rows of these classes alone, and puts the classes in this order.
    std::vector<std::string> classes = {};
    /// Sets this class against all the others.
    std::string positive = {};
    /// The default depends on the algorithm: none for `primal`, `dual` and `pocket`.
    std::optional<Scale> scale = {};
};

}  // namespace rosenblatt
