#pragma once

#include <cstddef>

namespace mulbul {

/// A place on a grid, counted from 0 at the top left.
struct Cell {
  std::size_t row = 0;
  std::size_t column = 0;

  friend bool operator==(const Cell&, const Cell&) = default;
};

}  // namespace mulbul
