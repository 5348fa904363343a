#pragma once

#include <cmath>
#include <span>
#include <type_traits>

#include "mulbul/fill.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::detail {

/// Where a terrain's water can leave, and where it has none.
struct Drainage {
  BitGrid nodata;
  BitGrid outlets;           ///< Stranded terrain is counted in, so that it keeps its heights.
  std::size_t stranded = 0;  ///< Cells with no way to a real outlet.
};

/// The options' nodata at the terrain's size. Throws unless the options fit the terrain.
BitGrid declared_nodata(std::size_t rows, std::size_t columns, const FillOptions& options);

template <class T>
void mark_nans(std::span<const T> heights, std::size_t row, BitGrid& nodata) {
  if constexpr (std::is_floating_point_v<T>) {
    mark_where(nodata.row(row), heights.size(),
               [=](std::size_t i) { return std::isnan(heights[i]); });
  }
}

template <class T>
BitGrid find_nodata(GridView<const T> heights, const FillOptions& options) {
  BitGrid nodata = declared_nodata(heights.rows(), heights.columns(), options);
  for (std::size_t row = 0; row < heights.rows(); ++row) mark_nans(heights.row(row), row, nodata);
  return nodata;
}

Drainage find_drainage(BitGrid nodata, const FillOptions& options);

}  // namespace mulbul::detail
