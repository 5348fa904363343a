#include "src/places/wrap.hpp"

#include <algorithm>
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

}  // namespace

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
