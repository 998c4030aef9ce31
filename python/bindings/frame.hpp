#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <deque>

#include "arrays.hpp"
#include "io/frame.hpp"
#include "io/source.hpp"

namespace rosenblatt::python {

using Texts = std::vector<std::string>;

/// (names, columns, rows), where a column is an array of doubles or (places, texts).
class Frame {
public:
    explicit Frame(const nb::tuple& frame) {
        std::vector<FrameColumn> columns;
        for (const nb::handle column : frame[1]) {
            if (nb::isinstance<nb::tuple>(column)) {
                columns.push_back({{},
                                   arrays_.emplace_back(column[0]).span<const std::int32_t>(),
                                   nb::cast<Texts>(column[1])});
            } else {
                columns.push_back({arrays_.emplace_back(column).span<const double>()});
            }
        }
        source = open_frame(std::move(columns), nb::cast<Texts>(frame[0]),
                            nb::cast<std::size_t>(frame[2]));
    }

    Source source;

private:
    std::deque<Array> arrays_;
};

}  // namespace rosenblatt::python
