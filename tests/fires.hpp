#pragma once

#include "mulbul/wildfire.hpp"
#include "tests/studies.hpp"

namespace mulbul::test {

inline constexpr Moisture kModerate{6, 7, 8, 60, 90};
inline constexpr Moisture kDry{3, 4, 5, 30, 60};
inline constexpr double kMph = 0.44704;

/// The same in every cell, on 30 m cells. A slope faces west, and so rises to the east.
struct EvenLand {
  float fuel = 102;
  float slope_percent = 0;
  float aspect = 270;
  std::array<float, 4> canopy{};  // cover, height, base and density
  double foliar = 100;
  CellSizes sizes{30, 30};
  Compass compass{};
  Places block{};

  [[nodiscard]] Landscape of(std::size_t rows, std::size_t columns) const {
    std::vector<Grid<float>> grids;
    for (const float value :
         {fuel, slope_percent, aspect, canopy[0], canopy[1], canopy[2], canopy[3]})
      grids.emplace_back(rows, columns, value);
    return Landscape({grids[0],
                      {},
                      block,
                      {},
                      grids[1],
                      true,
                      grids[2],
                      grids[3],
                      grids[4],
                      grids[5],
                      grids[6],
                      foliar,
                      sizes,
                      compass});
  }
};

inline WildfireOptions in_flames(double mph, double from, Moisture moisture = kModerate) {
  return {.wind = mph * kMph,
          .wind_from = from,
          .wind_height = WindHeight::midflame,
          .wind_limit = false,
          .moisture = {{0, moisture}}};
}

}  // namespace mulbul::test
