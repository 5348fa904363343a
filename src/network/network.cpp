#include "mulbul/network.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mulbul/site.hpp"
#include "mulbul/wording.hpp"
#include "src/network/gaps.hpp"
#include "src/places/wrap.hpp"
#include "src/travel/map_scale.hpp"

namespace mulbul {
namespace detail {
namespace {

bool is_positive(double number) { return number > 1e-50 && number < 1e50; }
bool is_same(Point one, Point other) { return one.x == other.x && one.y == other.y; }

void check(const NetworkOptions& options) {
  if (!is_positive(options.speed.value_or(1))) throw InputError("the speed must be above 0");
  if (!is_positive(options.width.value_or(1))) throw InputError("the width must be above 0");
  if (!is_positive(options.lane_flow)) throw InputError("a lane's flow must be above 0");
  if (!(options.per_car >= 1) || std::isinf(options.per_car))
    throw InputError("a car must hold 1 person or more");
  if (!(options.snap >= 0 && options.snap <= 1e5))
    throw InputError("the snap must be from 0 to 100 km");
  // Every end joins every line that is so near, so more would soon join all to all.
  if (!(options.join >= 0 && options.join <= 100))
    throw InputError("the gap that is joined must be from 0 to 100 m");
}

/// Leaves it only lines that have a length.
void tidy(Road& road, const NetworkOptions& options) {
  std::erase_if(road.geometry, [](const Shape& shape) { return shape.kind != Shape::Kind::line; });
  for (Shape& shape : road.geometry) {
    for (std::vector<Point>& line : shape.rings) {
      if (!std::ranges::all_of(line, [](Point at) { return std::hypot(at.x, at.y) < 1e15; }))
        throw InputError(fmt::format("{}: it has a point that is not on any map", road.name));
      line.erase(std::unique(line.begin(), line.end(), is_same), line.end());
    }
    std::erase_if(shape.rings, [](const std::vector<Point>& line) { return line.size() < 2; });
  }
  std::erase_if(road.geometry, [](const Shape& shape) { return shape.rings.empty(); });
  if (options.by == By::foot) road.speed = NAN;
  if (options.by == By::car && std::isnan(road.speed)) road.speed = options.speed.value_or(NAN);
  const auto is_bad = [](double number) { return !std::isnan(number) && !is_positive(number); };
  const auto is_lanes = [](double lanes) { return lanes == 0 || is_positive(lanes); };
  if (is_bad(road.speed) || is_bad(road.width) || !std::ranges::all_of(road.lanes, is_lanes)) {
    throw InputError(fmt::format(
        "{}: its speed and its width must be above 0, and its lanes 0 or more", road.name));
  }
}

Lines empty_lines(const Bounds& bounds, const NetworkOptions& options) {
  constexpr double kSide = 1200;
  const Point scale = map_scale(bounds.middle(), options.crs, options.period, options.measure);
  const Point size{(bounds.most.x - bounds.least.x) * scale.x,
                   (bounds.most.y - bounds.least.y) * scale.y};
  const double span = std::max(size.x, size.y);
  if (options.crs.empty() && span < 2 && std::abs(bounds.least.x) <= 360 &&
      std::abs(bounds.least.y) <= 90) {
    throw InputError(
        "the roads have no CRS, and would span under 2 m; if they are in degrees, assign a CRS");
  }
  const double margin = span / 50 + options.snap;
  const double cell = (span + 2 * margin) / kSide;
  const auto cells = [&](double metres) {
    return static_cast<std::size_t>(std::ceil((metres + 2 * margin) / cell));
  };
  Frame frame{cells(size.y),
              cells(size.x),
              {{bounds.least.x - margin / scale.x, cell / scale.x, 0,
                bounds.most.y + margin / scale.y, 0, -cell / scale.y}},
              options.crs,
              options.period};
  CellSizes sizes = options.measure ? options.measure(frame) : CellSizes(cell, cell);
  return {std::move(frame), std::move(sizes)};
}

/// Takes the roads' geometries.
Lines lines_of(std::vector<Road>& roads, const NetworkOptions& options) {
  check(options);
  std::vector<Geometry> geometries;
  geometries.reserve(roads.size());
  Finding no_speed{Finding::Kind::roads_without_speed, "roads"};
  for (Road& road : roads) {
    if (road.name.empty()) road.name = fmt::format("road {}", geometries.size() + 1);
    tidy(road, options);
    if (options.by == By::car && std::isnan(road.speed) && !road.geometry.empty())
      no_speed.places.push_back(road.name);
    geometries.push_back(std::exchange(road.geometry, {}));
  }
  if (!no_speed.places.empty()) throw Refusal(no_speed);
  gather(geometries, options.period);
  Bounds bounds;
  for (const Geometry& geometry : geometries) {
    for (const Shape& shape : geometry) bounds.add(shape);
  }
  if (std::isinf(bounds.least.x))
    throw InputError("a network needs lines, and the roads have none");

  Lines lines = empty_lines(bounds, options);
  for (Index number = 0; number < roads.size(); ++number) {
    const Road& road = roads[number];
    const Line line{number, road.speed, options.by == By::foot || road.lanes[0] > 0,
                    options.by == By::foot || road.lanes[1] > 0};
    for (const Shape& shape : std::exchange(geometries[number], {})) {
      for (const std::vector<Point>& points : shape.rings) lines.add(points, line);
    }
  }
  return lines;
}

}  // namespace

Junctions::Junctions(std::vector<Road> given, NetworkOptions how)
    : roads(std::move(given)),
      options(std::move(how)),
      lines(lines_of(roads, options)),
      index(lines) {
  options.measure = {};  // it may refer to the caller's locals
  std::vector<Vertex> vertices;
  for (Index line = 0; line < lines.size(); ++line) {
    const std::span<const Point> points = lines.points(line);
    for (std::size_t i = 0; i < points.size(); ++i)
      vertices.push_back(
          {points[i], {line, lines.alongs(line)[i]}, i == 0 || i + 1 == points.size()});
  }
  std::ranges::sort(vertices, {}, [](const Vertex& vertex) {
    return std::tuple(vertex.at.x, vertex.at.y, vertex.spot.line, vertex.spot.along);
  });
  std::vector<Gap> gaps;
  for (auto first = vertices.begin(); first != vertices.end();) {
    const auto is_apart = [&](const Vertex& other) { return !is_same(other.at, first->at); };
    const std::span<const Vertex> here(first, std::find_if(first, vertices.end(), is_apart));
    first += std::ssize(here);
    const bool has_end = std::ranges::any_of(here, &Vertex::is_end);
    if (here.size() == 1 && !has_end) continue;
    const Index cut = cuts.add(here[0].spot);
    for (const Vertex& other : here.subspan(1)) cuts.add(other.spot, cut);
    if (has_end) find_gaps(*this, here, cut, gaps);
  }
  close_gaps(std::move(gaps), *this);
}

double Junctions::walking_speed() const {
  return options.by == By::foot ? options.speed.value_or(kWalkingSpeed) : kWalkingSpeed;
}

}  // namespace detail

Network::Network(std::vector<Road> roads, NetworkOptions options)
    : junctions_(std::make_shared<const detail::Junctions>(std::move(roads), std::move(options))) {}

const std::vector<Road>& Network::roads() const { return junctions_->roads; }
const NetworkOptions& Network::options() const { return junctions_->options; }
const Frame& Network::frame() const { return junctions_->lines.frame(); }
const CellSizes& Network::sizes() const { return junctions_->lines.sizes(); }

double Network::length() const {
  const detail::Lines& lines = junctions_->lines;
  double metres = 0;
  for (detail::Index line = 0; line < lines.size() && lines[line].road != detail::kNone; ++line)
    metres += lines.length(line);
  return metres;
}

std::pair<double, double> Network::speeds() const {
  const detail::Lines& lines = junctions_->lines;
  std::pair<double, double> range{NAN, NAN};
  for (detail::Index line = 0; line < lines.size(); ++line) {
    const double speed = options().by == By::car ? lines[line].speed : junctions_->walking_speed();
    range = {std::fmin(range.first, speed), std::fmax(range.second, speed)};
  }
  return range;
}

}  // namespace mulbul
