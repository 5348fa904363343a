#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "mulbul/earth.hpp"
#include "src/places/wrap.hpp"

namespace mulbul {
namespace {

using detail::Bounds;
using detail::is_finite;
using detail::Ring;

/// A point in the shape's own CRS, and in the map's.
struct Vertex {
  Point own, there;
};

using Path = std::vector<Vertex>;

struct Traced {
  std::vector<Ring> rings;
  std::optional<double> seam;  ///< The x, in its own CRS, at which an area was torn.
};

double distance(Point from, Point to) { return std::hypot(to.x - from.x, to.y - from.y); }
Point halfway(Point from, Point to) { return {(from.x + to.x) / 2, (from.y + to.y) / 2}; }

/// Follows edges onto the map, halving each until its pieces are straight there.
class EdgeTracer {
 public:
  EdgeTracer(const Frame& map, const Conversion& to_map, double period)
      : map_(map), to_map_(to_map), period_(period) {}

  /// It is in pieces if the map's seam tears it or, with `has_gaps`, if some has no place there.
  [[nodiscard]] std::vector<Path> trace(const Ring& ring, bool has_gaps) const {
    std::vector<Path> pieces;
    if (ring.empty()) return pieces;
    Vertex last = vertex(ring[0], 0);
    double x = 0;  // the last that was finite
    const auto add = [&](Vertex next, bool is_apart) {
      last = next;
      if (!is_finite(next.there)) return;
      if (is_apart || pieces.empty()) pieces.emplace_back();
      pieces.back().push_back(next);
      x = next.there.x;
    };
    add(last, false);
    std::vector<std::pair<Vertex, int>> ahead;  // each with how often its edge has been halved
    for (std::size_t i = 1; i < ring.size(); ++i) {
      for (ahead.emplace_back(vertex(ring[i], x), 0); !ahead.empty();) {
        auto& [next, halvings] = ahead.back();
        next.there.x = detail::nearest_turn(next.there.x, x, map_.period);
        const Vertex middle = vertex(halfway(last.own, next.own), x);
        if (halvings < kMostHalvings && !is_straight(last, middle, next, halvings)) {
          const int more = ++halvings;
          ahead.emplace_back(middle, more);
          continue;
        }
        const bool is_torn = halvings == kMostHalvings && map_.period == 0 &&
                             distance(last.there, next.there) > kLeastTear;
        add(next, is_finite(last.there) ? is_torn : has_gaps);
        ahead.pop_back();
      }
    }
    return pieces;
  }

  /// The pieces of an area's outline are each closed straight along the seam that tore it.
  [[nodiscard]] Traced trace_shape(const Shape& shape) const {
    const bool is_area = shape.kind == Shape::Kind::area;
    Traced traced;
    for (Ring ring : shape.rings) {
      if (is_area && !ring.empty() && distance(ring.front(), ring.back()) > 0)
        ring.push_back(ring.front());
      std::vector<Path> pieces = trace(ring, !is_area);
      if (is_area && pieces.size() > 1) {
        traced.seam = pieces[0].back().own.x;
        pieces.back().insert(pieces.back().end(), pieces[0].begin(), pieces[0].end());
        pieces.erase(pieces.begin());
        for (Path& piece : pieces) piece.push_back(piece.front());
      }
      for (const Path& piece : pieces) {
        if (is_area && piece.size() < 4) continue;
        Ring& points = traced.rings.emplace_back(piece.size());
        std::ranges::transform(piece, points.begin(), &Vertex::there);
      }
    }
    return traced;
  }

 private:
  static constexpr int kMostHalvings = 36;
  /// In the map's unit. A smaller jump is from one shift of the datum to another, and is bridged.
  static constexpr double kLeastTear = 2000;

  [[nodiscard]] Vertex vertex(Point own, double near) const {
    const Point there = to_map_(own);
    return {own, {detail::nearest_turn(there.x, near, map_.period), there.y}};
  }

  [[nodiscard]] bool is_straight(Vertex from, Vertex middle, Vertex to, int halvings) const {
    // The middle alone would miss an S, or a visit to the map between points that have no place.
    const bool is_young = halvings < 4;
    if (period_ > 0 && is_young && std::abs(to.own.x - from.own.x) > period_ / 8) return false;
    const std::array points{map_.to_grid(from.there), map_.to_grid(middle.there),
                            map_.to_grid(to.there)};
    if (!std::ranges::all_of(points, is_finite))
      return !is_young && std::ranges::none_of(points, is_finite);
    if (is_young && distance(points[0], points[2]) > 16) return false;
    // Far from the map, a bend matters less.
    const Bounds box = detail::bounds_of(points);
    const double above = std::max(-box.most.y, box.least.y - static_cast<double>(map_.rows));
    const double beside = std::max(-box.most.x, box.least.x - static_cast<double>(map_.columns));
    const double away = map_.period > 0 ? 0 : std::max({0.0, above, beside});
    return distance(points[1], halfway(points[0], points[2])) <= 0.01 + away / 100;
  }

  const Frame& map_;
  const Conversion& to_map_;
  double period_;
};

void cut_down(Shape& shape, const Bounds& box, double period) {
  if (std::isfinite(box.most.x)) detail::repeat_over(shape, box, period);
  detail::clip(shape, box);
}

}  // namespace

Reprojection::Reprojection(Frame map, Conversion to_map, const Conversion& from_map, double period)
    : map_(std::move(map)), to_map_(std::move(to_map)), period_(period) {
  const Bounds box = detail::footprint(map_, from_map, period, 0.25);
  least_ = box.least;
  most_ = box.most;
}

Geometry Reprojection::operator()(Geometry geometry) const {
  for (Shape& shape : geometry) {
    if (to_map_) shape = convert(std::move(shape));
  }
  return geometry;
}

Shape Reprojection::convert(Shape shape) const {
  const auto convert_point = [&](Point point) {
    constexpr Point kFarAway{1e30, 1e30};
    point = to_map_(point);
    return is_finite(point) ? point : kFarAway;
  };
  if (shape.kind == Shape::Kind::point || shape.rings.empty() || shape.rings[0].empty()) {
    for (Ring& ring : shape.rings) std::ranges::transform(ring, ring.begin(), convert_point);
    return shape;
  }
  detail::check_vertices(shape);
  const Point first = shape.rings[0][0];
  detail::unwrap(shape, period_, period_ / 4);
  // The far side of the earth may have no place in the map's CRS, or lie all round the map.
  cut_down(shape, {least_, most_}, period_);

  const EdgeTracer tracer(map_, to_map_, period_);
  Traced traced = tracer.trace_shape(shape);
  if (traced.seam && period_ > 0) {  // which is then a meridian, and may be curved on the map
    const double half = period_ * (0.5 - 1e-8);
    const double middle = detail::nearest_turn(*traced.seam + period_ / 2, 0, period_);
    cut_down(shape, {{middle - half, -INFINITY}, {middle + half, INFINITY}}, period_);
    traced = tracer.trace_shape(shape);
  }
  Shape converted{shape.kind, std::move(traced.rings)};
  if (converted.rings.empty()) converted.rings = {{convert_point(first)}};  // for a snap to find
  return converted;
}

}  // namespace mulbul
