#include "src/wildfire/protect.hpp"

#include <cmath>

#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"
#include "src/travel/nearest.hpp"
#include "src/wildfire/land.hpp"

namespace mulbul::detail {
namespace {

/// The map's fuel, by the patches that a fire can cross.
struct Patches {
  explicit Patches(const Land& land) : open(land.rows(), land.columns()) {
    constexpr double kLeastWildland = 1e4;
    BitGrid fuel = open;
    for (std::size_t row = 0; row < land.rows(); ++row)
      mark_where(fuel.row(row), land.columns(), [&](std::size_t column) {
        return land.has_fuel({row, column});
      });
    rims = dilate(complement(fuel), Neighbours::eight);
    remove(rims, complement(fuel));

    std::vector<std::pair<double, Cell>> areas;
    for_each_region(fuel, Neighbours::four, [&](std::size_t patch, Run run) {
      if (patch == areas.size()) areas.emplace_back(0, Cell{run.row, run.begin});
      areas.back().first += static_cast<double>(run.end - run.begin) * land.sizes.area(run.row);
    });
    BitGrid seeds = edge_cells(land.rows(), land.columns());
    if (!areas.empty())
      seeds.set(std::ranges::max(areas, {}, &std::pair<double, Cell>::first).second);
    open = regions_with(fuel, seeds, Neighbours::four);
    for (const auto& [area, first] : areas) {
      if (area >= kLeastWildland) seeds.set(first);
    }
    wildland = regions_with(fuel, seeds, Neighbours::four);
  }

  BitGrid open;      ///< The largest, and those on the map's edge.
  BitGrid wildland;  ///< Those, and any of a hectare.
  BitGrid rims;      ///< Fuel beside ground that does not burn.
};

/// From its outline, which is nearer to any than its inside is.
double furthest_from(NearestCell& wildland, const Place& part, const BitGrid& cells) {
  std::vector<Run> runs = part.runs;
  std::ranges::sort(runs, {}, [](Run run) { return std::pair(run.row, run.begin); });
  double metres = 0;
  for (const Run run : runs) {
    const bool is_end = run.row == runs.front().row || run.row == runs.back().row;
    const std::size_t step = is_end ? 1 : std::max<std::size_t>(run.end - run.begin - 1, 1);
    for (Cell cell{run.row, run.begin}; cell.column < run.end; cell.column += step) {
      if (cells[cell]) continue;
      const auto found = wildland.find(centre_of(cell), INFINITY);
      metres = std::max(metres, found ? found->metres : 0);
    }
  }
  return metres;
}

template <class Visit>
void for_each_within(double reach, const Place& part, const BitGrid& cells, const CellSizes& sizes,
                     const Visit& visit) {
  Cell first{SIZE_MAX, SIZE_MAX};
  Cell last;
  for (const Run run : part.runs) {
    first = {std::min(first.row, run.row), std::min(first.column, run.begin)};
    last = {std::max(last.row, run.row), std::max(last.column, run.end - 1)};
  }
  const std::size_t down = clamped(reach / sizes.height(first.row) + 1, cells.rows());
  const std::size_t across = clamped(reach / sizes.width(first.row) + 1, cells.columns());
  const std::size_t end = std::min(last.column + across + 1, cells.columns());
  NearestCell own({cells.rows(), cells.columns()}, sizes, part.runs);
  for (std::size_t row = first.row - std::min(first.row, down);
       row <= std::min(last.row + down, cells.rows() - 1); ++row) {
    for (std::size_t column = first.column - std::min(first.column, across);
         (column = find(cells.row(row), column, end, true)) < end; ++column) {
      const Point centre = centre_of({row, column});
      if (first == last ? own.metres(centre, first) <= reach : own.find(centre, reach).has_value())
        visit(Cell{row, column});
    }
  }
}

}  // namespace

std::vector<Cell> fuel_at(const Places& places, const Land& land, const Execution& execution,
                          Wildfire& fire) {
  const Patches patches(land);
  NearestCell wildland({land.rows(), land.columns()}, land.sizes,
                       [&](Cell cell) { return patches.wildland[cell]; });
  BitGrid targets(land.rows(), land.columns());
  std::vector<std::string> names;
  std::vector<Cell> points;
  std::vector<float> arrivals;
  std::vector<std::string> apart;
  std::vector<std::string> enclosed;
  double furthest = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    report(execution, static_cast<double>(i) / static_cast<double>(places.size()));
    const Place& place = places[i];
    names.push_back(label_of(places, i));
    points.push_back(place.runs.empty() ? kNoCell : place.cell());
    float& first =
        arrivals.emplace_back(fire.arrival.size() == 0 || place.runs.empty() ? NAN : INFINITY);
    bool is_open = false;
    const auto take = [&](Cell cell) {
      if (!land.has_fuel(cell)) return;
      targets.set(cell);
      is_open = is_open || patches.open[cell];
      if (fire.arrival.size() > 0) first = std::min(first, fire.arrival[cell]);
    };
    place.for_each_cell(take);
    double reach = 0;
    for_each_part(place, "protect", [&](const Place& part) {
      const double own = 2 * furthest_from(wildland, part, patches.wildland);
      if (own > 0) for_each_within(own * (1 + 1e-9), part, patches.rims, land.sizes, take);
      reach = std::max(reach, own);
    });
    furthest = std::max(furthest, reach);
    if (reach > 0) apart.push_back(describe(place, "protect"));
    if (!is_open && !place.runs.empty()) enclosed.push_back(describe(place, "protect"));
  }
  add_if_any(fire.findings, Finding::Kind::protected_off_fuel, "protect", std::move(apart),
             furthest);
  add_if_any(fire.findings, Finding::Kind::protected_enclosed, "protect", std::move(enclosed));
  fire.protect = {{{"name", "", std::move(names)},
                   {"point", "", std::move(points)},
                   {"arrival", "s", std::move(arrivals)}}};
  std::vector<Cell> cells;
  for_each_cell(targets, [&](Cell cell) { cells.push_back(cell); });
  return cells;
}

}  // namespace mulbul::detail
