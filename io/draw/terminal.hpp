// The puzzles, drawn for a terminal. A drawing is whole lines of ASCII, at most 80 wide. Colour
// adds escape codes and changes no character. What does not fit is cropped, and a line says so.
// Rows and columns count from 0.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "mulbul/fire.hpp"
#include "mulbul/grid.hpp"
#include "mulbul/race.hpp"

namespace mulbul::draw {

/// The fire's arrival times and the person's route, or where and when they are cut off.
std::string draw_fire(const Plan& plan, bool colour);
/// The same, for a caller who already has `race(plan)`.
std::string draw_fire(const Plan& plan, const Race& race, bool colour);

/// The columns and their water, from the side. The total must fit, as for `rain`.
std::string draw_rain(std::span<const std::int64_t> heights, bool colour);
/// A terrain's water, from above. It has at least one cell.
std::string draw_depths(GridView<const std::uint64_t> depths, bool colour);

}  // namespace mulbul::draw
