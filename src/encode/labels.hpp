#pragma once

#include <functional>
#include <string>
#include <vector>

#include "encode/dataset.hpp"
#include "encode/vocabulary.hpp"
#include "rosenblatt/data_options.hpp"
#include "rosenblatt/model.hpp"

namespace rosenblatt {

constexpr std::size_t most_classes = 10'000;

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

    /// What encode gives for a label that the model has never seen.
    [[nodiscard]] Label unknown() const { return unknown_; }

private:
    Vocabulary vocabulary_;
    std::vector<Label> labels_;
    Label unknown_;
    Label otherwise_;
};

/// Gives the rows with a missing or unwanted label the weight 0, and notes how many they were.
void leave_out_unlabelled(Dataset& dataset);

/// Encodes labels that are at hand as texts.
void encode_labels(std::span<const std::string_view> texts, const LabelEncoder& encoder,
                   Dataset& dataset);

}  // namespace rosenblatt
