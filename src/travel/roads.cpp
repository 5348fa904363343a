#include "mulbul/roads.hpp"

#include <algorithm>
#include <cmath>

#include "src/grid/regions.hpp"
#include "src/places/wrap.hpp"
#include "src/travel/map_scale.hpp"
#include "src/travel/road_width.hpp"

namespace mulbul {
namespace {

using detail::clamped;

/// Opens the cells whose centres are within `reach`, in columns and in rows, of a segment in the
/// grid's coordinates. A bend is rounded, but a road stops square at its ends, and grows no longer.
void widen(Point from, Point to, bool bends, Point reach, BitGrid& open) {
  const Point along{(to.x - from.x) / reach.x, (to.y - from.y) / reach.y};
  const double length2 = along.x * along.x + along.y * along.y;
  const std::size_t last_row = clamped(std::max(from.y, to.y) + reach.y + 1, open.rows());
  for (std::size_t row = clamped(std::min(from.y, to.y) - reach.y, open.rows()); row < last_row;
       ++row) {
    // Only the stretch that is within reach of this row, or a long diagonal would cost its box.
    const double y = (static_cast<double>(row) + 0.5 - from.y) / reach.y;
    const auto x_at = [&](double side) {
      return from.x + (to.x - from.x) * (along.y == 0 ? (side + 1) / 2
                                                      : std::clamp((y + side) / along.y, 0.0, 1.0));
    };
    const std::size_t end = clamped(std::max(x_at(-1), x_at(1)) + reach.x + 1, open.columns());
    for (std::size_t column = clamped(std::min(x_at(-1), x_at(1)) - reach.x, open.columns());
         column < end; ++column) {
      const double x = (static_cast<double>(column) + 0.5 - from.x) / reach.x;
      const double share = length2 == 0 ? 2 : (x * along.x + y * along.y) / length2;
      if (share < 0 || (share > 1 && !bends)) continue;
      const double nearest = std::min(share, 1.0);
      if (std::hypot(x - nearest * along.x, y - nearest * along.y) <= 1 + 1e-9)
        open.set({row, column});
    }
  }
}

/// `reach` is in cells.
Frame frame_around(std::span<const Geometry> roads, Point reach, const RoadOptions& options) {
  detail::Bounds bounds;
  for (const Geometry& road : roads) {
    for (const Shape& shape : road) bounds.add(shape);
  }
  const auto [least, most] = bounds;
  const Point scale =
      detail::map_scale(bounds.middle(), options.crs, options.period, options.measure);
  const Point cell{options.cell.width(0) / scale.x, options.cell.height(0) / scale.y};

  const double columns = std::max(1.0, std::round((most.x - least.x) / cell.x + 2 * reach.x));
  const double rows = std::max(1.0, std::round((most.y - least.y) / cell.y + 2 * reach.y));
  if (options.check_size) options.check_size(rows, columns);
  if (!(rows * columns < 0x1p48))
    throw InputError("the roads span too many cells; use larger ones");
  return {static_cast<std::size_t>(rows),
          static_cast<std::size_t>(columns),
          {{least.x - reach.x * cell.x, cell.x, 0, most.y + reach.y * cell.y, 0, -cell.y}},
          options.crs,
          options.period};
}

/// Cuts the grid down until the outermost roads reach its edge, which can then serve as their exit.
void crop(Roads& roads) {
  Cell first{roads.frame.rows, roads.frame.columns};
  Cell last;
  for_each_cell(roads.open, [&](Cell cell) {
    first = {std::min(first.row, cell.row), std::min(first.column, cell.column)};
    last = {std::max(last.row, cell.row), std::max(last.column, cell.column)};
  });
  if (first.row > last.row) return;
  BitGrid open(last.row - first.row + 1, last.column - first.column + 1);
  for_each_cell(roads.open, [&](Cell cell) {
    open.set({cell.row - first.row, cell.column - first.column});
  });
  roads.frame = roads.frame.part({first, open.rows(), open.columns()});
  roads.open = std::move(open);
}

}  // namespace

Roads draw_roads(std::span<const Geometry> roads, const RoadOptions& options) {
  const auto is_points = [](const Geometry& road) {
    return detail::kind_of(road) == Shape::Kind::point;
  };
  if (std::ranges::all_of(roads, is_points))
    throw InputError("the roads are only points, but ground needs lines or areas to walk on");
  const CellSizes& cell = options.cell;
  const double width = detail::drawn_width(options.width, cell);
  const Point reach{std::max(0.5, width / 2 / cell.width(0)),
                    std::max(0.5, width / 2 / cell.height(0))};

  std::vector<Geometry> gathered;
  if (options.period > 0) {
    gathered.assign(roads.begin(), roads.end());
    detail::gather(gathered, options.period);
    roads = gathered;
  }
  Roads drawn{frame_around(roads, reach, options), {}};
  drawn.open = BitGrid(drawn.frame.rows, drawn.frame.columns);
  for (const Geometry& road : roads) {
    std::vector<Run> runs;
    for (Shape shape : road) {
      if (shape.kind == Shape::Kind::point) continue;
      detail::move_onto_grid(shape, drawn.frame);
      detail::burn(shape, drawn.frame, Cover::touched, options.rasteriser, runs);
      if (shape.kind != Shape::Kind::line) continue;
      for (const std::vector<Point>& line : shape.rings) {
        for (std::size_t i = 1; i < line.size(); ++i)
          widen(line[i - 1], line[i], i + 1 < line.size(), reach, drawn.open);
      }
    }
    for (const Run run : runs) detail::add(drawn.open, run);
  }
  crop(drawn);
  return drawn;
}

Grid<float> speeds_on(const BitGrid& open) {
  Grid<float> speeds(open.rows(), open.columns(), NAN);
  for_each_cell(open, [&](Cell cell) { speeds[cell] = 1; });
  return speeds;
}

}  // namespace mulbul
