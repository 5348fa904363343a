#include "src/inundation/domain.hpp"

#include <cmath>

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/terrain/check.hpp"
#include "src/terrain/cut_outs.hpp"
#include "src/terrain/voids.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;

void lay_ground(Domain& domain, const Terrain& terrain) {
  constexpr double kFurthest = 1e6;
  const auto for_each_height = [&](const auto& visit) {
    const auto in_type = [&](auto heights) {
      for (std::size_t row = 0; row < heights.rows(); ++row) {
        for (Cell cell{row, 0}; cell.column < heights.columns(); ++cell.column) {
          if (!domain.nodata[cell] && !domain.roofs[cell])
            visit(cell, heights[cell] * terrain.unit + terrain.offset);
        }
      }
    };
    std::visit(in_type, terrain.heights);
  };
  double lowest = INFINITY;
  for_each_height([&](Cell cell, double height) {
    if (!(std::abs(height) < kFurthest))
      throw Refusal({Kind::height_range, "dem", 1, {}, {cell}, height});
    lowest = std::min(lowest, height);
  });
  if (std::isinf(lowest)) throw Refusal({Kind::no_ground, "dem"});
  // Taking a smaller whole number from a float is exact.
  domain.datum = std::floor(std::max(lowest, 0.0));
  domain.ground = Plane(domain.layout.lines(), domain.layout.stride(), kWall, 1);
  for_each_height([&](Cell cell, double height) {
    domain.ground[cell] = static_cast<float>(height - domain.datum);
  });
}

/// Where the sea is nodata, its bed is taken to be level with the lowest shore beside it.
void add_sea(Domain& domain, const Places& sea, Findings& findings) {
  domain.sea = BitGrid(domain.layout.rows, domain.layout.columns);
  if (sea.empty()) return;
  const BitGrid cells = cells_of(sea, domain.layout.rows, domain.layout.columns);
  const BitGrid open = check_sea(sea, cells, domain.voids(), Neighbours::four, findings);
  add(domain.sea, cells);
  add(domain.sea, open);
  remove(domain.sea, domain.roofs);
  for_each_cell(open, [&](Cell cell) {
    for (const Direction way : kDirections) {
      const Cell next = way.from(cell);
      if (way.among(Neighbours::four) && contains(open, next) && !open[next])
        domain.ground[cell] = std::min(domain.ground[cell], domain.ground[next]);
    }
  });
  for (std::size_t row = 0; row < domain.layout.rows; ++row) {
    for_each_run(domain.sea.row(row), domain.layout.columns,
                 [&](std::size_t begin, std::size_t end) {
                   domain.lines[row + 1].sea.push_back({begin, end});
                 });
  }
}

BitGrid find_sunk(const Domain& domain, const InundationOptions& options) {
  if (!options.sea_level || options.sea_level->values.empty() || options.water.size() > 0)
    return domain.sea;
  const auto level = static_cast<float>(options.sea_level->values[0] - domain.datum);
  const auto [rows, columns] = domain.layout;
  BitGrid low(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    const float* const ground = domain.ground.line(row + 1);
    mark_where(low.row(row), columns, [=](std::size_t i) { return ground[i] < level; });
  }
  return regions_with(low, domain.sea, Neighbours::four);
}

void measure_lines(Domain& domain, const CellSizes& sizes) {
  const std::size_t rows = domain.layout.rows;
  domain.unit_area = sizes.area(rows / 2);
  domain.lines.resize(domain.layout.lines());
  for (std::size_t line = 0; line < domain.lines.size(); ++line) {
    const std::size_t row = std::clamp<std::size_t>(line, 1, rows) - 1;
    const std::size_t above = std::clamp<std::size_t>(line, 2, rows + 1) - 2;
    LineParts& parts = domain.lines[line];
    parts.width = sizes.width(row);
    parts.height = sizes.height(row);
    parts.area = sizes.area(row);
    parts.gap_above = (sizes.height(above) + parts.height) / 2;
    parts.face_above = (sizes.width(above) + parts.width) / 2;
  }
}

}  // namespace

Domain::Domain(const Terrain& terrain, const InundationOptions& options, Findings& findings)
    : layout{terrain.rows(), terrain.columns()} {
  if (!terrain.outlets.empty() || !terrain.culverts.empty())
    throw InputError("moving water takes no outlets or culverts; cut them into the terrain");
  if (layout.rows * layout.columns == 0) throw Refusal({Kind::no_ground, "dem"});
  check_fit(terrain.sizes, layout.rows);
  nodata = nodata_of(terrain);
  footprints = with_cut_outs(terrain, options.sea, findings);
  roofs = cells_of(footprints, layout.rows, layout.columns);
  check_on_map(footprints, "buildings", findings);
  check_values(terrain, findings, {.threads = options.execution.threads});
  measure_lines(*this, terrain.sizes);
  lay_ground(*this, terrain);
  add_sea(*this, options.sea, findings);
  sunk = find_sunk(*this, options);
  for (std::size_t row = 0; row < layout.rows; ++row) {
    std::size_t count = 0;
    for (std::size_t column = 0; column < layout.columns; ++column)
      count += is_land({row, column}) ? 1 : 0;
    land_area += static_cast<double>(count) * lines[row + 1].area;
  }
  add_surfaces(*this, options, findings);
  add_feeds(*this, options, findings);
  add_boundaries(*this, options, findings);
}

BitGrid Domain::voids() const {
  BitGrid cells = nodata;
  remove(cells, roofs);
  remove(cells, sea);
  return cells;
}

BitGrid Domain::holes() const {
  BitGrid cells = voids();
  remove_regions(cells, edge_cells(layout.rows, layout.columns), Neighbours::eight);
  return cells;
}

}  // namespace mulbul::detail
