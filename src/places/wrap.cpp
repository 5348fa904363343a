#include "src/places/wrap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace mulbul::detail {
namespace {

/// Whether it can be in longitudes. Metres given by mistake must not land on the map by chance.
bool is_in_range(const Ring& ring, double period) {
  return !ring.empty() && std::abs(ring[0].x) <= 1.05 * period;
}

Ring shifted(Ring ring, double by) {
  for (Point& point : ring) point.x += by;
  return ring;
}

/// Whether the edge that ends at `end` jumps over the seam.
bool jumps(const Ring& ring, std::size_t end, bool is_closed, double period) {
  const auto turns = [&](std::size_t i) { return std::abs(ring[i].x - ring[i - 1].x) / period; };
  constexpr double kSame = 1e-9;
  if (std::abs(turns(end) - 1) > kSame) return turns(end) > 0.75 && turns(end) < 1;
  // From 180 to -180 is a side of a box round the earth, unless a path goes on from it.
  const auto goes_on = [&](std::size_t i) { return turns(i) > kSame && turns(i) < 0.25; };
  const std::size_t last = ring.size() - 1;
  return (end > 1 ? goes_on(end - 1) : is_closed && goes_on(last)) ||
         (end < last ? goes_on(end + 1) : is_closed && goes_on(1));
}

/// Returns how far its end has moved.
double unwrap_edges(Ring& ring, bool is_closed, double period) {
  const Ring given = ring;
  double shift = 0;
  for (std::size_t i = 1; i < given.size(); ++i) {
    if (jumps(given, i, is_closed, period))
      shift += std::copysign(period, given[i - 1].x - given[i].x);
    ring[i].x += shift;
  }
  return shift;
}

void unwrap_outline(Ring& ring, double period, double pole) {
  const Point first = ring.front();
  if (ring.back().x != first.x || ring.back().y != first.y) ring.push_back(first);
  const bool goes_round = std::abs(unwrap_edges(ring, true, period)) > period / 2;
  const Bounds box = bounds_of(ring);
  if (goes_round) {
    const double y = box.middle().y > 0 ? std::max(pole, box.most.y) : std::min(-pole, box.least.y);
    ring.insert(ring.end(), {{ring.back().x, y}, {first.x, y}, first});
  } else if (box.most.x - box.least.x > period) {  // its copies would overlap, and cancel
    ring = clipped(std::move(ring), {box.least, {box.least.x + period, box.most.y}}, true);
  }
}

/// With no finite vertex it is nowhere, but with only some there is no telling what it covers.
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

}  // namespace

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
  constexpr double kFar = 1e11;  // past all the earth in any unit, and a metre keeps five digits
  check_vertices(shape);
  const auto [least, most] = extent_of(frame);
  Shape near = shape;
  clip(near, {{least.x - kFar, least.y - kFar}, {most.x + kFar, most.y + kFar}});
  if (!near.rings.empty()) shape = std::move(near);
}

void unwrap(Shape& shape, double period, double pole) {
  for (Ring& ring : shape.rings) {
    if (period == 0 || !is_in_range(ring, period)) continue;
    if (shape.kind == Shape::Kind::line) unwrap_edges(ring, false, period);
    if (shape.kind == Shape::Kind::area) unwrap_outline(ring, period, pole);
  }
}

void repeat_over(Shape& shape, const Bounds& box, double period) {
  if (period == 0) return;
  const double centre = box.middle().x;
  std::vector<Ring> copies;
  for (Ring& ring : shape.rings) {
    const std::size_t before = copies.size();
    if (!is_in_range(ring, period)) {
      copies.push_back(std::move(ring));
    } else if (shape.kind == Shape::Kind::point) {
      for (Point& point : ring) {
        if (point.x < box.least.x || point.x > box.most.x)
          point.x = nearest_turn(point.x, centre, period);
      }
      copies.push_back(std::move(ring));
    } else {
      const Bounds own = bounds_of(ring);
      const double nearest = period * std::round((centre - own.middle().x) / period);
      // A copy that only touches a whole-earth map must not take its far column by a rounding.
      const double slack = 1e-12 * period;
      for (const double shift : {nearest, nearest - period, nearest + period}) {
        if (own.least.x + shift < box.most.x - slack && own.most.x + shift > box.least.x + slack)
          copies.push_back(shifted(ring, shift));
      }
      if (copies.size() == before) {
        const double middle = own.middle().x;
        copies.push_back(shifted(std::move(ring), nearest_turn(middle, centre, period) - middle));
      }
    }
  }
  shape.rings = std::move(copies);
}

void wrap(Shape& shape, const Frame& frame) {
  if (frame.period == 0 || !frame.transform) return;
  const Bounds extent = extent_of(frame);
  unwrap(shape, frame.period, std::max(extent.most.y, -extent.least.y));
  repeat_over(shape, extent, frame.period);
}

void gather(std::span<Geometry> geometries, double period) {
  if (period == 0) return;
  struct Span {
    double west, east, shift;  // once moved to start on the turn from 0
    Ring* ring;
  };
  std::vector<Span> spans;
  Bounds all;
  for (Geometry& geometry : geometries) {
    for (Shape& shape : geometry) {
      unwrap(shape, period, period / 4);
      all.add(shape);
      for (Ring& ring : shape.rings) {
        if (!is_in_range(ring, period)) continue;
        const Bounds box = bounds_of(ring);
        const double shift = -period * std::floor(box.least.x / period);
        spans.push_back({box.least.x + shift, box.most.x + shift, shift, &ring});
      }
    }
  }
  if (spans.empty() || all.most.x - all.least.x <= period / 2) return;
  // They start east of the widest gap between them.
  std::ranges::sort(spans, {}, &Span::west);
  double reached = std::ranges::max(spans, {}, &Span::east).east - period;
  double widest = 0;
  double start = 0;
  for (const Span& span : spans) {
    if (span.west - reached > widest) {
      widest = span.west - reached;
      start = span.west;
    }
    reached = std::max(reached, span.east);
  }
  if (widest == 0) return;
  const double middle = start + (period - widest) / 2;
  const double back = period * std::round(middle / period - 0.25);  // to between -90° and 270°
  for (const Span& span : spans) {
    const double shift = span.shift + (span.west < start ? period : 0) - back;
    *span.ring = shifted(std::move(*span.ring), shift);
  }
}

}  // namespace mulbul::detail
