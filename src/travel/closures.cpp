#include "src/travel/closures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"
#include "src/travel/nearest.hpp"
#include "src/travel/road_width.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;
using CellTest = std::function<bool(Cell)>;

bool is_point(const Place& part) {
  return part.runs.empty() ? part.fringe.empty() : is_one_cell(part);
}

/// Calls `visit(cell, reach)` for squares that cover a part. A closure is marked with a point on
/// the road, or with the road's own line, and either must cut a road that is `width` cells wide.
void for_each_square(const Place& part, std::size_t width,
                     const std::function<void(Cell, std::size_t)>& visit) {
  part.for_each_cell([&](Cell cell) { visit(cell, is_point(part) ? width : 0); });
  if (!part.is_line || width == 0) return;
  const std::size_t half = (width + 1) / 2;
  for (const std::vector<Cell>& line : part.stretches()) {
    visit(line[line.size() / 2], half);
    for (const Cell cell : line) {
      // The junctions at its ends stay open.
      if (std::min(rings_apart(cell, line.front()), rings_apart(cell, line.back())) > 2 * half)
        visit(cell, half);
    }
  }
}

/// Calls `test` on every cell that a part covers. Returns whether it held for any.
bool any_cell(const Place& part, Cell size, std::size_t road_width, const CellTest& test) {
  bool any = false;
  for_each_square(part, road_width, [&](Cell cell, std::size_t reach) {
    for (std::size_t row = cell.row - std::min(cell.row, reach);
         row < std::min(cell.row + reach + 1, size.row); ++row) {
      for (std::size_t column = cell.column - std::min(cell.column, reach);
           column < std::min(cell.column + reach + 1, size.column); ++column) {
        any = test({row, column}) || any;
      }
    }
  });
  return any;
}

Places parts_of(const Places& places, std::string_view input, Cell size) {
  check_fit(places, size.row, size.column);
  Places parts;
  for (const Place& place : places)
    for_each_part(place, input, [&](const Place& part) { parts.push_back(part); });
  return parts;
}

/// Calls `change` on the parts' cells, and drops those parts for which it returns only false.
void edit(Places& parts, std::string_view input, Cell size, std::size_t road_width,
          Findings& findings, const CellTest& change) {
  check_on_map(parts, input, findings);
  std::vector<std::string> idle;
  std::erase_if(parts, [&](const Place& part) {
    if (any_cell(part, size, road_width, change)) return false;
    if (!part.runs.empty()) idle.push_back(describe(part, input));
    return true;
  });
  add_if_any(findings, Kind::no_effect, input, std::move(idle));
}

/// Counted in the cells' shorter side, so that it spans a road in any direction.
std::size_t road_width_in_cells(const SiteOptions& options, std::size_t rows) {
  if (!options.roads) return 0;
  const double width = options.sizes.width(rows / 2);
  const double height = options.sizes.height(rows / 2);
  const double metres = detail::drawn_width(options.road_width, options.sizes, rows / 2);
  return static_cast<std::size_t>(
      std::max(1.0, std::ceil(metres / std::min(width, height) - 1e-3)));
}

/// A point beside a road means that road.
void move_points_onto_roads(Places& parts, NearestCell roads, double snap, Findings& findings) {
  Finding moved = about(Kind::moved, "block", {}, snap);
  for (Place& part : parts) {
    if (!is_point(part)) continue;
    const auto road = roads.find(point_of(part), snap);
    if (!road || road->metres == 0) continue;
    moved.places.push_back(describe(part, "block"));
    moved.cells.push_back(road->cell);
    part.runs = place_at(road->cell).runs;
  }
  moved.count = moved.places.size();
  if (moved.count > 0) findings.push_back(std::move(moved));
}

/// Whether the open cells around a blocked patch are one piece, along which it can be passed.
bool can_be_passed(const Place& patch, const BitGrid& grid, const CellTest& is_open,
                   Neighbours connectivity) {
  std::set<std::pair<std::size_t, std::size_t>> around;
  patch.for_each_cell([&](Cell cell) {
    for (const Direction way : kDirections) {
      const Cell next = way.from(cell);
      if (contains(grid, next) && is_open(next)) around.emplace(next.row, next.column);
    }
  });
  if (around.empty()) return false;
  std::vector<Cell> front{{around.begin()->first, around.begin()->second}};
  around.erase(around.begin());
  while (!front.empty()) {
    const Cell cell = front.back();
    front.pop_back();
    for (const Direction way : kDirections) {
      const Cell next = way.from(cell);
      if (way.among(connectivity) && around.erase({next.row, next.column}) > 0)
        front.push_back(next);
    }
  }
  return around.empty();
}

void note_uncut_roads(const Places& parts, const BitGrid& blocked, const CellTest& is_open,
                      const SiteOptions& options, Findings& findings) {
  const Cell size{blocked.rows(), blocked.columns()};
  BitGrid cuts(size.row, size.column);
  for (const Place& patch : patches_of(blocked)) {
    if (can_be_passed(patch, blocked, is_open,
                      options.cut_corners ? std::min(options.neighbours, Neighbours::eight)
                                          : Neighbours::four))
      continue;
    for (const Run run : patch.runs) add(cuts, run);
  }
  const std::size_t width = road_width_in_cells(options, size.row);
  std::vector<std::string> passed;
  for (const Place& part : parts) {
    // A point is meant for one road, and may graze another.
    if (is_point(part)
            ? !any_cell(part, size, width, [&](Cell cell) { return cuts[cell]; })
            : any_cell(part, size, width, [&](Cell cell) { return blocked[cell] && !cuts[cell]; }))
      passed.push_back(describe(part, "block"));
  }
  add_if_any(findings, Kind::road_not_cut, "block", std::move(passed));
}

}  // namespace

Closures open_and_block(Cell size, const CellTest& is_wall, const SiteOptions& options, double snap,
                        Findings& findings) {
  Closures made{BitGrid(size.row, size.column), BitGrid(size.row, size.column)};
  Places doors = parts_of(options.open, "open", size);
  edit(doors, "open", size, 0, findings, [&](Cell cell) {
    if (!is_wall(cell) || made.opened[cell]) return false;
    made.opened.set(cell);
    return true;
  });

  const CellTest was_open = [&](Cell cell) { return !is_wall(cell) || made.opened[cell]; };
  Places blocks = parts_of(options.block, "block", size);
  if (options.roads)
    move_points_onto_roads(blocks, NearestCell(size, options.sizes, was_open), snap, findings);
  edit(blocks, "block", size, road_width_in_cells(options, size.row), findings, [&](Cell cell) {
    if (!was_open(cell)) return false;
    made.blocked.set(cell);
    return true;
  });
  if (options.roads && !blocks.empty()) {
    const CellTest is_open = [&](Cell cell) { return was_open(cell) && !made.blocked[cell]; };
    note_uncut_roads(blocks, made.blocked, is_open, options, findings);
  }
  return made;
}

}  // namespace mulbul::detail
