// `fill` for terrain that is too large to hold, cut into rows and columns of blocks (Barnes 2016):
// reduce each block, join their graphs, and raise each block. The result is `fill`'s, bit for bit.
// The two block steps are pure, so they can run anywhere and be repeated.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mulbul/fill.hpp"

namespace mulbul {

/// All that the rest of a terrain needs to know of a block. Its **rim** is its top row, bottom row,
/// left column and right column, each in full and in that order.
struct SpillGraph {
  /// Water passes between two basins at this height.
  struct Spill {
    std::uint32_t first, second;
    double height;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  Neighbours neighbours = Neighbours::eight;
  std::vector<double> heights;  ///< Of the rim; NaN for nodata.
  /// Of the rim. Basin 0 drains by the block's own outlets or nodata, and the others count from 1.
  std::vector<std::uint32_t> basins;
  std::vector<Spill> spills;  ///< At most one for each basin.
};

/// The options' `nodata` and `outlets` are the block's own. Time is n log n in its cells. Throws
/// `InputError` for `Holes::hold`, since no block can tell whether a hole reaches the edge, and for
/// a block with no cells or with 2^31.
template <Height T>
[[nodiscard]] SpillGraph reduce_block(GridView<const T> heights, const FillOptions& options = {});

/// The levels of each block's rim. The blocks are in row order, `across` to a row. Time is n log n
/// in the rims' cells. Throws `InputError` unless they fit together and have the same `neighbours`.
[[nodiscard]] std::vector<std::vector<double>> join_blocks(std::span<const SpillGraph> blocks,
                                                           std::size_t across);

/// The block's part of the filled terrain. It takes the same heights and options as `reduce_block`.
template <Height T>
[[nodiscard]] Grid<T> raise_block(GridView<const T> heights, std::span<const double> rim_levels,
                                  const FillOptions& options = {});

}  // namespace mulbul
