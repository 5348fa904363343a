#pragma once

#include <cmath>
#include <queue>
#include <utility>

#include "mulbul/fill.hpp"
#include "tests/twins/neighbours.hpp"

namespace mulbul::twin {

template <class T>
bool is_nodata(const Grid<T>& heights, const FillOptions& options, Cell cell) {
  return std::isnan(static_cast<double>(heights[cell])) ||
         (!options.nodata.empty() && options.nodata[cell]);
}

template <class T>
Grid<bool> outlets_of(const Grid<T>& heights, const FillOptions& options) {
  Grid<bool> drains(heights.rows(), heights.columns(), false);
  std::vector<Cell> holes;
  for (const Cell cell : all_cells(heights)) {
    const bool hole = is_nodata(heights, options, cell);
    drains[cell] = on_edge(heights, cell) || (!options.outlets.empty() && options.outlets[cell]) ||
                   (hole && options.holes == Holes::drain);
    if (hole && drains[cell]) holes.push_back(cell);
  }
  for (std::size_t i = 0; i < holes.size(); ++i) {
    for (const Cell next : neighbours_of(heights, holes[i], options.neighbours)) {
      if (!std::exchange(drains[next], true) && is_nodata(heights, options, next))
        holes.push_back(next);
    }
  }
  for (const Cell hole : holes) drains[hole] = false;
  return drains;
}

/// Priority-Flood (Barnes, Lehman and Mulla 2014) on a plain heap.
template <class Level, class T>
Grid<Level> fill(const Grid<T>& heights, const FillOptions& options, double slope = 0,
                 const CellSizes& sizes = {}) {
  Grid<Level> levels(heights.rows(), heights.columns());
  std::copy(heights.begin(), heights.end(), levels.begin());
  using Entry = std::pair<double, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
  const Grid<bool> outlets = outlets_of(heights, options);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (outlets[i]) heap.emplace(heights[i], i);
  }
  Grid<bool> done(heights.rows(), heights.columns(), false);
  while (!heap.empty()) {
    const auto [level, index] = heap.top();
    heap.pop();
    if (std::exchange(done[index], true)) continue;
    if (level > heights[index]) levels[index] = static_cast<Level>(level + 0.0);
    const Cell cell = heights.view().cell_at(index);
    for (const Cell next : neighbours_of(heights, cell, options.neighbours)) {
      if (done[next] || is_nodata(heights, options, next)) continue;
      heap.emplace(std::max<double>(heights[next], level + slope * distance(sizes, cell, next)),
                   heights.view().index_of(next));
    }
  }
  return levels;
}

}  // namespace mulbul::twin
