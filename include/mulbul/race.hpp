#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mulbul/fire.hpp"
#include "mulbul/grid.hpp"

namespace mulbul {

/// How the answer of `fire` comes about.
struct Race {
  /// The second at which the fire reaches each cell; infinite on walls and where it never does.
  Grid<double> arrival;
  /// The person's cell at second 0, 1 and so on. If they get out, it is a shortest safe route, and
  /// ends on the edge. If not, it is the way to the nearest exit for as long as that is safe, or
  /// just their start if walls leave no way.
  std::vector<Cell> route;
  /// The next cell on that way, which the fire reaches no later than the person.
  std::optional<Cell> cut_off;
  /// What `fire` returns: the route's size, or nothing.
  std::optional<std::int64_t> seconds;
};

/// Time is at worst n log n in the cells. Memory is 24 bytes a cell, and as much again for each
/// that burns at the start. Throws `InputError` as `fire` does.
[[nodiscard]] Race race(const Plan& plan);

}  // namespace mulbul
