#pragma once

#include <span>
#include <vector>

#include "rosenblatt/model.hpp"

namespace rosenblatt {

/// Whether the encoded features are in the file's own units.
bool keeps_units(const Schema& schema);
/// Whether they are also the columns of a matrix, one for one.
bool keeps_matrix(const Schema& schema);

/// Converts between a file's units and those of its encoded features.
class Units {
public:
    explicit Units(const Schema& schema);

    /// Whether a zero can be encoded as something else.
    [[nodiscard]] bool centres() const;

    [[nodiscard]] double encode(std::size_t feature, double value) const {
        return (value - features_[feature].center) / features_[feature].scale;
    }

    [[nodiscard]] double decode(std::size_t feature, double value) const {
        return value * features_[feature].scale + features_[feature].center;
    }

    void to_file(std::span<double> weights, double& bias) const;
    [[nodiscard]] LinearModel from_file(const LinearModel& planes) const;

private:
    struct Feature {
        double center;
        double scale;
    };

    std::vector<Feature> features_;
};

}  // namespace rosenblatt
