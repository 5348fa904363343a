// Shapes on a map that repeats after a `period` of x. With a period of 0, none of this moves them.
#pragma once

#include <cmath>
#include <span>

#include "src/places/clip.hpp"

namespace mulbul::detail {

/// The same meridian as `x`, on the turn that is nearest to `to`.
inline double nearest_turn(double x, double to, double period) {
  return period > 0 && std::abs(to - x) > period / 2 ? x + period * std::round((to - x) / period)
                                                     : x;
}

/// Makes each edge of over three quarters of a turn take the short way. An outline that then goes
/// round the earth is closed by way of the nearer pole, whose y is `pole` or its negative.
void unwrap(Shape& shape, double period, double pole);

/// Moves each ring to every turn on which it reaches into `box`, or else to the nearest.
void repeat_over(Shape& shape, const Bounds& box, double period);

/// Both of those, to bring a shape to a frame.
void wrap(Shape& shape, const Frame& frame);

/// Unwraps the shapes, and moves them by whole turns to span as little as they can.
void gather(std::span<Geometry> geometries, double period);

/// A box that holds the map in another CRS, which has that `period`. Each side is moved out by
/// `margin` times its size, and is infinite where there is no telling.
Bounds footprint(const Frame& map, const Conversion& from_map, double period, double margin);

}  // namespace mulbul::detail
