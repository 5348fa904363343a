#include "src/flood/puddles.hpp"

#include <cmath>
#include <map>

#include "src/flood/town.hpp"
#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/terrain/voids.hpp"

namespace mulbul::detail {
namespace {

BitGrid ring_around(const BitGrid& roofs) {
  BitGrid ring = dilate(roofs, Neighbours::eight);
  remove(ring, roofs);
  return ring;
}

/// From corner to corner, in metres. Along each axis it takes the gentler of two steps, and only if
/// they go the same way; so a kerb, a quay or a ditch is no slope.
double fall_across(const Terrain& terrain, Cell cell) {
  double fall = 0;
  for (const Direction way : {Direction{1, 0}, Direction{0, 1}}) {
    const auto height = [&](int steps) {
      const Cell at = Direction{steps * way.down, steps * way.right}.from(cell);
      return at.row < terrain.rows() && at.column < terrain.columns() ? terrain.height_at(at) : NAN;
    };
    // Beside a building that is cut out of the terrain, both are on the other side.
    const int middle = std::isnan(height(-1)) ? 1 : std::isnan(height(1)) ? -1 : 0;
    const double first = height(middle) - height(middle - 1);
    const double second = height(middle + 1) - height(middle);
    if (first * second > 0) fall += std::min(std::abs(first), std::abs(second));
  }
  return fall;
}

}  // namespace

BitGrid find_bare_ponds(const Terrain& terrain, FillOptions drainage, const BitGrid& roofs) {
  // Where a building is cut out of the terrain, the hole would make the same steps.
  BitGrid cut_out = nodata_of(terrain);
  remove(cut_out, complement(roofs));
  if (!drainage.outlets.empty()) add(cut_out, drainage.outlets);
  drainage.outlets = std::move(cut_out);
  BitGrid ponded(roofs.rows(), roofs.columns());
  std::visit(
      [&](auto heights) {
        const auto levels = fill(heights, drainage);
        for_each_cell(ring_around(roofs), [&](Cell cell) {
          if (levels[cell] > heights[cell]) ponded.set(cell);
        });
      },
      terrain.heights);
  return ponded;
}

std::vector<bool> find_puddles(const FloodModel& model, const Terrain& terrain,
                               const BitGrid& roofs, const BitGrid& bare_ponds) {
  struct Touching {
    double area = 0;
    double fall = 0;
    bool is_bare_pond = false;
  };
  std::map<std::int32_t, Touching> ponds;
  for_each_cell(ring_around(roofs), [&](Cell cell) {
    const std::int32_t id = model.pond_at(model.number_of(cell));
    if (id == 0) return;
    Touching& own = ponds[id];
    own = {own.area + terrain.sizes.area(cell.row), std::max(own.fall, fall_across(terrain, cell)),
           own.is_bare_pond || bare_ponds[cell]};
  });
  // On a plane the deepest steps are just that deep, but for the rounding of its heights.
  constexpr double kJustOver = 1.02;
  std::vector<bool> is_puddle(model.ponds().count() + 1);
  for (const auto& [id, own] : ponds) {
    const Pond pond = model.ponds().pond(id);
    is_puddle[id] = !own.is_bare_pond && own.area >= pond.area * (1 - 1e-9) &&
                    pond.deepest <= own.fall * kJustOver;
  }
  return is_puddle;
}

}  // namespace mulbul::detail
