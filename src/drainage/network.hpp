// Which way the water runs in lines that are to be burnt.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "mulbul/terrain.hpp"

namespace mulbul::detail {

struct BurntLine {
  std::vector<std::size_t> cells;  ///< Two or more, and none of them nodata.
  std::string name;                ///< As a finding calls it.
};

/// From each cell of the lines, the lowest that is upstream of it, or itself.
using Beds = std::map<std::size_t, std::size_t>;

/// Lines that end on one another drain to their lowest end, however they are drawn and whatever
/// bank a junction is on. The exception is a fork: a branch that falls away to an end of its own.
/// Time is n log n in the lines' cells.
Beds find_beds(const Terrain& terrain, std::vector<BurntLine> lines,
               std::vector<std::string>& fork_names);

}  // namespace mulbul::detail
