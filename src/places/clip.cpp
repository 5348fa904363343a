#include "src/places/clip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace mulbul::detail {

void check_vertices(const Shape& shape) {
  const auto is_placed = [](Point point) {
    return std::isfinite(point.x) && std::isfinite(point.y);
  };
  for (const Ring& ring : shape.rings) {
    const auto placed = std::ranges::find_if(ring, is_placed);
    if (placed == ring.end() || std::ranges::all_of(ring, is_placed)) continue;
    throw InputError(fmt::format(
        "the shape through x {:.9g}, y {:.9g} has a vertex that is infinite or no number",
        placed->x, placed->y));
  }
}

Bounds bounds_of(std::span<const Point> points) {
  Bounds box;
  for (const Point point : points) {
    box.least = {std::min(box.least.x, point.x), std::min(box.least.y, point.y)};
    box.most = {std::max(box.most.x, point.x), std::max(box.most.y, point.y)};
  }
  return box;
}

Bounds extent_of(const Frame& frame) {
  const auto width = static_cast<double>(frame.columns);
  const auto height = static_cast<double>(frame.rows);
  return bounds_of(std::array{frame.to_map({0, 0}), frame.to_map({width, 0}),
                              frame.to_map({0, height}), frame.to_map({width, height})});
}

Ring clipped(Ring ring, const Bounds& box, bool is_closed) {
  // Sutherland and Hodgman's way, a side at a time.
  const auto keep = [&](double Point::*axis, double side, double outward) {
    const auto is_out = [&](Point point) { return (point.*axis - side) * outward > 0; };
    if (std::ranges::none_of(ring, is_out)) return;
    const Ring given = std::exchange(ring, {});
    for (std::size_t i = 0; i < given.size(); ++i) {
      const Point from = given[i > 0 ? i - 1 : (is_closed ? given.size() - 1 : 0)];
      const Point to = given[i];
      if (is_out(from) != is_out(to)) {
        // From the nearer end, since all of its digits may be lost beside the other's.
        const auto [near, far] = std::minmax(from, to, [&](Point one, Point other) {
          return std::abs(one.*axis - side) < std::abs(other.*axis - side);
        });
        const double share = (side - near.*axis) / (far.*axis - near.*axis);
        ring.push_back({std::lerp(near.x, far.x, share), std::lerp(near.y, far.y, share)});
        ring.back().*axis = side;
      }
      if (!is_out(to)) ring.push_back(to);
    }
    if (is_closed && !ring.empty()) ring.push_back(ring.front());
  };
  for (const auto axis : {&Point::x, &Point::y}) {
    keep(axis, box.least.*axis, -1);
    keep(axis, box.most.*axis, 1);
  }
  return ring;
}

void clip(Shape& shape, const Bounds& box) {
  if (shape.kind == Shape::Kind::point) return;
  for (Ring& ring : shape.rings)
    ring = clipped(std::move(ring), box, shape.kind == Shape::Kind::area);
  std::erase_if(shape.rings, [](const Ring& ring) { return ring.empty(); });
}

void rein_in(Shape& shape, const Frame& frame) {
  constexpr double kFar = 1e11;  // far past the earth's size, yet rounding there is only 1e-5
  check_vertices(shape);
  if (shape.kind == Shape::Kind::point) return;  // there may be millions, and none needs the copy
  const auto [least, most] = extent_of(frame);
  Shape near = shape;
  clip(near, {{least.x - kFar, least.y - kFar}, {most.x + kFar, most.y + kFar}});
  if (!near.rings.empty()) shape = std::move(near);
}

}  // namespace mulbul::detail
