#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "mulbul/grid.hpp"
#include "src/grid/directions.hpp"
#include "tests/twins/travel.hpp"

namespace mulbul::twin {

struct Touch {
  Cell cell;
  double share;  ///< 0 at a corner.
};

/// By clipping the line between two centres to each cell of the box around it.
inline std::vector<Touch> cells_touched(Cell from, Cell to) {
  const auto within = [](std::size_t start, std::size_t end, std::size_t line) {
    if (start == end) return std::pair(0.0, 1.0);
    const double length = static_cast<double>(end) - static_cast<double>(start);
    const double middle = static_cast<double>(line) - static_cast<double>(start);
    return std::pair<double, double>(
        std::minmax({(middle - 0.5) / length, (middle + 0.5) / length}));
  };
  std::vector<Touch> touched;
  for (std::size_t row = std::min(from.row, to.row); row <= std::max(from.row, to.row); ++row) {
    for (std::size_t column = std::min(from.column, to.column);
         column <= std::max(from.column, to.column); ++column) {
      const auto [top, bottom] = within(from.row, to.row, row);
      const auto [left, right] = within(from.column, to.column, column);
      const double share = std::min({bottom, right, 1.0}) - std::max({top, left, 0.0});
      if (share >= 0) touched.push_back({{row, column}, share});
    }
  }
  return touched;
}

/// When a step between those must be over.
inline double deadline(const Scene& scene, Cell from, Cell to) {
  double time = hazard_at(scene, to);
  if (detail::rings_apart(from, to) == 1) return time;
  for (const auto& [cell, share] : cells_touched(from, to))
    time = std::min(time, hazard_at(scene, cell));
  return time;
}

}  // namespace mulbul::twin
