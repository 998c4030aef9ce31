#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "rosenblatt/results.hpp"

namespace rosenblatt {

/// What a job is to draw while it has the rows at hand. It makes no difference to the model.
enum class Draw : std::uint8_t {
    nothing,
    picture,
    updates,  ///< the picture and, on one or two features, the steps of training
};

std::string to_svg(const Figure& figure);

bool has_updates(const Figure& figure);

/// Plays the updates in a loop, without a script. It stands still if there are none.
std::string to_animated_svg(const Figure& figure);

/// One HTML page that needs no other file. The job must have drawn its picture. `path` names the
/// data, and the confusion matrix is that of the test if there is one.
std::string report_page(const std::string& path, const Training& training,
                        const std::optional<Evaluation>& test = {});
std::string report_page(const std::string& path, const CrossValidation& result);

}  // namespace rosenblatt
