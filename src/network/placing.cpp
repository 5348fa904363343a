#include "src/network/placing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/places/describe.hpp"
#include "src/places/wrap.hpp"

namespace mulbul {

MapPlace map_place_at(Point point, std::string name) {
  return {{{Shape::Kind::point, {{point}}}}, std::move(name)};
}

namespace detail {
namespace {

using Kind = Finding::Kind;

/// The metres that stay open at each end of a line, and that close on each side of a point.
constexpr double kSpared = 0.1;

/// It is on a line, and inside an area.
Point middle_of(const Shape& shape) {
  const Ring& first = shape.rings[0];
  if (shape.kind != Shape::Kind::area)
    return box_of(first[(first.size() - 1) / 2], first[first.size() / 2]).middle();
  Point middle = bounds_of(first).middle();
  std::vector<double> sides;
  for (const Ring& ring : shape.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Point from = ring[i];
      const Point to = ring[(i + 1) % ring.size()];
      if ((from.y > middle.y) != (to.y > middle.y))
        sides.push_back(std::lerp(from.x, to.x, (middle.y - from.y) / (to.y - from.y)));
    }
  }
  std::ranges::sort(sides);
  if ((std::ranges::lower_bound(sides, middle.x) - sides.begin()) % 2 == 1) return middle;
  double widest = 0;
  for (std::size_t i = 1; i < sides.size(); i += 2) {
    if (sides[i] - sides[i - 1] <= widest) continue;
    widest = sides[i] - sides[i - 1];
    middle.x = (sides[i - 1] + sides[i]) / 2;
  }
  return middle;
}

}  // namespace

std::string describe(const MapPlaces& places, std::size_t index, std::string_view input) {
  const std::string& where = places[index].where;
  return where.empty() ? fmt::format("{} {}", input, label_of(places, index)) : where;
}

std::string label_of(const MapPlaces& places, std::size_t index) {
  return places[index].name.empty() ? std::to_string(index + 1) : places[index].name;
}

Geometry shapes_on(const Frame& frame, const MapPlace& place) {
  Geometry shapes = place.geometry;
  for (Shape& shape : shapes) {
    rein_in(shape, frame);
    std::erase_if(shape.rings, [](const Ring& ring) {
      return ring.empty() || !std::ranges::all_of(ring, is_finite);
    });
    wrap(shape, frame);
  }
  std::erase_if(shapes, [](const Shape& shape) { return shape.rings.empty(); });
  return shapes;
}

std::optional<Nearby> Placer::nearest(Point point, double reach, Role role) const {
  constexpr double kOnRoad = 5;
  const auto has_frontage = [&](Spot spot) {
    return role == Role::closure || network_.roads[lines[spot.line].road].has_frontage;
  };
  // Under an overpass, one is on the road below.
  const auto rank = [&](Nearby near) {
    return std::tuple(near.metres + (has_frontage(near.spot) ? 0 : kTouching), near.spot);
  };
  std::optional<Nearby> best;
  double limit = reach + kTouching;
  network_.index.for_each_near(point, limit, [&](Nearby near) {
    if (near.metres > kOnRoad && !has_frontage(near.spot)) return;
    if (!best || rank(near) < rank(*best)) best = near;
    limit = std::min(limit, best->metres + kTouching);
  });
  return best;
}

Index Placer::walk(Point point, Nearby road, Role role) {
  const Index on_road = cuts.add(road.spot);
  if (road.metres < kTouching) return on_road;
  // It goes one way, and so is no short cut for others.
  const Index line = lines.add(std::array{point, lines.point_at(road.spot)},
                               {.forward = role == Role::person, .backward = role != Role::person});
  cuts.add({line, lines.length(line)}, on_road);
  return cuts.add(Spot{line, 0});
}

void Placer::for_each_part(const MapPlaces& places, std::string_view input, Role role,
                           const std::function<bool(std::size_t, const Shape*, double)>& place) {
  const double snap = network_.options.snap;
  Finding far = about(Kind::far_from_roads, input, {}, snap);
  Finding nowhere = about(Kind::no_geometry, input, {});
  SourceCheck sources;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Geometry parts = shapes_on(lines.frame(), places[i]);
    const double heads = role == Role::person ? places[i].heads : 0;
    if (parts.empty()) {
      place(i, nullptr, 1);
      nowhere.places.push_back(describe(places, i, input));
      nowhere.heads += heads;
      continue;
    }
    const std::vector<double> shares = parts.size() > 1 ? shares_of(parts) : std::vector{1.0};
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (place(i, &parts[part], shares[part])) {
        sources.use(places[i].source);
        continue;
      }
      far.places.push_back(describe(places, i, input) +
                           (parts.size() > 1 ? fmt::format(", part {}", part + 1) : ""));
      far.heads += heads * shares[part];
      const std::optional<Nearby> road = nearest(middle_of(parts[part]), INFINITY, role);
      far.needed = std::max(far.needed, road ? road->metres : INFINITY);
      sources.leave_out(places[i].source, [&] {
        return about(Kind::no_road_near, input, {far.places.back()}, snap);
      });
    }
  }
  sources.finish();
  for (Finding* const finding : {&far, &nowhere}) {
    if (input == "people" || input == "exits")
      unplaced.insert(unplaced.end(), finding->places.begin(), finding->places.end());
    add_counted(findings_, std::move(*finding));
  }
}

std::optional<std::pair<Point, Nearby>> Placer::nearest_on(const Shape& shape, Role role) const {
  constexpr double kSpacing = 5;
  constexpr double kMostSteps = 2000;  // along one edge
  std::optional<std::pair<Point, Nearby>> best;
  for (const Ring& ring : shape.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Point from = ring[std::max<std::size_t>(i, 1) - 1];
      const Point scale = lines.scale_at(from);
      const double metres =
          std::hypot(scale.x * (ring[i].x - from.x), scale.y * (ring[i].y - from.y));
      const int steps = 1 + static_cast<int>(std::min(metres / kSpacing, kMostSteps));
      for (int step = 1; step <= steps; ++step) {
        const double share = static_cast<double>(step) / steps;
        const Point point{std::lerp(from.x, ring[i].x, share), std::lerp(from.y, ring[i].y, share)};
        const auto road = nearest(point, best ? best->second.metres : network_.options.snap, role);
        if (road && (!best || road->metres < best->second.metres)) best = {point, *road};
      }
    }
  }
  return best;
}

std::vector<Footing> Placer::place_exits(const MapPlaces& places, std::string_view input) {
  std::vector<Footing> footings(places.size());
  for_each_part(places, input, Role::exit, [&](std::size_t i, const Shape* part, double) {
    if (part == nullptr) return false;
    Footing& footing = footings[i];
    std::vector<Stretch> under = network_.index.under(*part);
    std::erase_if(under, [&](Stretch stretch) {
      const Road& road = network_.roads[lines[stretch.line].road];
      return part->kind == Shape::Kind::area && road.level != 0 && !road.has_frontage;
    });
    const auto beside = under.empty() ? nearest_on(*part, Role::exit) : std::nullopt;
    if (under.empty() && !beside) return false;
    if (footing.empty()) footing.point = middle_of(*part);
    if (beside) footing.cuts.push_back(walk(beside->first, beside->second, Role::exit));
    for (const Stretch stretch : under) {
      cuts.add(stretch);
      footing.stretches.push_back(stretch);
    }
    return true;
  });
  return footings;
}

std::vector<Stretch> Placer::cut_at(Point point, Nearby road) const {
  std::vector<Stretch> stretches;
  const auto add = [&](Spot spot) {
    stretches.push_back({spot.line, std::max(spot.along - kSpared, 0.0),
                         std::min(spot.along + kSpared, lines.length(spot.line))});
  };
  // At a junction, all that are as near, and all that end so near that they are joined there.
  network_.index.for_each_near(point, road.metres + kTouching,
                               [&](Nearby near) { add(near.spot); });
  network_.index.for_each_near(lines.point_at(road.spot), network_.options.join, [&](Nearby near) {
    const auto [line, along] = near.spot;
    if (line != road.spot.line && (along == 0 || along == lines.length(line))) add(near.spot);
  });
  return stretches;
}

std::vector<Footing> Placer::place_closures(const MapPlaces& places, std::string_view input) {
  std::vector<Footing> footings(places.size());
  if (places.empty()) return footings;
  Index roads = 0;
  while (roads < lines.size() && lines[roads].road != kNone) ++roads;
  const LineIndex gaps_and_walks(lines, roads);
  std::vector<std::string> idle;
  for_each_part(places, input, Role::closure, [&](std::size_t i, const Shape* part, double) {
    if (part == nullptr) return false;
    std::vector<Stretch> under = network_.index.under(*part, kSpared);
    std::ranges::copy(gaps_and_walks.under(*part, kSpared), std::back_inserter(under));
    const Point middle = middle_of(*part);
    const std::optional<Nearby> road = nearest(middle, network_.options.snap, Role::closure);
    if (under.empty() && !road) return false;
    if (road && part->kind == Shape::Kind::point) under = cut_at(middle, *road);
    if (under.empty()) idle.push_back(describe(places, i, input));
    if (footings[i].empty()) footings[i].point = middle;
    for (const Stretch stretch : under) {
      cuts.add(stretch);
      footings[i].stretches.push_back(stretch);
    }
    return true;
  });
  add_if_any(findings_, Kind::no_effect, input, std::move(idle));
  return footings;
}

void Placer::scatter_over(std::span<const Stretch> stretches, std::size_t row, double heads,
                          Muster& muster) {
  std::vector<double> ends;
  ends.reserve(stretches.size());
  double metres = 0;
  for (const Stretch stretch : stretches) ends.push_back(metres += stretch.to - stretch.from);
  muster.scatter(row, heads, [&](std::size_t i, std::size_t count) {
    const double at = (static_cast<double>(i) + 0.5) / static_cast<double>(count) * metres;
    const auto end = std::ranges::lower_bound(ends, at);
    const Stretch stretch = stretches[static_cast<std::size_t>(end - ends.begin())];
    return Start{cuts.add(Spot{stretch.line, std::max(stretch.from, stretch.to - (*end - at))}), 0};
  });
}

void Placer::place_people(const MapPlaces& people, bool scatter, Muster& muster) {
  Finding in_middle = about(scatter ? Kind::not_scattered : Kind::middle_of_area, "people", {});
  for_each_part(
      people, "people", Role::person, [&](std::size_t row, const Shape* part, double share) {
        const double heads = people[row].heads * share;
        if (part != nullptr && scatter) {
          std::vector<Stretch> under = network_.index.under(*part);
          std::erase_if(under, [&](Stretch stretch) {
            return !network_.roads[lines[stretch.line].road].has_frontage;
          });
          if (!under.empty()) {
            scatter_over(under, row, heads, muster);
            return true;
          }
        }
        const Point middle = part != nullptr ? middle_of(*part) : Point{};
        const std::optional<Nearby> road =
            part != nullptr ? nearest(middle, network_.options.snap, Role::person) : std::nullopt;
        muster.add(row, heads,
                   road ? Start{walk(middle, *road, Role::person),
                                road->metres < kTouching ? 0 : road->metres}
                        : Start{});
        if (road && part->kind != Shape::Kind::point) {
          in_middle.places.push_back(describe(people, row, "people"));
          in_middle.heads += heads;
        }
        return road.has_value();
      });
  add_counted(findings_, std::move(in_middle));
}

}  // namespace detail
}  // namespace mulbul
