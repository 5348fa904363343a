#pragma once

#include "mulbul/race.hpp"
#include "src/grid/directions.hpp"

namespace mulbul::draw {

/// The step that the person takes, or tries to take, from `race.route[second]`. It is no step at
/// all if they are walled in.
inline detail::Direction heading(const Race& race, std::size_t second) {
  const Cell here = race.route[second];
  const bool is_last = second + 1 == race.route.size();
  if (is_last && race.seconds) {
    if (here.row == 0) return {-1, 0};
    if (here.row + 1 == race.arrival.rows()) return {1, 0};
    return {0, here.column == 0 ? -1 : 1};
  }
  const Cell next = is_last ? race.cut_off.value_or(here) : race.route[second + 1];
  return {static_cast<int>(next.row - here.row), static_cast<int>(next.column - here.column)};
}

}  // namespace mulbul::draw
