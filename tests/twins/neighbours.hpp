#pragma once

#include <vector>

#include "mulbul/cell_sizes.hpp"
#include "mulbul/grid.hpp"

namespace mulbul::twin {

/// In row order.
template <class AnyGrid>
std::vector<Cell> neighbours_of(const AnyGrid& grid, Cell cell, Neighbours neighbours) {
  std::vector<Cell> found;
  found.reserve(8);
  for (const std::size_t row : {cell.row - 1, cell.row, cell.row + 1}) {
    for (const std::size_t column : {cell.column - 1, cell.column, cell.column + 1}) {
      const int changes = (row != cell.row ? 1 : 0) + (column != cell.column ? 1 : 0);
      const bool near = changes == 1 || (changes == 2 && neighbours == Neighbours::eight);
      if (near && row < grid.rows() && column < grid.columns()) found.push_back({row, column});
    }
  }
  return found;
}

template <class AnyGrid>
bool on_edge(const AnyGrid& grid, Cell cell) {
  return neighbours_of(grid, cell, Neighbours::four).size() < 4;
}

template <class AnyGrid>
std::vector<Cell> all_cells(const AnyGrid& grid) {
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < grid.rows() * grid.columns(); ++i)
    cells.push_back({i / grid.columns(), i % grid.columns()});
  return cells;
}

inline double distance(const CellSizes& sizes, Cell a, Cell b) {
  if (a.row == b.row) return sizes.width(a.row);
  return a.column == b.column ? sizes.down(std::min(a.row, b.row))
                              : sizes.diagonal(std::min(a.row, b.row));
}

}  // namespace mulbul::twin
