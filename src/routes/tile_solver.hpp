// What the searches of a scene share, and how each works out one tile.
#pragma once

#include <functional>

#include "src/routes/relaxation.hpp"
#include "src/routes/scene.hpp"

namespace mulbul::detail {

/// Times that differ by less than this share may differ only by rounding.
inline constexpr double kTie = 1e-9;

struct TiledScene {
  struct Tile {
    double first_deadline = kNever;  ///< The least latest departure of its open cells.
    bool has_exit = false;           ///< An exit on a seam counts for one tile at least.
  };

  /// The first three must outlive this.
  TiledScene(const Scene& whole, const Escape& its_fields, const Walker& its_walker,
             const Execution& execution);

  /// Calls `visit(slot, seconds)` with the time that it takes to be out from each.
  template <class Visit>
  void for_each_exit(std::size_t tile, const Visit& visit) const {
    if (!tiles[tile].has_exit) return;
    const sweep::Extent extent = tiling.extent(tile);
    for (std::size_t row = 0; row < extent.rows; ++row) {
      for (std::size_t slot = row * kWindowSide; slot < row * kWindowSide + extent.columns;
           ++slot) {
        const double seconds = exit_time(scene, walker, cell_at(extent, slot));
        if (seconds != kNever) visit(slot, seconds);
      }
    }
  }

  const Scene& scene;
  const Escape& fields;
  const Walker& walker;
  Tiling tiling;
  std::vector<Tile> tiles;
};

/// Works out a tile from the values that `plant` seeds it with. A result lasts until the next.
class TileSolver {
 public:
  using Plant = std::function<void(Sheet&)>;

  /// It may take `spare_bytes` to be quicker over tiles that it meets again.
  explicit TileSolver(const TiledScene& tiled, std::size_t spare_bytes = 0)
      : steps_(tiled.scene, tiled.walker), tiled_(tiled) {
    steps_.remember(spare_bytes);
  }

  /// The soonest arrivals from which there is a safe way on.
  const Sheet& arrivals(std::size_t tile, Arriving rule, const Plant& plant);
  /// The latest departures, negated.
  const Sheet& departures(std::size_t tile, const Plant& plant);

  /// Call before each search, so that its rounding does not depend on the one before.
  void forget() { crossing_ = 0; }

 private:
  const double* load_deadlines(const sweep::Extent& extent);

  Sheet sheet_;
  sweep::Plane<double> latest_;
  WindowSteps steps_;
  const TiledScene& tiled_;
  double crossing_ = 0;  // the seconds that a tile last took
};

/// Seeds the sheet with what the tile's seams hold.
void plant_seams(const Tiling& tiling, std::size_t tile, const Seams<double>& seams, Sheet& sheet);

/// Whether an offer is lower by more than rounding.
inline bool gains(double offer, double value) {
  return offer + std::abs(offer) * kLeastGain < value;
}

}  // namespace mulbul::detail
