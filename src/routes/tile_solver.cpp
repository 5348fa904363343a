#include "src/routes/tile_solver.hpp"

#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/sweep/copy.hpp"

namespace mulbul::detail {

TiledScene::TiledScene(const Scene& whole, const Escape& its_fields, const Walker& its_walker,
                       const Execution& execution)
    : scene(whole), fields(its_fields), walker(its_walker), tiling(walker), tiles(tiling.size()) {
  const auto mark = [&](Cell cell) { tiles[tiling.tile_of(cell)].has_exit = true; };
  for_each_cell(scene.exits, mark);
  if (scene.edge_is_exit)
    for_each_cell(edge_cells(scene.ground.rows(), scene.ground.columns()), mark);

  for_each_task(execution, tiles.size(), [&](std::size_t tile) {
    const sweep::Extent extent = tiling.extent(tile);
    std::array<double, kWindowSide> least{};
    least.fill(kNever);
    for (std::size_t row = 0; row < extent.rows; ++row) {
      const double* const latest = extent.row(fields.latest_departure.view(), row);
      const double* const pace = extent.row(walker.pace(), row);
      for (std::size_t i = 0; i < extent.columns; ++i)
        least[i] = std::min(least[i], pace[i] == kNever ? kNever : latest[i]);
    }
    tiles[tile].first_deadline = std::ranges::min(least);
  });
}

const Sheet& TileSolver::arrivals(std::size_t tile, Arriving rule, const Plant& plant) {
  const sweep::Extent extent = tiled_.tiling.extent(tile);
  const double deadline = tiled_.tiles[tile].first_deadline;
  steps_.load(extent, Heading::outward);
  sheet_.clear();
  plant(sheet_);
  // Most tiles are crossed well ahead of the hazard, and need not read it.
  if (sheet_.lowest() + crossing_ + rule.origin < deadline) {
    const double highest = relax(sheet_, steps_, Walking{rule.least_gain});
    crossing_ = highest - sheet_.lowest();
    if (highest + rule.origin < deadline) return sheet_;
    sheet_.clear();
    plant(sheet_);
  }
  rule.latest = load_deadlines(extent);
  relax(sheet_, steps_, rule);
  return sheet_;
}

const Sheet& TileSolver::departures(std::size_t tile, const Plant& plant) {
  const sweep::Extent extent = tiled_.tiling.extent(tile);
  steps_.load(extent, Heading::homeward);
  sheet_.clear();
  plant(sheet_);
  if (-sheet_.lowest() <= tiled_.tiles[tile].first_deadline) {
    relax(sheet_, steps_, Walking{});
  } else {
    relax(sheet_, steps_, Departing{load_deadlines(extent)});
  }
  return sheet_;
}

const double* TileSolver::load_deadlines(const sweep::Extent& extent) {
  steps_.load_deadlines(extent);
  sweep::load(extent, tiled_.fields.latest_departure.view(), latest_);
  return latest_.row(0);
}

void plant_seams(const Tiling& tiling, std::size_t tile, const Seams<double>& seams, Sheet& sheet) {
  tiling.for_each_side(tile, [&](const Tiling::Side& side) {
    const double* const values = seams.find(side.seam);
    if (values == nullptr) return;
    for (std::size_t i = 0; i < side.slots.size(); ++i) sheet.seed(side.slots[i], values[i]);
  });
}

}  // namespace mulbul::detail
