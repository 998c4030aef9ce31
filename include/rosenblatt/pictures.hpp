#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace rosenblatt {

/// What a job is to draw while it has the rows at hand. It makes no difference to the model.
enum class Draw : std::uint8_t {
    nothing,
    picture,
    updates,  ///< the picture and, on one or two features, the steps of training
};

struct Figure;

/// Null if none was asked for. It doesn't refer to the rows.
using Picture = std::shared_ptr<const Figure>;

std::string to_svg(const Figure& figure);

bool has_updates(const Figure& figure);

/// Plays the updates in a loop, without a script. It stands still if there are none.
std::string to_animated_svg(const Figure& figure);

}  // namespace rosenblatt
