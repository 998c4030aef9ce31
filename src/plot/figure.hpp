#pragma once

#include <string>
#include <vector>

#include "rosenblatt/pictures.hpp"

namespace rosenblatt {

/// A picture in layers of SVG markup. Its words are plain text, for an image or a page to set.
struct Figure {
    /// The part that changes as the model learns.
    struct Frame {
        std::string caption;
        /// What lies under the points, and over them.
        std::string under = {};
        std::string over = {};
        std::vector<std::string> arithmetic = {};
    };

    double width;
    double height;
    std::string backdrop;
    std::string points;
    /// Its caption is the picture's title.
    Frame result;
    std::vector<std::string> notes = {};

    /// The start and the updates, if they were followed.
    std::vector<Frame> steps = {};
    std::size_t updates = 0;
    /// How to read the steps, or why there are none.
    std::vector<std::string> step_notes = {};
};

namespace plot {

struct Block {
    std::string markup;
    double height;
};

/// The layers alone, showing the result.
std::string layers_of(const Figure& figure);

/// With the title above and the notes below.
Block with_words(const Figure& figure);

/// Says that only some of the updates are shown, or nothing if all are.
std::string sampling_note(std::size_t shown, std::size_t updates);

}  // namespace plot
}  // namespace rosenblatt
