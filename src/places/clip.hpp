// Shapes cut down to a box.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "src/places/locate.hpp"

namespace mulbul::detail {

using Ring = std::vector<Point>;

inline bool is_finite(Point point) { return std::isfinite(point.x + point.y); }

/// Throws `InputError` if only some of a ring's vertices are finite, since there is then no telling
/// what it covers. One with none is nowhere.
void check_vertices(const Shape& shape);

Bounds bounds_of(std::span<const Point> points);
/// On the map.
Bounds extent_of(const Frame& frame);

/// The part in `box`, whose sides may be infinite. Between two visits, it runs along those sides.
Ring clipped(Ring ring, const Bounds& box, bool is_closed);
/// The same for each ring of a line or an area. Those that lie outside go.
void clip(Shape& shape, const Bounds& box);
/// Cuts off what is so far from the map that sums with it would overflow or lose the rest, unless
/// that is all of it. It checks the vertices first.
void rein_in(Shape& shape, const Frame& frame);

}  // namespace mulbul::detail
