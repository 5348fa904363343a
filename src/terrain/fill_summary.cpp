#include <algorithm>
#include <vector>

#include "mulbul/error.hpp"
#include "mulbul/fill.hpp"
#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/terrain/fill_tally.hpp"
#include "src/terrain/height_types.hpp"
#include "src/terrain/outlets.hpp"

namespace mulbul {

template <Height T, LevelOf<T> Level>
void detail::RowTally::add(GridView<const T> heights, GridView<const Level> levels,
                           const FillOptions& options) {
  const std::size_t rows = heights.rows();
  const std::size_t columns = heights.columns();
  BitGrid nodata = declared_nodata(rows, columns, options);
  BitGrid raised(rows, columns);

  // Summed by row and then in order, so that the threads change no digit.
  std::vector<double> depth_sums(rows);
  std::vector<double> deepest(rows);
  for_each_row(options.execution, rows, columns, [&](std::size_t row) {
    const std::span<const T> ground = heights.row(row);
    const std::span<const Level> level = levels.row(row);
    mark_nans(ground, row, nodata);
    mark_where(raised.row(row), columns,
               [=](std::size_t column) { return level[column] > ground[column]; });
    double sum = 0;
    double most = 0;
    for_each_column(raised.row(row), [&](std::size_t column) {
      const double depth = static_cast<double>(level[column]) - static_cast<double>(ground[column]);
      sum += depth;
      most = std::max(most, depth);
    });
    depth_sums[row] = sum;
    deepest[row] = most;
  });

  summary_.cells += heights.size() - count_cells(nodata);
  summary_.cells_raised += count_cells(raised);
  for (std::size_t row = 0; row < rows; ++row) {
    ponds_.add_row(raised.row(row), columns);
    summary_.volume += depth_sums[row] * sizes_.area(next_row_++);
    summary_.deepest = std::max(summary_.deepest, deepest[row]);
  }
  summary_.ponds = ponds_.count();
}

template <Height T, LevelOf<T> Level>
FillSummary summarise_fill(GridView<const T> heights, GridView<const Level> levels,
                           const CellSizes& sizes, const FillOptions& options) {
  if (levels.rows() != heights.rows() || levels.columns() != heights.columns())
    throw InputError("the heights and their levels differ in size");
  detail::check_fit(sizes, heights.rows());
  detail::RowTally tally(sizes, options.neighbours);
  tally.add(heights, levels, options);
  return tally.summary();
}

#define MULBUL_INSTANTIATE(T, Level)                                                              \
  template void detail::RowTally::add(GridView<const T>, GridView<const Level>,                   \
                                      const FillOptions&);                                        \
  template FillSummary summarise_fill(GridView<const T>, GridView<const Level>, const CellSizes&, \
                                      const FillOptions&);
#define MULBUL_INSTANTIATE_BOTH(T) MULBUL_INSTANTIATE(T, T) MULBUL_INSTANTIATE(T, double)
MULBUL_EACH_NARROW_HEIGHT(MULBUL_INSTANTIATE_BOTH)
MULBUL_INSTANTIATE(double, double)
#undef MULBUL_INSTANTIATE

}  // namespace mulbul
