// Disjoint sets of numbered things, as a table in which each leads towards its set's end.
#pragma once

#include <cstdint>

#include "src/grid/large_vector.hpp"

namespace mulbul::detail {

/// The number of a cell, a basin or a hollow.
using Index = std::uint32_t;

inline constexpr Index kNone = UINT32_MAX;

/// Follows `next` to the item that is its own, halving the way for later calls.
inline Index find_end(LargeVector<Index>& next, Index item) {
  while (next[item] != item) item = next[item] = next[next[item]];
  return item;
}

}  // namespace mulbul::detail
