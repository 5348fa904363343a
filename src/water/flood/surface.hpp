#pragma once

#include <cstdint>
#include <vector>

#include "mulbul/flood.hpp"
#include "src/grid/large_vector.hpp"

namespace mulbul::detail {

/// A cell's place in its grid. `Flood::kMaxCells` keeps it under 2^31.
using Index = std::uint32_t;

/// Two cells that a culvert makes neighbours.
struct Link {
  Index first, second;
};

/// What the water runs over.
template <class T>
struct Surface {
  Grid<T> heights;  ///< With buildings raised, NaN for nodata, and no -0.
  BitGrid outlets;
  std::vector<Link> links;
};

/// Checks the options, too.
template <class T>
Surface<T> make_surface(GridView<const T> heights, const FloodOptions& options);

}  // namespace mulbul::detail
