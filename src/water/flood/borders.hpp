#pragma once

#include <cstddef>
#include <cstdint>

#include "src/water/flood/surface.hpp"

namespace mulbul::detail {

/// Pairs of neighbouring cells: `count` in a row, each with the one `offset` further on.
struct Pairs {
  const Index* basins;  ///< At the first cell.
  std::size_t count;
  std::ptrdiff_t offset;
  /// To two cells that are neighbours of both; 0 if there are none.
  std::ptrdiff_t beside, other_beside;
  Index pits, nodata;
};

/// Sets a bit for each pair that may be the lowest saddle between its two basins. Most pairs on a
/// border are not: one of the two has a lower cell of its own basin beside it that would do
/// instead.
void mark_borders(const float* heights, const Pairs& pairs, std::uint64_t* bits);
void mark_borders(const double* heights, const Pairs& pairs, std::uint64_t* bits);

}  // namespace mulbul::detail
