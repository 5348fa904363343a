#pragma once

#include "src/flood/surface.hpp"

namespace mulbul::detail {

/// The level of `options.sea` past which each cell is under it: the least, over paths from the sea,
/// of the highest ground on the path. Infinite if there is none; nodata has no ground. No building
/// holds the sea back.
template <class T>
Grid<T> find_sea_onset(GridView<const T> heights, const Surface<T>& surface,
                       const FloodOptions& options);

}  // namespace mulbul::detail
