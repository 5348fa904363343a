#pragma once

#include "mulbul/spread.hpp"
#include "tests/terrains.hpp"
#include "tests/twins/travel.hpp"

namespace mulbul::test {

/// A ground of every kind of setting, with the heights that it looks at. Its first cell is open.
struct RandomGround {
  RandomGround(Dice& dice, std::size_t rows, std::size_t columns)
      : heights(random_surface(dice, rows, columns)), ground(make(dice, rows, columns)) {
    ground.speed = dice.one_of({1.0, 1.22});
    ground.sizes = random_sizes(dice, rows);
    ground.neighbours = dice.one_of({Neighbours::four, Neighbours::eight, Neighbours::eight});
    ground.cut_corners = dice.chance(0.3);
    heights[dice.between<std::size_t>(0, heights.size() - 1)] = NAN;
    if (dice.chance(0.3)) ground.heights = heights;
  }

  Cell open_cell(Dice& dice) const {
    for (std::size_t index = dice.between<std::size_t>(0, heights.size() - 1);; --index) {
      if (ground.is_open(heights.view().cell_at(index))) return heights.view().cell_at(index);
    }
  }

  static Ground make(Dice& dice, std::size_t rows, std::size_t columns) {
    Grid<double> values = random_surface(dice, rows, columns);
    const bool uniform = dice.chance(0.3);
    const bool costs = dice.chance(0.3);
    for (double& value : values) {
      const double walkable = costs && value < 0.3 ? 0 : value + 0.2;
      value = value > 0.8 ? NAN : uniform ? 1 : walkable;
    }
    values[0] = 1;
    return costs ? Ground::of_costs(values.view()) : Ground::of_speeds(values.view());
  }

  Grid<double> heights;
  Ground ground;
};

/// The time at each cell of a route that starts at `time`. Fails the property if it has a gap.
inline std::vector<double> times_along(const Ground& ground, const std::vector<Cell>& cells,
                                       double time) {
  std::vector times{time};
  for (std::size_t i = 1; i < cells.size(); ++i) {
    RC_ASSERT(std::ranges::count(twin::neighbours_of(ground, cells[i - 1], ground.neighbours),
                                 cells[i]) == 1);
    times.push_back(times.back() + twin::step(ground, cells[i - 1], cells[i]));
  }
  return times;
}

}  // namespace mulbul::test
