#include "src/places/locate.hpp"

#include <algorithm>
#include <numeric>

#include "src/places/parts.hpp"
#include "src/places/wrap.hpp"

namespace mulbul {
namespace detail {
namespace {

/// Cuts a segment down to the grid. Returns false if none of it is left.
bool cut_to_grid(Point& from, Point& to, const Frame& frame) {
  const auto shares = shares_on_grid(from, to, frame);
  if (!shares) return false;
  const auto [enter, leave] = *shares;
  const Point change{to.x - from.x, to.y - from.y};
  if (leave < 1) to = {from.x + leave * change.x, from.y + leave * change.y};
  if (enter > 0) from = {from.x + enter * change.x, from.y + enter * change.y};
  return true;
}

void walk(Point from, Point to, const Frame& frame, std::vector<Run>& runs) {
  if (!cut_to_grid(from, to, frame)) return;
  const auto cell_of = [&](Point at) {
    return Cell{
        static_cast<std::size_t>(std::clamp(at.y, 0.0, static_cast<double>(frame.rows - 1))),
        static_cast<std::size_t>(std::clamp(at.x, 0.0, static_cast<double>(frame.columns - 1)))};
  };
  // How far along the segment is the side of `index` that it leaves by.
  const auto leaves = [](std::size_t index, double start, double end) {
    return (static_cast<double>(index) + (end > start ? 1 : 0) - start) / (end - start);
  };
  const Cell last = cell_of(to);
  for (Cell cell = cell_of(from);;) {
    if (runs.empty() || runs.back().row != cell.row || runs.back().begin != cell.column) {
      runs.push_back({cell.row, cell.column, cell.column + 1});
    }
    if (cell == last) return;
    if (cell.row == last.row ||
        (cell.column != last.column &&
         leaves(cell.column, from.x, to.x) < leaves(cell.row, from.y, to.y))) {
      cell.column = cell.column < last.column ? cell.column + 1 : cell.column - 1;
    } else {
      cell.row = cell.row < last.row ? cell.row + 1 : cell.row - 1;
    }
  }
}

void burn_area(const Shape& area, const Frame& frame, Cover cover, const Rasteriser& rasteriser,
               std::vector<Run>& runs) {
  if (!rasteriser)
    throw InputError(
        "an area needs a rasteriser to find its cells; or give them, as place_over does");
  Bounds box;
  box.add(area);
  const Cell first{clamped(box.least.y, frame.rows), clamped(box.least.x, frame.columns)};
  const Cell past{clamped(std::ceil(box.most.y), frame.rows),
                  clamped(std::ceil(box.most.x), frame.columns)};
  if (past.row <= first.row || past.column <= first.column) return;
  Grid<std::uint8_t> burnt(past.row - first.row, past.column - first.column, 0);
  rasteriser(area, cover, first, burnt.mutable_view());
  for (std::size_t row = 0; row < burnt.rows(); ++row) {
    const std::span<const std::uint8_t> line = burnt.row(row);
    for (auto begin = line.begin(), end = begin;
         (begin = std::find(end, line.end(), 1)) != line.end();) {
      end = std::find(begin, line.end(), 0);
      runs.push_back({first.row + row, first.column + (begin - line.begin()),
                      first.column + (end - line.begin())});
    }
  }
}

/// Beyond it, rounding would move a shape's edges on the grid, and GDAL's rasteriser overflows or
/// never ends. It is wide so that usual shapes keep their very coordinates.
Bounds reach_of(const Frame& frame) {
  constexpr double kCells = 0x1p20;
  return {{-kCells, -kCells},
          {static_cast<double>(frame.columns) + kCells, static_cast<double>(frame.rows) + kCells}};
}

/// The cells of a shape's outline in a margin around the grid.
std::vector<Point> fringe_of(Shape shape, const Frame& frame) {
  constexpr std::size_t kMargin = 256;
  shape.kind = Shape::Kind::line;
  for (std::vector<Point>& ring : shape.rings) {
    for (Point& point : ring) point = {point.x + kMargin, point.y + kMargin};
  }
  std::vector<Run> runs;
  burn(std::move(shape), {frame.rows + 2 * kMargin, frame.columns + 2 * kMargin}, Cover::touched,
       {}, runs);
  std::vector<Point> fringe(runs.size());
  std::ranges::transform(runs, fringe.begin(), [](Run run) {
    const Point centre = centre_of({run.row, run.begin});
    return Point{centre.x - kMargin, centre.y - kMargin};
  });
  return fringe;
}

/// An area's area, a line's length, or 1 for a point.
double measure_of(const Shape& shape) {
  if (shape.kind == Shape::Kind::point) return 1;
  double measure = 0;
  for (const std::vector<Point>& ring : shape.rings) {
    double length = 0;
    double area = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
      const Point from{ring[i - 1].x - ring[0].x, ring[i - 1].y - ring[0].y};
      const Point to{ring[i].x - ring[0].x, ring[i].y - ring[0].y};
      length += std::hypot(to.x - from.x, to.y - from.y);
      area += (from.x * to.y - to.x * from.y) / 2;
    }
    const bool is_hole = &ring != shape.rings.data();
    measure += shape.kind == Shape::Kind::line ? length : std::abs(area) * (is_hole ? -1 : 1);
  }
  return std::max(measure, 0.0);
}

/// The middle if the place has it, else its middle cell's.
Point anchor_of(Point middle, const std::vector<Run>& runs, const Frame& frame) {
  const auto holds_middle = [&](Run run) {
    return std::floor(middle.y) == static_cast<double>(run.row) &&
           middle.x >= static_cast<double>(run.begin) && middle.x < static_cast<double>(run.end);
  };
  if (runs.empty() || std::ranges::any_of(runs, holds_middle)) {
    // Where coordinates count cells, a whole number means the cell and not its corner.
    return frame.transform ? middle : Point{std::floor(middle.x) + 0.5, std::floor(middle.y) + 0.5};
  }
  const Run run = runs[runs.size() / 2];
  return {std::floor(static_cast<double>(run.begin + run.end) / 2) + 0.5,
          static_cast<double>(run.row) + 0.5};
}

}  // namespace

std::optional<std::pair<double, double>> shares_on_grid(Point from, Point to, const Frame& frame) {
  double enter = 0;
  double leave = 1;
  const auto within = [&](double start, double change, std::size_t size) {
    const auto end = static_cast<double>(size);
    if (change == 0) return start >= 0 && start <= end;
    enter = std::max(enter, std::min(-start / change, (end - start) / change));
    leave = std::min(leave, std::max(-start / change, (end - start) / change));
    return enter <= leave;
  };
  const Point change{to.x - from.x, to.y - from.y};
  if (!std::isfinite(change.x + change.y) || !within(from.x, change.x, frame.columns) ||
      !within(from.y, change.y, frame.rows))
    return std::nullopt;
  return std::pair(enter, leave);
}

std::vector<double> shares_of(const Geometry& geometry) {
  std::vector<double> shares(geometry.size());
  std::ranges::transform(geometry, shares.begin(), measure_of);
  double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  const bool is_mixed =
      std::ranges::count(geometry, geometry[0].kind, &Shape::kind) != std::ssize(geometry);
  if (is_mixed || !std::isnormal(total)) {
    std::ranges::fill(shares, 1);
    total = static_cast<double>(shares.size());
  }
  for (double& share : shares) share /= total;
  return shares;
}

void Bounds::add(const Shape& shape) {
  for (const std::vector<Point>& ring : shape.rings) {
    for (const Point point : ring) {
      least = {std::min(least.x, point.x), std::min(least.y, point.y)};
      most = {std::max(most.x, point.x), std::max(most.y, point.y)};
    }
  }
}

Shape::Kind kind_of(const Geometry& geometry) {
  Shape::Kind kind = Shape::Kind::point;
  for (const Shape& shape : geometry) kind = std::max(kind, shape.kind);
  return kind;
}

void move_onto_grid(Shape& shape, const Frame& frame) {
  rein_in(shape, frame);
  wrap(shape, frame);
  // A corner meant to lie on a cell's side must not touch the next cell by a rounding.
  const auto snapped = [](double at) {
    return std::abs(at - std::round(at)) < 1e-6 ? std::round(at) : at;
  };
  for (std::vector<Point>& ring : shape.rings) {
    for (Point& point : ring) {
      const Point moved = frame.to_grid(point);
      point = {snapped(moved.x), snapped(moved.y)};
    }
  }
}

void burn(Shape shape, const Frame& frame, Cover cover, const Rasteriser& rasteriser,
          std::vector<Run>& runs) {
  if (frame.rows == 0 || frame.columns == 0) return;
  clip(shape, reach_of(frame));
  if (shape.kind == Shape::Kind::area) {
    const std::size_t before = runs.size();
    burn_area(shape, frame, cover, rasteriser, runs);
    if (runs.size() == before && cover == Cover::centres)
      burn_area(shape, frame, Cover::touched, rasteriser, runs);
    return;
  }
  for (const std::vector<Point>& points : shape.rings) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (shape.kind == Shape::Kind::line) {
        walk(points[std::max<std::size_t>(i, 1) - 1], points[i], frame, runs);
      } else if (const auto cell = frame.cell_at(points[i])) {
        runs.push_back({cell->row, cell->column, cell->column + 1});
      }
    }
  }
}

}  // namespace detail

Place locate(Geometry geometry, const Frame& frame, Cover cover, const Rasteriser& rasteriser) {
  Place place{.is_line = detail::kind_of(geometry) == Shape::Kind::line};
  detail::Bounds bounds;
  for (Shape& shape : geometry) {
    detail::move_onto_grid(shape, frame);
    bounds.add(shape);
  }
  const std::vector<double> shares =
      geometry.size() > 1 ? detail::shares_of(geometry) : std::vector<double>();
  for (const Shape& shape : geometry) {
    Place part{.is_line = shape.kind == Shape::Kind::line};
    detail::burn(shape, frame, cover, rasteriser, part.runs);
    if (part.runs.empty() && shape.kind != Shape::Kind::point)
      part.fringe = detail::fringe_of(shape, frame);
    detail::Bounds own;
    own.add(shape);
    part.anchor = detail::anchor_of(own.middle(), part.runs, frame);
    if (shares.empty()) return part;
    detail::add_part(place, part, shares[place.parts.size()]);
  }
  place.anchor = detail::anchor_of(bounds.middle(), place.runs, frame);
  return place;
}

}  // namespace mulbul
