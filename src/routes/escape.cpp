#include "mulbul/escape.hpp"

#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/routes/scene.hpp"

namespace mulbul {
namespace {

using detail::kNever;
using detail::kNoFloor;

/// Calls `visit(cell)` for each exit on open ground.
template <class Visit>
void for_each_exit(const Scene& scene, const Visit& visit) {
  const auto if_open = [&](Cell cell) {
    if (scene.ground.is_open(cell)) visit(cell);
  };
  for_each_cell(scene.exits, if_open);
  if (scene.edge_is_exit)
    for_each_cell(detail::edge_cells(scene.ground.rows(), scene.ground.columns()), if_open);
}

/// The same execution, reporting its progress as one half of a whole.
Execution half_of(const Execution& whole, double start) {
  Execution half = whole;
  if (whole.progress)
    half.progress = [&whole, start](double share) { return whole.progress(start + share / 2); };
  return half;
}

}  // namespace

void detail::check_fit(const Scene& scene) {
  check_fit(scene.ground, scene.hazard.rows(), scene.hazard.columns(), "hazard arrivals");
  check_fit(scene.ground, scene.exits.rows(), scene.exits.columns(), "exits");
}

Grid<double> detail::walk_time(const Scene& scene, const Walker& walker,
                               const Execution& execution) {
  const auto seeds = [&](const Seed& seed) {
    for_each_exit(scene, [&](Cell cell) { seed(cell, exit_time(scene, walker, cell)); });
  };
  return travel(walker, {Heading::homeward}, seeds, execution);
}

Grid<double> latest_departure(const Scene& scene, const Execution& execution) {
  const detail::Walker walker(scene.ground);
  detail::check_fit(scene);
  // The engine works on the time negated, with each exit at its floor.
  const auto seeds = [&](const detail::Seed& seed) {
    for_each_exit(scene, [&](Cell cell) { seed(cell, kNoFloor); });
  };
  Grid<double> latest =
      detail::travel(walker, {detail::Heading::homeward, scene.hazard}, seeds, execution);
  detail::for_each_row(execution, latest.rows(), latest.columns(), [&](std::size_t row) {
    for (double& time : latest.row(row)) time = time == kNoFloor ? kNever : 0.0 - time;
  });
  return latest;
}

Escape escape(const Scene& scene, const Execution& execution) {
  Grid<double> latest = latest_departure(scene, half_of(execution, 0));
  return {detail::walk_time(scene, detail::Walker(scene.ground), half_of(execution, 0.5)),
          std::move(latest)};
}

BitGrid refuges(const Ground& ground, GridView<const double> hazard, double least_area) {
  detail::check_fit(ground.sizes, ground.rows());
  detail::check_fit(ground, hazard.rows(), hazard.columns(), "hazard arrivals");
  BitGrid cells(ground.rows(), ground.columns());
  for (std::size_t row = 0; row < ground.rows(); ++row) {
    detail::mark_where(cells.row(row), ground.columns(), [&](std::size_t column) {
      return ground.is_open({row, column}) &&
             !(hazard.size() > 0 && hazard[Cell{row, column}] < kNever);
    });
  }
  const Neighbours joined = ground.connectivity();
  std::vector<std::pair<Cell, double>> patches;
  detail::for_each_region(cells, joined, [&](std::size_t patch, Run run) {
    if (patch == patches.size()) patches.emplace_back(Cell{run.row, run.begin}, 0);
    patches.back().second += static_cast<double>(run.end - run.begin) * ground.sizes.area(run.row);
  });
  BitGrid too_small(ground.rows(), ground.columns());
  for (const auto& [first, area] : patches) {
    if (area < least_area * (1 - 1e-9)) too_small.set(first);
  }
  detail::remove_regions(cells, too_small, joined);
  return cells;
}

}  // namespace mulbul
