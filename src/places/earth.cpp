#include "mulbul/earth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mulbul {
namespace {

using Kind = Finding::Kind;
using Vector = std::array<double, 3>;

/// From the earth's centre, in metres. Distances there know no seam and no pole.
Vector in_space(Point degrees, Ellipsoid ellipsoid) {
  const double longitude = degrees.x * std::numbers::pi / 180;
  const double latitude = degrees.y * std::numbers::pi / 180;
  const double e2 = ellipsoid.flattening * (2 - ellipsoid.flattening);
  const double sine = std::sin(latitude);
  const double normal = ellipsoid.semi_major / std::sqrt(1 - e2 * sine * sine);
  const double from_axis = normal * std::cos(latitude);
  return {from_axis * std::cos(longitude), from_axis * std::sin(longitude),
          normal * (1 - e2) * sine};
}

/// The least and the most metres of ground in a nominal one: the axes of Tissot's indicatrix.
std::array<double, 2> scales_at(Point on_map, const Crs& crs) {
  constexpr double kStep = 10;  // metres
  const Vector here = in_space(crs.to_degrees(on_map), crs.ellipsoid);
  const auto towards = [&](double x, double y) {
    const double step = kStep / crs.metres;
    Vector way =
        in_space(crs.to_degrees({on_map.x + x * step, on_map.y + y * step}), crs.ellipsoid);
    for (std::size_t i = 0; i < way.size(); ++i) way.at(i) = (way.at(i) - here.at(i)) / kStep;
    return way;
  };
  const auto dot = [](const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const Vector east = towards(1, 0);
  const Vector north = towards(0, 1);
  const double mean = (dot(east, east) + dot(north, north)) / 2;
  const double spread = std::hypot(dot(east, east) - mean, dot(east, north));
  return {std::sqrt(mean - spread), std::sqrt(mean + spread)};
}

/// The scale that is farthest from 1. Points that are not on Earth do not count.
double worst_scale(const Frame& frame, const Crs& crs) {
  constexpr int kSteps = 16;
  double worst = 1;
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      const Point at = frame.to_map({static_cast<double>(frame.columns) * column / kSteps,
                                     static_cast<double>(frame.rows) * row / kSteps});
      for (const double scale : scales_at(at, crs)) {
        if (std::isfinite(scale) && std::abs(scale - 1) > std::abs(worst - 1)) worst = scale;
      }
    }
  }
  return worst;
}

Spacing by_parallels(const Frame& frame, const Crs& crs, std::string_view input) {
  const std::array<double, 6>& t = *frame.transform;
  if (t[2] != 0 || t[4] != 0) throw Refusal({Kind::rows_off_parallels, std::string(input)});
  Spacing spacing{.width = t[1] * (360 / frame.period), .ellipsoid = crs.ellipsoid};
  std::vector<double>& edges = spacing.parallels;
  const double middle = static_cast<double>(frame.columns) / 2;
  for (std::size_t row = 0; row <= frame.rows; ++row)
    edges.push_back(crs.to_degrees(frame.to_map({middle, static_cast<double>(row)})).y);
  // A global grid may centre its first row on the pole.
  const double reach = 90 + std::abs(edges.at(1) - edges[0]) * 0.51;
  if (!(std::abs(edges.front()) <= reach && std::abs(edges.back()) <= reach))
    throw Refusal({Kind::not_on_earth, std::string(input), 1, {frame.describe_extent()}});
  return spacing;
}

}  // namespace

double period_of(const Conversion& from_degrees) {
  // Wherever the seam lies, meridians a third of a turn apart are then evenly spaced.
  const double south = from_degrees({0, 10}).y;
  const double north = from_degrees({0, 50}).y;
  const double slack = 1e-9 * std::abs(north - south);
  const auto same = [&](double one, double other) { return std::abs(one - other) < slack; };
  std::array<double, 3> meridians{-120, 0, 120};
  for (double& x : meridians) {
    const Point low = from_degrees({x, 10});
    const Point high = from_degrees({x, 50});
    if (!same(low.x, high.x) || !same(low.y, south) || !same(high.y, north)) return 0;
    x = low.x;
  }
  std::ranges::sort(meridians);
  const auto [west, middle, east] = meridians;
  return same(middle - west, east - middle) ? 1.5 * (east - west) : 0;
}

CellSizes Spacing::sizes() const {
  return parallels.empty() ? CellSizes(width, height)
                           : CellSizes::between_parallels(parallels, width, ellipsoid);
}

Spacing spacing_of(const Frame& frame, const Crs& crs, std::string_view input) {
  if (!frame.transform) return {};
  const std::array<double, 6>& t = *frame.transform;
  const double width = std::hypot(t[1], t[4]);
  const double height = std::hypot(t[2], t[5]);
  if (std::abs(t[1] * t[2] + t[4] * t[5]) > 1e-6 * width * height)
    throw Refusal({Kind::sheared, std::string(input)});
  if (frame.period > 0 && crs.to_degrees) return by_parallels(frame, crs, input);
  return {width * crs.metres, height * crs.metres};
}

Point Compass::toward(double degrees) const {
  // By quarter turns first, so that a map which is turned by one gives the same answer, turned.
  int quarters = 0;
  const double angle = std::remquo(degrees, 90, &quarters) * std::numbers::pi / 180;
  Point way{std::sin(angle), std::cos(angle)};
  for (int i = 0; i < (quarters & 3); ++i) way = {way.y, -way.x};
  return {way.x * right.x + way.y * right.y, way.x * down.x + way.y * down.y};
}

double Compass::bearing_of(Point way) const {
  const double degrees =
      std::atan2(way.x * right.x + way.y * down.x, way.x * right.y + way.y * down.y) * 180 /
      std::numbers::pi;
  return degrees < 0 ? degrees + 360 : degrees + 0.0;
}

Compass compass_of(const Frame& frame, const Crs& crs) {
  if (!frame.transform) return {};
  const std::array<double, 6>& t = *frame.transform;
  const auto unit = [](double x, double y) {
    return Point{x / std::hypot(x, y), y / std::hypot(x, y)};
  };
  Compass compass{unit(t[1], t[4]), unit(t[2], t[5])};
  if (frame.period > 0 || !crs.to_degrees) return compass;
  const Point middle =
      frame.to_map({static_cast<double>(frame.columns) / 2, static_cast<double>(frame.rows) / 2});
  const double here = crs.to_degrees(middle).x;
  const auto eastward = [&](double x, double y) {
    return std::remainder(
        crs.to_degrees({middle.x + x / crs.metres, middle.y + y / crs.metres}).x - here, 360);
  };
  // The meridian is the way in which the longitude does not change.
  const double turn = std::atan2(-eastward(0, 1), eastward(1, 0)) * 180 / std::numbers::pi;
  compass.true_north = std::isfinite(turn) ? turn : 0;
  return compass;
}

bool looks_like_degrees(const Frame& frame) {
  if (!frame.transform) return false;
  const std::array<double, 6>& t = *frame.transform;
  return std::hypot(t[1], t[4]) < 0.01 && std::abs(t[0]) <= 360 && std::abs(t[3]) <= 90;
}

Findings check_frame(const Frame& frame, const Crs& crs) {
  if (!frame.transform) return {};
  if (frame.period > 0) {
    const std::array<double, 6>& t = *frame.transform;
    // With half a cell to spare, since headers round their sizes.
    const double width = std::abs(t[1]) * (static_cast<double>(frame.columns) + 0.5) +
                         std::abs(t[2]) * (static_cast<double>(frame.rows) + 0.5);
    if (width < frame.period) return {};
    return {{.kind = Kind::edges_not_joined, .input = "map"}};
  }
  const double scale = crs.to_degrees ? worst_scale(frame, crs) : 1;
  if (std::abs(scale - 1) <= 0.01) return {};
  return {{.kind = Kind::distorted, .input = "map", .size = scale}};
}

}  // namespace mulbul
