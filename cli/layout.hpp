#pragma once

#include <string>
#include <vector>

#include "plot/summary.hpp"

namespace rosenblatt::cli {

using namespace plot;

/// Each fact beside its heading.
std::string listed(const Facts& facts);

using Grid = std::vector<std::vector<std::string>>;

/// The first column to the left and the others to the right, allowing for wide characters.
std::string aligned(const Grid& grid);

}  // namespace rosenblatt::cli
