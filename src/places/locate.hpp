// The steps of `locate`, which roads take too.
#pragma once

#include <cmath>

#include "mulbul/places.hpp"

namespace mulbul::detail {

/// The box around some points.
struct Bounds {
  Point least{INFINITY, INFINITY};
  Point most{-INFINITY, -INFINITY};

  void add(const Shape& shape);
  [[nodiscard]] Point middle() const { return {(least.x + most.x) / 2, (least.y + most.y) / 2}; }
};

/// That of its parts which has most dimensions.
Shape::Kind kind_of(const Geometry& geometry);

/// Of the heads, for each part: by area or by length if all have one, else equal.
std::vector<double> shares_of(const Geometry& geometry);

/// Where along a segment, which is in the grid's coordinates, it enters the grid and leaves it.
std::optional<std::pair<double, double>> shares_on_grid(Point from, Point to, const Frame& frame);

/// From the map's coordinates to the grid's.
void move_onto_grid(Shape& shape, const Frame& frame);

/// Adds the cells under a shape that is in the grid's coordinates.
void burn(Shape shape, const Frame& frame, Cover cover, const Rasteriser& rasteriser,
          std::vector<Run>& runs);

}  // namespace mulbul::detail
