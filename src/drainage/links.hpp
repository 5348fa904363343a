#pragma once

#include <vector>

#include "mulbul/cell_sizes.hpp"
#include "mulbul/directions.hpp"
#include "mulbul/execution.hpp"

namespace mulbul::detail {

/// A stretch of a network, from a cell that has no donor in it or several.
struct StreamLink {
  std::vector<Cell> cells;  ///< To the next one's start, or to where the steps end.
  Cell last;                ///< Of its own.
  double length = 0;
  std::int64_t drains_to = 0;  ///< The next one's place from 1, or 0.
};

/// In the row order of their starts. The network must have every cell that its own step to.
std::vector<StreamLink> trace_links(const Directions& directions, const BitGrid& network,
                                    const CellSizes& sizes, const Execution& execution);

}  // namespace mulbul::detail
