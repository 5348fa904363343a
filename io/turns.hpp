#pragma once

#include <span>
#include <vector>

#include "mulbul/grid.hpp"

namespace mulbul {

/// A line's ends, and the cells at which it changes direction.
inline std::vector<Cell> turns_of(std::span<const Cell> line) {
  std::vector<Cell> turns;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (at == 0 || at + 1 == line.size() ||
        line[at - 1].row + line[at + 1].row != 2 * line[at].row ||
        line[at - 1].column + line[at + 1].column != 2 * line[at].column)
      turns.push_back(line[at]);
  }
  return turns;
}

}  // namespace mulbul
