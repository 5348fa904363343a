#pragma once

#include <cmath>
#include <limits>

#include "mulbul/fill.hpp"
#include "tests/support.hpp"
#include "tests/twins/neighbours.hpp"

namespace mulbul::test {

/// Around one, two and three tiles of either size.
inline std::size_t awkward_side(Dice& dice) {
  return dice.one_of<std::size_t>({1, 2, 3, 7, 29, 30, 31, 32, 61, 62, 63, 64, 65, 91, 125, 190});
}

/// From 0 to 1: hills, noise, or walls with thin passages.
inline Grid<double> random_surface(Dice& dice, std::size_t rows, std::size_t columns) {
  const int kind = dice.between(0, 3);
  const double across = dice.real(0.02, 0.4);
  const double down = dice.real(0.02, 0.4);
  Grid<double> surface(rows, columns);
  for (const Cell cell : twin::all_cells(surface)) {
    const double hills = 0.45 + 0.45 * std::sin(across * static_cast<double>(cell.column)) *
                                    std::cos(down * static_cast<double>(cell.row));
    const bool wall =
        twin::on_edge(surface, cell) || cell.row % 2 == 0 ? dice.chance(0.97) : dice.chance(0.01);
    if (kind == 0) surface[cell] = hills;
    if (kind == 1) surface[cell] = hills + dice.real(0, 0.1);
    if (kind == 2) surface[cell] = dice.real(0, 1);
    if (kind == 3) surface[cell] = wall ? 1 : dice.real(0, 0.1);
  }
  return surface;
}

/// Scattered cells, and some hollow boxes that enclose others.
inline BitGrid random_cells(Dice& dice, std::size_t rows, std::size_t columns, double density,
                            int boxes) {
  BitGrid cells(rows, columns);
  for (const Cell cell : twin::all_cells(cells)) {
    if (dice.chance(density)) cells.set(cell);
  }
  for (; boxes > 0; --boxes) {
    const Cell first{dice.between<std::size_t>(0, rows - 1),
                     dice.between<std::size_t>(0, columns - 1)};
    const Cell last{dice.between(first.row, rows - 1), dice.between(first.column, columns - 1)};
    for (std::size_t row = first.row; row <= last.row; ++row) {
      for (std::size_t column = first.column; column <= last.column; ++column) {
        if (row == first.row || row == last.row || column == first.column || column == last.column)
          cells.set({row, column});
      }
    }
  }
  return cells;
}

inline CellSizes random_sizes(Dice& dice, std::size_t rows) {
  if (dice.chance(0.6)) return {dice.one_of({1.0, 3.0}), dice.one_of({1.0, 0.7})};
  std::vector<double> edges(rows + 1);
  for (std::size_t row = 0; row <= rows; ++row)
    edges[row] = 70 - 0.00002 * static_cast<double>(row);
  return CellSizes::between_parallels(edges, 0.00003);
}

/// Integers span their whole type. Floats have ties, zeros of both signs, and at times NaN.
template <class T>
Grid<T> random_terrain(Dice& dice, std::size_t rows, std::size_t columns) {
  const Grid<double> surface = random_surface(dice, rows, columns);
  const double steps = dice.one_of({4.0, 50.0, 1e6});
  const double holes = dice.one_of({0.0, 0.0, 0.002, 0.2});
  Grid<T> heights(rows, columns);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const double share = std::round(surface[i] * steps) / steps;
    if constexpr (std::is_integral_v<T>) {
      heights[i] = static_cast<T>(std::lerp(double{std::numeric_limits<T>::min()},
                                            double{std::numeric_limits<T>::max()}, share));
    } else {
      heights[i] = static_cast<T>(share == 0.5 && dice.chance(0.5) ? -0.0 : 20 * share - 10);
      if (dice.chance(holes)) heights[i] = NAN;
    }
  }
  return heights;
}

inline FillOptions random_drainage(Dice& dice, std::size_t rows, std::size_t columns) {
  FillOptions options{dice.one_of({Neighbours::four, Neighbours::eight}),
                      dice.one_of({Holes::drain, Holes::hold})};
  if (dice.chance(0.5))
    options.nodata = random_cells(dice, rows, columns, dice.one_of({0.0, 0.01}), 2);
  if (dice.chance(0.3)) options.outlets = random_cells(dice, rows, columns, 0.002, 0);
  return options;
}

}  // namespace mulbul::test
