// Between a grid and a window.
#pragma once

#include <algorithm>
#include <span>

#include "src/sweep/window.hpp"

namespace mulbul::sweep {

/// Copies the patch, turning -0 into +0. The rest of the plane becomes unreached.
template <class T, class Value>
void load(const Patch& patch, GridView<const T> grid, Plane<Value>& plane) {
  const auto copy_rows = [&](auto columns) {
    for (std::size_t row = 0; row < patch.rows; ++row) {
      const T* __restrict const from = patch.row(grid, row);
      Value* __restrict const to = patch.row(plane, row);
      for (std::size_t i = 0; i < columns; ++i) to[i] = static_cast<Value>(from[i]) + Value{0};
    }
  };
  for (std::size_t row = 0; row < patch.rows; ++row) {
    const T* const from = patch.row(grid, row);
    for (std::size_t i = 0; i < patch.columns; i += 64 / sizeof(T))
      __builtin_prefetch(from + i, 0, 2);
    __builtin_prefetch(from + patch.columns - 1, 0, 2);
  }
  if (patch.fills(plane))
    return copy_rows(std::integral_constant<std::size_t, Plane<Value>::kSide>{});
  plane.fill(kUnreached<Value>);
  copy_rows(patch.columns);
}

/// Every value must be one that `T` holds.
template <class T, class Value>
void store(const Patch& patch, Plane<Value>& plane, GridView<T> grid) {
  for (std::size_t row = 0; row < patch.rows; ++row) {
    const Value* const from = patch.row(plane, row);
    if constexpr (std::is_same_v<T, Value>) {
      std::copy_n(from, patch.columns, patch.row(grid, row));
    } else {
      std::transform(from, from + patch.columns, patch.row(grid, row),
                     [](Value value) { return static_cast<T>(value); });
    }
  }
}

}  // namespace mulbul::sweep
