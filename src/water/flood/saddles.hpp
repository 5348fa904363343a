#pragma once

#include <vector>

#include "src/water/flood/basins.hpp"

namespace mulbul::detail {

/// Two neighbouring cells in different basins.
struct Saddle {
  double height;        ///< Of the higher cell.
  Index first, second;  ///< The cells, in row order.
  Index first_basin, second_basin;
};

/// The lowest saddle between each two basins that touch, with some higher ones besides. They are
/// sorted by height, then by their lower cell's height, then in row order. All the outlets' basins
/// count as one.
template <class T>
std::vector<Saddle> find_saddles(const Surface<T>& surface, const Basins& basins,
                                 const FillOptions& drainage);

}  // namespace mulbul::detail
