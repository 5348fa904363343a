// Between a grid and a window.
#pragma once

#include <algorithm>
#include <span>

#include "src/sweep/window.hpp"

namespace mulbul::sweep {

/// Copies the extent, turning -0 into +0. The rest of the plane becomes unreached.
template <class T, class Value>
void load(const Extent& extent, GridView<const T> grid, Plane<Value>& plane) {
  const auto copy_rows = [&](auto columns) {
    for (std::size_t row = 0; row < extent.rows; ++row) {
      const T* __restrict const from = extent.row(grid, row);
      Value* __restrict const to = extent.row(plane, row);
      for (std::size_t i = 0; i < columns; ++i) to[i] = static_cast<Value>(from[i]) + Value{0};
    }
  };
  for (std::size_t row = 0; row < extent.rows; ++row) {
    const T* const from = extent.row(grid, row);
    for (std::size_t i = 0; i < extent.columns; i += 64 / sizeof(T))
      __builtin_prefetch(from + i, 0, 2);
    __builtin_prefetch(from + extent.columns - 1, 0, 2);
  }
  if (extent.fills(plane))
    return copy_rows(std::integral_constant<std::size_t, Plane<Value>::kSide>{});
  plane.fill(kUnreached<Value>);
  copy_rows(extent.columns);
}

/// Every value must be one that `T` holds.
template <class T, class Value>
void store(const Extent& extent, Plane<Value>& plane, GridView<T> grid) {
  const auto copy_rows = [&](auto columns) {
    for (std::size_t row = 0; row < extent.rows; ++row) {
      const Value* __restrict const from = extent.row(plane, row);
      T* __restrict const to = extent.row(grid, row);
      for (std::size_t i = 0; i < columns; ++i) to[i] = static_cast<T>(from[i]);
    }
  };
  if (extent.fills(plane))
    return copy_rows(std::integral_constant<std::size_t, Plane<Value>::kSide>{});
  copy_rows(extent.columns);
}

}  // namespace mulbul::sweep
