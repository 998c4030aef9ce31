#pragma once

#include <functional>
#include <string>
#include <vector>

#include "encode/dataset.hpp"
#include "encode/vocabulary.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/schema.hpp"

namespace rosenblatt {

constexpr std::size_t most_classes = 10'000;

/// For use while labels are still being counted, before they fill the memory.
void require_few_labels(const TextMap& counts, const std::string& place);

/// The classes to learn, given the rows of each label. `place` is where the labels are, for errors.
Classes choose_classes(TextMap counts, const DataOptions& options, std::size_t fewest,
                       const std::string& place);

/// Turns the text of a label into its class.
class LabelEncoder {
public:
    /// These rows are left out.
    static constexpr Label missing = -1;
    static constexpr Label unwanted = -2;

    /// If `only` lists labels, all others are unwanted.
    explicit LabelEncoder(const Classes& classes, const std::vector<std::string>& only = {});

    [[nodiscard]] Label encode(std::string_view text) const;

    /// Whether, of these labels, it leaves out the missing ones and no others.
    [[nodiscard]] bool takes_all_filled(const TextMap& labels) const;

    /// What encode gives for a label that the model has never seen.
    [[nodiscard]] Label unknown() const { return unknown_; }

private:
    Vocabulary vocabulary_;
    std::vector<Label> labels_;
    Label unknown_;
    Label otherwise_;
};

/// The rows of a file, so far, that have a missing or unwanted label.
class LeftOut {
public:
    /// Gives such rows the weight 0, and notes how many there have been.
    void leave_out(Dataset& dataset);

private:
    std::size_t missing_ = 0;
    std::size_t unwanted_ = 0;
};

/// Encodes labels that are at hand as texts.
Dataset encode_labels(std::span<const std::string_view> texts, const LabelEncoder& encoder,
                      LeftOut& left_out);

}  // namespace rosenblatt
