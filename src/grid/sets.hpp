// Disjoint sets of numbered things, as a table in which each leads towards its set's end.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>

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

/// Sets of things that are joined.
class Sets {
 public:
  explicit Sets(LargeVector<Index> next) : next_(std::move(next)) {}
  /// Each thing alone.
  explicit Sets(std::size_t count) : next_(count) { std::iota(next_.begin(), next_.end(), 0); }

  Index of(Index item) { return find_end(next_, item); }
  /// Returns whether they were apart. The set then ends where the `other` did.
  bool join(Index one, Index other) {
    const Index end = of(other);
    return std::exchange(next_[of(one)], end) != end;
  }

 private:
  LargeVector<Index> next_;
};

}  // namespace mulbul::detail
