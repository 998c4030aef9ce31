#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "encode/vocabulary.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/rows.hpp"
#include "rosenblatt/schema.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

/// 1 for each row that a schema is to be learnt from, or empty for all of them.
using RowChoice = std::span<const std::uint8_t>;

inline bool is_chosen(RowChoice chosen, std::size_t row) {
    return chosen.empty() || chosen[row] != 0;
}

/// A file's rows as numbers. Row i is the file's data row i, even if it is left out.
struct Dataset {
    Rows rows;
    /// Empty if no labels were asked for. A label that the model doesn't know is one past its
    /// classes.
    std::vector<Label> labels;
    /// 0 for a row that is left out. Empty if all are 1.
    std::vector<double> weights;
    /// The rows of each label that the model doesn't know.
    TextMap unknown_labels;
    std::string format;
    std::vector<std::string> notes;
    /// The one of them that tells of values that training didn't meet, if any.
    std::string unseen_note;

    void note_unseen(std::string note) { notes.push_back(unseen_note = std::move(note)); }

    /// The weights, with 0 also for the rows that aren't chosen.
    [[nodiscard]] std::vector<double> weights_of(RowChoice chosen) const {
        std::vector<double> own = weights;
        own.resize(chosen.size(), 1);
        for (std::size_t row = 0; row < own.size(); ++row) own[row] *= chosen[row];
        return own;
    }

    [[nodiscard]] Examples examples() const { return {rows, labels, weights}; }

    /// A zeroed array that lives as long as the dataset, for `rows` to view.
    template <class T>
    std::span<T> allocate(std::size_t size) {
        auto buffer = std::make_shared<Buffer<T>>(size);
        storage_.push_back(buffer);
        return {buffer->data(), size};
    }

    void release_rows() {
        rows = {};
        storage_.clear();
    }

private:
    std::vector<std::shared_ptr<void>> storage_;
};

enum class Precision : std::uint8_t { float32, float64 };

/// What a job needs of its training data.
struct Needs {
    Scale scale;
    Precision precision;
    std::size_t fewest_classes = 2;
    bool folds = false;
};

/// Calls use(T{}) with the type of the values.
template <class Use>
void with_value_type(Precision precision, Use use) {
    if (precision == Precision::float32) {
        use(float{});
    } else {
        use(double{});
    }
}

/// Calls use(Index{}) with the narrowest index type that counts so high.
template <class Use>
void with_index_type(std::size_t largest, Use use) {
    if (largest <= std::numeric_limits<std::int32_t>::max()) {
        use(std::int32_t{});
    } else {
        use(std::int64_t{});
    }
}

/// Whether a value is still finite once it is rounded to T.
template <class T>
bool fits_in(double value) {
    return std::abs(value) <= std::numeric_limits<T>::max();
}

}  // namespace rosenblatt
