#include "src/network/lines.hpp"

#include <algorithm>

#include "mulbul/error.hpp"

namespace mulbul::detail {
namespace {

Point minus(Point one, Point other) { return {one.x - other.x, one.y - other.y}; }
Point times(Point way, Point scale) { return {way.x * scale.x, way.y * scale.y}; }
double dot(Point one, Point other) { return one.x * other.x + one.y * other.y; }
double cross(Point one, Point other) { return one.x * other.y - one.y * other.x; }
Point between(Point from, Point to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

class Outline {
 public:
  explicit Outline(const Shape& area) {
    std::vector<Bounds> boxes;
    for (const std::vector<Point>& ring : area.rings) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        edges_.emplace_back(ring[i], ring[(i + 1) % ring.size()]);
        boxes.push_back(box_of(edges_.back().first, edges_.back().second));
      }
    }
    tree_ = BoxTree(boxes);
  }

  /// The shares of a segment at which it may go in or out, rising from 0 to 1.
  [[nodiscard]] std::vector<double> crossings(Point from, Point to) const {
    const Point way = minus(to, from);
    std::vector<double> shares{0, 1};
    tree_.for_each_in(box_of(from, to), [&](Index edge) {
      const auto [one, other] = edges_[edge];
      const double side = cross(way, minus(one, from));
      const double other_side = cross(way, minus(other, from));
      if (side * other_side > 0) return;
      const Point at = side == 0 ? one : between(one, other, side / (side - other_side));
      const double share = dot(minus(at, from), way) / dot(way, way);
      if (share > 0 && share < 1) shares.push_back(share);
    });
    std::ranges::sort(shares);
    return shares;
  }

  [[nodiscard]] bool holds(Point point) const {
    bool is_inside = false;
    bool is_on_edge = false;
    tree_.for_each_in({point, {INFINITY, point.y}}, [&](Index edge) {
      const auto [one, other] = edges_[edge];
      const double side = cross(minus(other, one), minus(point, one));
      is_on_edge = is_on_edge || (side == 0 && point.x >= std::min(one.x, other.x));
      if ((one.y > point.y) != (other.y > point.y) && (side > 0) == (other.y > one.y))
        is_inside = !is_inside;
    });
    return is_inside || is_on_edge;
  }

 private:
  std::vector<std::pair<Point, Point>> edges_;
  BoxTree tree_;
};

constexpr double kHalfWidth = 0.01;

/// A thin box round a segment, which leaves out so many metres at its start and at its end.
Shape band_along(Point from, Point to, Point scale, double head, double tail) {
  const Point way = times(minus(to, from), scale);
  const double length = std::hypot(way.x, way.y);
  if (length == 0) return {Shape::Kind::area, {}};
  const Point aside{-way.y / length * kHalfWidth / scale.x, way.x / length * kHalfWidth / scale.y};
  const Point first = between(from, to, std::min(head / length, 0.25));
  const Point last = between(from, to, 1 - std::min(tail / length, 0.25));
  const Point back = times(aside, {-1, -1});
  return {Shape::Kind::area,
          {{minus(first, aside), minus(last, aside), minus(last, back), minus(first, back)}}};
}

}  // namespace

Index Lines::add(std::span<const Point> points, Line line) {
  // Links, arcs and gates are numbered in 32 bits too.
  if (points_.size() + points.size() > kNone / 8)
    throw InputError("the roads have too many points");
  double along = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point before = points[std::max<std::size_t>(i, 1) - 1];
    const Point way = times(minus(points[i], before), scale_at(between(before, points[i], 0.5)));
    points_.push_back(points[i]);
    alongs_.push_back(along += std::hypot(way.x, way.y));
  }
  starts_.push_back(points_.size());
  lines_.push_back(line);
  return size() - 1;
}

Point Lines::scale_at(Point point) const {
  const std::array<double, 6>& t = frame_.transform.value();
  const std::size_t row = clamped((point.y - t[3]) / t[5], frame_.rows - 1);
  return {sizes_.width(row) / t[1], sizes_.height(row) / -t[5]};
}

Point Lines::point_at(Spot spot) const {
  const std::span<const double> along = alongs(spot.line);
  const std::span<const Point> line = points(spot.line);
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(along, spot.along) - along.begin());
  if (next == along.size()) return line.back();
  return between(line[next - 1], line[next],
                 (spot.along - along[next - 1]) / (along[next] - along[next - 1]));
}

void Lines::trace(Stretch stretch, const std::function<void(Point, double)>& visit) const {
  const std::span<const double> along = alongs(stretch.line);
  const auto [low, high] = std::minmax(stretch.from, stretch.to);
  const auto first = std::ranges::upper_bound(along, low) - along.begin();
  const auto end = std::ranges::lower_bound(along, high) - along.begin();
  for (auto i = first; i < end; ++i) {
    const auto at = static_cast<std::size_t>(stretch.from < stretch.to ? i : first + end - 1 - i);
    visit(points(stretch.line)[at], along[at]);
  }
  visit(point_at({stretch.line, stretch.to}), stretch.to);
}

LineIndex::LineIndex(const Lines& lines, Index first) : lines_(lines) {
  std::vector<Bounds> boxes;
  for (Index line = first; line < lines.size(); ++line) {
    const std::span<const Point> points = lines.points(line);
    for (Index i = 0; i + 1 < points.size(); ++i) {
      segments_.push_back({line, i});
      boxes.push_back(box_of(points[i], points[i + 1]));
    }
  }
  tree_ = BoxTree(boxes);
}

void LineIndex::for_each_near(Point point, const double& reach,
                              const std::function<void(Nearby)>& visit) const {
  const Point scale = lines_.scale_at(point);
  tree_.for_each_near(point, scale, reach, [&](Index segment) {
    const auto [line, first] = segments_[segment];
    const auto ends = lines_.points(line).subspan(first, 2);
    const auto alongs = lines_.alongs(line).subspan(first, 2);
    const Point way = times(minus(ends[1], ends[0]), scale);
    const Point off = times(minus(point, ends[0]), scale);
    const double share = std::clamp(dot(off, way) / dot(way, way), 0.0, 1.0);
    const double metres = std::hypot(off.x - share * way.x, off.y - share * way.y);
    if (!(metres <= reach)) return;
    double along = std::lerp(alongs[0], alongs[1], share);
    // A hair past a junction, one could not turn there from a one-way street.
    if (const double vertex = alongs[share < 0.5 ? 0 : 1]; std::abs(along - vertex) < kTouching)
      along = vertex;
    visit({{line, along}, metres});
  });
}

void LineIndex::add_inside(const Shape& area, std::vector<Stretch>& stretches) const {
  const Outline outline(area);
  Bounds box;
  box.add(area);
  tree_.for_each_in(box, [&](Index segment) {
    const auto [line, first] = segments_[segment];
    const auto ends = lines_.points(line).subspan(first, 2);
    const auto alongs = lines_.alongs(line).subspan(first, 2);
    const std::vector<double> shares = outline.crossings(ends[0], ends[1]);
    for (std::size_t i = 1; i < shares.size(); ++i) {
      const Stretch piece{line, std::lerp(alongs[0], alongs[1], shares[i - 1]),
                          std::lerp(alongs[0], alongs[1], shares[i])};
      if (piece.from < piece.to &&
          outline.holds(between(ends[0], ends[1], (shares[i - 1] + shares[i]) / 2)))
        stretches.push_back(piece);
    }
  });
}

std::vector<Stretch> LineIndex::under(const Shape& shape, double spare) const {
  std::vector<Stretch> pieces;
  if (shape.kind == Shape::Kind::area) add_inside(shape, pieces);
  for (const std::vector<Point>& line : shape.rings) {
    for (std::size_t i = 1; shape.kind == Shape::Kind::line && i < line.size(); ++i) {
      add_inside(
          band_along(line[i - 1], line[i], lines_.scale_at(line[i]), i == 1 ? spare : -kHalfWidth,
                     i + 1 == line.size() ? spare : -kHalfWidth),
          pieces);
    }
  }
  std::ranges::sort(pieces, {}, [](const Stretch& piece) { return Spot{piece.line, piece.from}; });
  std::vector<Stretch> stretches;
  for (const Stretch& piece : pieces) {
    if (stretches.empty() || stretches.back().line != piece.line ||
        stretches.back().to < piece.from)
      stretches.push_back(piece);
    stretches.back().to = std::max(stretches.back().to, piece.to);
  }
  return stretches;
}

}  // namespace mulbul::detail
