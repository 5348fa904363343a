#include <algorithm>
#include <vector>

#include "mulbul/error.hpp"
#include "mulbul/fill.hpp"
#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/water/drainage.hpp"
#include "src/water/height_types.hpp"

namespace mulbul {

template <Height T, LevelOf<T> Level>
FillSummary summarise_fill(GridView<const T> heights, GridView<const Level> levels,
                           const CellSizes& sizes, const FillOptions& options) {
  const std::size_t rows = heights.rows();
  const std::size_t columns = heights.columns();
  if (levels.rows() != rows || levels.columns() != columns) {
    throw InputError("the heights and their levels differ in size");
  }
  detail::check_fit(sizes, rows);
  BitGrid nodata = detail::declared_nodata(rows, columns, options);
  BitGrid raised(rows, columns);

  // Summed by row and then in order, so that the threads change no digit.
  std::vector<double> depth_sums(rows);
  std::vector<double> deepest(rows);
  detail::for_each_row(options.execution, rows, columns, [&](std::size_t row) {
    const std::span<const T> ground = heights.row(row);
    const std::span<const Level> level = levels.row(row);
    detail::mark_nans(ground, row, nodata);
    detail::mark_where(raised.row(row), columns,
                       [=](std::size_t column) { return level[column] > ground[column]; });
    double sum = 0;
    double most = 0;
    detail::for_each_column(raised.row(row), [&](std::size_t column) {
      const double depth = static_cast<double>(level[column]) - static_cast<double>(ground[column]);
      sum += depth;
      most = std::max(most, depth);
    });
    depth_sums[row] = sum;
    deepest[row] = most;
  });

  FillSummary summary{heights.size() - detail::count(nodata), detail::count(raised)};
  summary.ponds = detail::for_each_region(std::move(raised), options.neighbours);
  for (std::size_t row = 0; row < rows; ++row) {
    summary.volume += depth_sums[row] * sizes.area(row);
    summary.deepest = std::max(summary.deepest, deepest[row]);
  }
  return summary;
}

#define MULBUL_INSTANTIATE(T, Level)                                                              \
  template FillSummary summarise_fill(GridView<const T>, GridView<const Level>, const CellSizes&, \
                                      const FillOptions&);
#define MULBUL_INSTANTIATE_BOTH(T) MULBUL_INSTANTIATE(T, T) MULBUL_INSTANTIATE(T, double)
MULBUL_EACH_NARROW_HEIGHT(MULBUL_INSTANTIATE_BOTH)
MULBUL_INSTANTIATE(double, double)

}  // namespace mulbul
