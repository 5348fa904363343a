#pragma once

#include <algorithm>
#include <optional>

#include "mulbul/cell_sizes.hpp"

namespace mulbul::detail {

/// The metres that roads are drawn at: those `given`, or else three of that row's cells.
inline double drawn_width(std::optional<double> given, const CellSizes& sizes,
                          std::size_t row = 0) {
  return given.value_or(3 * std::max(sizes.width(row), sizes.height(row)));
}

}  // namespace mulbul::detail
