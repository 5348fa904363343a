#pragma once

#include <functional>

#include "mulbul/cell_sizes.hpp"
#include "mulbul/frame.hpp"

namespace mulbul::detail {

/// The metres in one unit of x and of y, measured on a small cell there.
inline Point map_scale(Point at, const std::string& crs, double period,
                       const std::function<CellSizes(const Frame&)>& measure) {
  constexpr double kProbe = 0x1p-10;
  if (!measure) return {1, 1};
  const CellSizes metres = measure({1, 1, {{at.x, kProbe, 0, at.y, 0, -kProbe}}, crs, period});
  return {metres.width(0) / kProbe, metres.height(0) / kProbe};
}

}  // namespace mulbul::detail
