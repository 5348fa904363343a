#pragma once

#include <vector>

#include "src/water/flood/basins.hpp"

namespace mulbul::detail {

/// Two neighbouring cells in different basins. They compare as the rules for ties do.
template <class T>
struct Saddle {
  T height, lower;      ///< Of the higher cell, and of the other.
  Index first, second;  ///< The cells, in row order.
  Index first_basin, second_basin;

  auto operator<=>(const Saddle&) const = default;
};

/// The lowest saddle between each two basins that touch, with some higher ones besides, in no
/// order. All the outlets' basins count as one.
template <class T>
LargeVector<Saddle<T>> find_saddles(const Surface<T>& surface, const Basins& basins,
                                    const FillOptions& drainage);

}  // namespace mulbul::detail
