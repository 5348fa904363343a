#include "io/draw/water_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/text/quantity.hpp"

namespace mulbul::draw {
namespace {

constexpr std::array kBlues{Colour{168, 216, 240}, Colour{74, 160, 218}, Colour{24, 96, 176},
                            Colour{10, 40, 110}};
constexpr std::array kRelief{Colour{84, 78, 72}, Colour{176, 170, 158}, Colour{250, 247, 238}};

constexpr Colour kBuilding{150, 62, 44};

struct Gradient {
  double east, north;
};

Gradient gradient_at(const MapShape& shape, const Field& height, Cell cell) {
  const double here = height(cell);
  const auto at = [&](std::size_t row, std::size_t column) {
    const double there = row < shape.rows && column < shape.columns ? height({row, column}) : here;
    return std::isnan(there) ? here : there;
  };
  const double up = (at(cell.row - 1, cell.column) - at(cell.row + 1, cell.column)) /
                    (2 * shape.sizes.height(cell.row));
  return {(at(cell.row, cell.column + 1) - at(cell.row, cell.column - 1)) /
              (2 * shape.sizes.width(cell.row)),
          shape.south_up ? -up : up};
}

/// Stretches heights so that a plain shows its shape as clearly as a mountain.
double exaggeration(const MapShape& shape, const Field& height) {
  constexpr std::size_t kSamples = 64;
  constexpr double kTypicalSlope = 0.3;
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < kSamples * kSamples; ++i) {
    const Gradient slope = gradient_at(
        shape, height,
        {i / kSamples * shape.rows / kSamples, i % kSamples * shape.columns / kSamples});
    if (!std::isfinite(slope.east + slope.north)) continue;
    sum += std::hypot(slope.east, slope.north);
    ++count;
  }
  return sum > 0 ? kTypicalSlope * count / sum : 1;
}

}  // namespace

MapPicture draw_water(const MapShape& shape, const Field& height, const Field& depth,
                      double deepest, const BitGrid* buildings) {
  const double stretch = exaggeration(shape, height);
  MapPicture picture(shape);
  picture.paint([&](Cell cell) {
    if (std::isnan(height(cell))) return kPaper;
    if (buildings != nullptr && (*buildings)[cell]) return kBuilding;
    const Gradient slope = gradient_at(shape, height, cell);
    const double east = stretch * slope.east;
    const double north = stretch * slope.north;
    const double light =
        (0.5 * east - 0.5 * north + 0.7) / std::sqrt(1 + east * east + north * north);
    const Colour ground = along(kRelief, light);
    const double water = depth(cell);
    return water > 0 ? mix(ground, along(kBlues, water / deepest), 0.88) : ground;
  });
  picture.key_ramp("water depth", kBlues, "0", text::readable(deepest) + " m");
  if (buildings != nullptr) picture.key({"building", kBuilding});
  return picture;
}

}  // namespace mulbul::draw
