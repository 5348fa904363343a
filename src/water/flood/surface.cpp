#include "src/water/flood/surface.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <optional>

#include "mulbul/error.hpp"
#include "src/grid/directions.hpp"
#include "src/grid/workers.hpp"
#include "src/water/drainage.hpp"

namespace mulbul::detail {
namespace {

bool is_share(double share) { return share >= 0 && share <= 1; }

void check(std::size_t rows, std::size_t columns, const FloodOptions& options) {
  if (rows * columns > Flood::kMaxCells)
    throw InputError(fmt::format("a flood's terrain may have {} cells", Flood::kMaxCells));
  check_fit(options.sizes, rows);
  if (!(options.height_unit > 0) || std::isinf(options.height_unit))
    throw InputError("the unit of height must be above 0");
  const auto fits = [&](const auto& grid) {
    return grid.rows() * grid.columns() == 0 || (grid.rows() == rows && grid.columns() == columns);
  };
  if (!fits(options.buildings) || !fits(options.runoff_by_cell))
    throw InputError("the buildings and the runoff must be of the terrain's size");
  if (!is_share(options.runoff)) throw InputError("runoff must be from 0 to 1");
}

template <class T>
void check_shares(GridView<const double> shares, const Grid<T>& heights) {
  for (std::size_t index = 0; index < shares.size(); ++index) {
    if (is_share(shares[index]) || std::isnan(heights[index])) continue;
    const Cell cell = shares.cell_at(index);
    throw InputError(fmt::format("column {}, row {} has a runoff of {}; it must be from 0 to 1",
                                 cell.column, cell.row, shares[index]));
  }
}

template <class T>
void raise_buildings(Grid<T>& heights, const BitGrid& buildings) {
  if (!any(buildings)) return;
  T highest = std::numeric_limits<T>::lowest();
  for (const T height : heights) highest = height > highest ? height : highest;
  const T roof = std::nextafter(highest + 1, std::numeric_limits<T>::max());
  for_each_cell(buildings, [&](Cell cell) {
    heights[cell] = std::isnan(heights[cell]) ? heights[cell] : roof;
  });
}

/// A line is often drawn past the foot of its embankment, so its low points are joined, not its
/// ends. A dip with lower ground on both sides, such as a gutter, lies above the culvert.
template <class T>
void lay_culvert(const std::vector<Cell>& line, Surface<T>& surface) {
  constexpr T kOutfall = -std::numeric_limits<T>::infinity();
  const Grid<T>& heights = surface.heights;
  if (!std::ranges::all_of(line, [&](Cell cell) { return contains(heights, cell); }))
    throw InputError("a culvert runs off the terrain");
  std::vector<Cell> cells;
  std::vector<T> profile;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool is_hole = std::isnan(heights[line[i]]);
    const bool drains = (i > 0 && surface.outlets[line[i - 1]]) ||
                        (i + 1 < line.size() && surface.outlets[line[i + 1]]);
    if (is_hole && !drains) continue;
    cells.push_back(line[i]);
    profile.push_back(is_hole ? kOutfall : heights[line[i]]);
  }
  const auto lower = [](T a, T b) { return std::min(a, b); };
  std::vector<T> lowest_before(profile.size());
  std::vector<T> lowest_after(profile.size());
  std::partial_sum(profile.begin(), profile.end(), lowest_before.begin(), lower);
  std::partial_sum(profile.rbegin(), profile.rend(), lowest_after.rbegin(), lower);

  std::optional<std::size_t> before;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const T behind = profile[i > 0 ? i - 1 : i];
    const T ahead = profile[i + 1 < profile.size() ? i + 1 : i];
    if (profile[i] > std::min(behind, ahead) ||
        profile[i] > std::max(lowest_before[i], lowest_after[i]))
      continue;
    const std::size_t from = before.value_or(i);
    before = i;
    if (profile[from] != kOutfall && profile[i] != kOutfall) {
      const auto [first, second] =
          std::minmax({heights.view().index_of(cells[from]), heights.view().index_of(cells[i])});
      if (first != second)
        surface.links.push_back({static_cast<Index>(first), static_cast<Index>(second)});
    } else if (profile[from] != profile[i]) {
      surface.outlets.set(cells[profile[i] == kOutfall ? from : i]);
    }
  }
}

}  // namespace

template <class T>
Surface<T> make_surface(GridView<const T> heights, const FloodOptions& options) {
  const std::size_t rows = heights.rows();
  const std::size_t columns = heights.columns();
  check(rows, columns, options);
  BitGrid nodata = declared_nodata(rows, columns, options.drainage);
  Surface<T> surface{{rows, columns}, {}, {}};
  for_each_row(options.drainage.execution, rows, columns, [&](std::size_t row) {
    const std::span<T> line = surface.heights.row(row);
    std::ranges::transform(heights.row(row), line.begin(), [](T height) { return height + T{0}; });
    for_each_run(nodata.row(row), columns, [&](std::size_t begin, std::size_t end) {
      std::fill(line.data() + begin, line.data() + end, NAN);
    });
    mark_nans<T>(line, row, nodata);
    unsigned infinite = 0;
    for (const T height : line)
      infinite |= static_cast<unsigned>(std::abs(height) > std::numeric_limits<T>::max());
    if (infinite != 0)
      throw InputError(fmt::format("row {} has an infinite height; mark nodata with NaN", row));
  });
  check_shares(options.runoff_by_cell, surface.heights);
  surface.outlets = find_drainage(std::move(nodata), options.drainage).outlets;
  raise_buildings(surface.heights, options.buildings);
  for (const std::vector<Cell>& line : options.culverts) lay_culvert(line, surface);
  return surface;
}

template Surface<float> make_surface(GridView<const float>, const FloodOptions&);
template Surface<double> make_surface(GridView<const double>, const FloodOptions&);

}  // namespace mulbul::detail
