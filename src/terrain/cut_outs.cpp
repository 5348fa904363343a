#include "src/terrain/cut_outs.hpp"

#include <cmath>

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/terrain/voids.hpp"

namespace mulbul::detail {
namespace {

struct Claim {
  Cell cell;
  std::size_t building, part;
};

/// The holes that some footprint lies on, less the footprints.
BitGrid margins_of(const Terrain& terrain, const Places& sea) {
  const BitGrid roofs = cells_of(terrain.buildings, terrain.rows(), terrain.columns());
  BitGrid margins = nodata_of(terrain);
  remove_regions(margins, meant_to_drain(terrain, sea), terrain.neighbours);
  margins = regions_with(margins, roofs, terrain.neighbours);
  remove(margins, roofs);
  return margins;
}

std::vector<Claim> own_cells(const Places& buildings) {
  std::vector<Claim> claims;
  for (std::size_t building = 0; building < buildings.size(); ++building) {
    const Place& place = buildings[building];
    for (std::size_t part = 0, i = 0; i < place.runs.size(); ++i) {
      while (part + 1 < place.parts.size() && i >= place.parts[part].runs_end) ++part;
      for (std::size_t column = place.runs[i].begin; column < place.runs[i].end; ++column)
        claims.push_back({{place.runs[i].row, column}, building, part});
    }
  }
  return claims;
}

void add_cell(Place& place, const Claim& claim) {
  const std::size_t end =
      place.parts.empty() ? place.runs.size() : place.parts[claim.part].runs_end;
  place.runs.insert(place.runs.begin() + static_cast<std::ptrdiff_t>(end),
                    {claim.cell.row, claim.cell.column, claim.cell.column + 1});
  for (std::size_t part = claim.part; part < place.parts.size(); ++part)
    ++place.parts[part].runs_end;
}

}  // namespace

BitGrid meant_to_drain(const Terrain& terrain, const Places& sea) {
  BitGrid meant = edge_cells(terrain.rows(), terrain.columns());
  add(meant, cells_of(terrain.outlets, terrain.rows(), terrain.columns()));
  add(meant, cells_of(sea, terrain.rows(), terrain.columns()));
  return meant;
}

Places with_cut_outs(const Terrain& terrain, const Places& sea, Findings& findings) {
  constexpr double kWidestMargin = 2;  // in metres, or in cells if that is more
  Places buildings = terrain.buildings;
  if (buildings.empty() || terrain.rows() * terrain.columns() == 0) return buildings;
  const BitGrid margins = margins_of(terrain, sea);
  if (!any(margins)) return buildings;
  check_fit(terrain.sizes, terrain.rows());
  const double rings = kWidestMargin / std::min(terrain.sizes.width(terrain.rows() / 2), 1.0);
  BitGrid taken(terrain.rows(), terrain.columns());
  std::vector<Claim> ring = own_cells(buildings);
  for (std::size_t done = 0; static_cast<double>(done) < rings && !ring.empty(); ++done) {
    for (const auto& [cell, building, part] : std::exchange(ring, {})) {
      for (const Direction way : kDirections) {
        const Cell next = way.from(cell);
        if (!contains(margins, next) || !margins[next] || taken[next]) continue;
        taken.set(next);
        add_cell(buildings[building], ring.emplace_back(Claim{next, building, part}));
      }
    }
  }
  findings.push_back({Finding::Kind::wide_cut_outs, "buildings", count_cells(taken)});
  return buildings;
}

}  // namespace mulbul::detail
