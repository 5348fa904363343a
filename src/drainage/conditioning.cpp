#include "mulbul/conditioning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "src/drainage/breach.hpp"
#include "src/drainage/network.hpp"
#include "src/grid/directions.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"

namespace mulbul {
namespace {

using detail::Beds;
using detail::BurntLine;

void add_lines(const Terrain& terrain, const Places& places, std::string_view input,
               std::vector<BurntLine>& lines, Findings& findings) {
  detail::check_fit(places, terrain.rows(), terrain.columns());
  check_on_map(places, input, findings);
  std::vector<std::string> too_short;
  const auto add_part = [&](const Place& part) {
    if (part.runs.size() == 1) too_short.push_back(detail::describe(part, input));
    for (const std::vector<Cell>& cells : part.stretches()) {
      BurntLine line{{}, detail::describe(part, input)};
      for (const Cell cell : cells) {
        if (!std::isnan(terrain.height_at(cell)))
          line.cells.push_back(cell.row * terrain.columns() + cell.column);
      }
      if (line.cells.size() > 1) lines.push_back(std::move(line));
    }
  };
  for (const Place& place : places) detail::for_each_part(place, input, add_part);
  detail::add_if_any(findings, Finding::Kind::short_culverts, input, std::move(too_short));
}

/// Those within one cell have a finding of their own.
void note_idle_culverts(const Terrain& terrain, const AnyView& burnt, Findings& findings) {
  const Terrain after{burnt, terrain.unit, terrain.offset};
  const auto is_cut = [&](Cell cell) { return after.height_at(cell) < terrain.height_at(cell); };
  std::vector<std::string> idle;
  const auto check = [&](const Place& part) {
    const auto cuts = [&](const std::vector<Cell>& cells) {
      return std::ranges::any_of(cells, is_cut);
    };
    if (part.runs.size() > 1 && std::ranges::none_of(part.stretches(), cuts))
      idle.push_back(detail::describe(part, "culverts"));
  };
  for (const Place& place : terrain.culverts) detail::for_each_part(place, "culverts", check);
  detail::add_if_any(findings, Finding::Kind::idle_culverts, "culverts", std::move(idle));
}

/// Returns the cells that it raised.
template <class T>
BitGrid raise_buildings(const Terrain& terrain, const Beds& beds, Grid<T>& heights) {
  BitGrid roofs = cells_of(terrain.buildings, terrain.rows(), terrain.columns());
  if (terrain.buildings.empty()) return roofs;
  BitGrid spared = detail::find_nodata(heights.view(), {.nodata = terrain.nodata});
  T roof = std::numeric_limits<T>::lowest();
  for_each_cell(detail::complement(spared),
                [&](Cell cell) { roof = std::max(roof, heights[cell]); });
  // The end of an integer type is often its nodata.
  if (roof < std::numeric_limits<T>::max() - 1) ++roof;
  for (const auto& [cell, bed] : beds) spared.set(heights.view().cell_at(cell));
  detail::remove(roofs, spared);
  for_each_cell(roofs, [&](Cell cell) { heights[cell] = roof; });
  return roofs;
}

template <class T>
std::size_t count_courtyards(const Terrain& terrain, GridView<const T> heights,
                             const BitGrid& roofs) {
  if (terrain.buildings.empty()) return 0;
  const FillOptions options = terrain.drainage();
  const detail::Boundary boundary =
      detail::find_boundary(detail::find_nodata(heights, options), options);
  BitGrid closed = detail::complement(boundary.nodata);
  detail::remove(closed, roofs);
  detail::remove_regions(closed, boundary.outlets, terrain.neighbours);
  return detail::for_each_region(std::move(closed), terrain.neighbours);
}

std::size_t steps_of(const Terrain& terrain, std::optional<double> length) {
  if (!length) return 20;
  const std::size_t middle = terrain.rows() / 2;
  const double cell = std::max(terrain.sizes.width(middle), terrain.sizes.height(middle));
  if (!(*length / cell > 1 - 1e-9)) {
    throw InputError(
        fmt::format("a breach of {:g} m is shorter than a cell, which is {:g} m", *length, cell));
  }
  return static_cast<std::size_t>(
      std::min(*length / cell + 1e-9, static_cast<double>(terrain.rows() * terrain.columns())));
}

template <class T>
void breach(const Terrain& terrain, const Conditioning& how, const BitGrid& roofs, Grid<T>& heights,
            std::vector<std::size_t>& changed, const Execution& execution) {
  if (!(*how.breach >= 0)) throw InputError("the depth of a breach must be 0 or more");
  detail::Relief relief = detail::prepare(AnyView(heights.view()), terrain.drainage(execution));
  const auto bar_roofs = [&]<class Level>(Grid<Level>& levels) {
    for_each_cell(roofs, [&](Cell cell) { levels[cell] = std::numeric_limits<Level>::max(); });
  };
  std::visit(bar_roofs, relief.levels);
  const std::vector<detail::Lowering> cuts = detail::find_channels(
      relief, terrain.neighbours, std::min(*how.breach / terrain.unit * (1 + 1e-12), 1e37),
      steps_of(terrain, how.breach_length), execution);
  const auto cut = [&](const auto& before) {
    for (const auto [cell, pit] : cuts) {
      heights[cell] = std::min(heights[cell], static_cast<T>(before[pit]));
      changed.push_back(cell);
    }
  };
  std::visit(cut, relief.levels);
}

template <class T>
Cuts sum_cuts(const Terrain& terrain, GridView<const T> before, const Grid<T>& after,
              const std::vector<std::size_t>& changed) {
  BitGrid cells(before.rows(), before.columns());
  for (const std::size_t cell : changed) cells.set(before.cell_at(cell));
  Cuts cuts;
  for_each_cell(cells, [&](Cell cell) {
    const double depth = (static_cast<double>(before[cell]) - after[cell]) * terrain.unit;
    if (depth <= 0) return;
    cuts = {cuts.cells + 1, cuts.volume + depth * terrain.sizes.area(cell.row),
            std::max(cuts.deepest, depth)};
  });
  return cuts;
}

}  // namespace

bool needs_conditioning(const Terrain& terrain, const Conditioning& conditioning) {
  return conditioning.breach || conditioning.breach_length || !conditioning.burn.empty() ||
         !terrain.culverts.empty() || !terrain.buildings.empty();
}

ConditionedTerrain condition(const Terrain& terrain, const Conditioning& conditioning,
                             const Execution& execution) {
  if (conditioning.breach_length && !conditioning.breach)
    throw InputError("the length of a breach needs its depth too");
  if (!(terrain.unit > 0)) throw InputError("the unit of height must be above 0");
  detail::check_fit(terrain.sizes, terrain.rows());
  (void)detail::declared_nodata(terrain.rows(), terrain.columns(), {.nodata = terrain.nodata});
  ConditionedTerrain made;
  std::vector<BurntLine> given_lines;
  add_lines(terrain, conditioning.burn, "burn", given_lines, made.findings);
  add_lines(terrain, terrain.culverts, "culverts", given_lines, made.findings);
  std::vector<std::string> forks;
  const Beds beds = find_beds(terrain, std::move(given_lines), forks);
  detail::add_if_any(made.findings, Finding::Kind::forks,
                     conditioning.burn.empty() ? "culverts" : "burn", std::move(forks));
  check_on_map(terrain.buildings, "buildings", made.findings);
  const auto change = [&]<class T>(GridView<const T> given) {
    Grid<T> heights(given.rows(), given.columns());
    std::ranges::copy(given, heights.begin());
    for (const auto& [cell, bed] : beds) heights[cell] = std::min(given[cell], given[bed]);
    note_idle_culverts(terrain, AnyView(heights.view()), made.findings);
    made.roofs = raise_buildings(terrain, beds, heights);
    std::vector<std::size_t> changed;
    for (const auto& [cell, bed] : beds) changed.push_back(cell);
    const std::size_t burnt = changed.size();
    if (conditioning.breach) breach(terrain, conditioning, made.roofs, heights, changed, execution);
    if (changed.size() > burnt) made.findings.push_back({Finding::Kind::breached, "breach"});
    if (const std::size_t closed = count_courtyards(terrain, given, made.roofs); closed > 0)
      made.findings.push_back({Finding::Kind::courtyards, "buildings", closed});
    made.cuts = sum_cuts(terrain, given, heights, changed);
    made.heights = std::move(heights);
  };
  std::visit(change, terrain.heights);
  return made;
}

}  // namespace mulbul
