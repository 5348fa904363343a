#pragma once

#include <span>
#include <vector>

#include "mulbul/grid.hpp"

namespace mulbul {

/// Whether the step from `here` repeats the step to it.
[[nodiscard]] constexpr bool is_straight(Cell before, Cell here, Cell after) {
  return before.row + after.row == 2 * here.row && before.column + after.column == 2 * here.column;
}

/// A line's ends, and the cells at which it changes direction.
[[nodiscard]] inline std::vector<Cell> turns_of(std::span<const Cell> line) {
  std::vector<Cell> turns;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (at == 0 || at + 1 == line.size() || !is_straight(line[at - 1], line[at], line[at + 1]))
      turns.push_back(line[at]);
  }
  return turns;
}

}  // namespace mulbul
