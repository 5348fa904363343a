#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "io/draw/heading.hpp"
#include "io/draw/terminal.hpp"
#include "io/draw/tiles.hpp"

namespace mulbul::draw {
namespace {

constexpr Style kWallStyle{240, 238};
constexpr Style kFloorStyle{244, 255};
constexpr Style kFireStyle{231, 124};
constexpr Style kRouteStyle{231, 26};
constexpr Style kCutOffStyle{231, 16};
/// From the first to burn to the last. They differ in lightness, so hue is not needed.
constexpr std::array<std::uint8_t, 6> kHeat{202, 208, 214, 221, 222, 230};

std::string place(Cell cell) { return fmt::format("row {}, column {}", cell.row, cell.column); }

std::string arrow(detail::Direction step) {
  if (step.down != 0) return step.down < 0 ? "^" : "v";
  return step.right < 0 ? "<" : ">";
}

std::string verdict(const Race& race) {
  if (race.seconds) {
    return fmt::format("Out at second {}, by the exit at {}.\n", *race.seconds,
                       place(race.route.back()));
  }
  if (!race.cut_off) return "Walled in: there is no way to the edge, even with no fire.\n";
  return fmt::format(
      "Cut off at second {}, on the way to the nearest exit. No way is safe.\n"
      "The fire reaches {} at second {:.0f}.\n",
      race.route.size(), place(*race.cut_off), race.arrival[*race.cut_off]);
}

Window::Tiles tiles_of(const Plan& plan, const Race& race) {
  // The route may be far longer than a window, so it is indexed by cell.
  std::unordered_map<std::size_t, std::size_t> seconds;
  for (std::size_t second = 0; second < race.route.size(); ++second) {
    seconds[race.arrival.view().index_of(race.route[second])] = second;
  }
  double last = 0;
  for (const double arrival : race.arrival)
    last = std::max(last, std::isinf(arrival) ? 0 : arrival);

  return [&plan, &race, seconds = std::move(seconds), last](Cell cell) -> Tile {
    if (!plan.open[cell]) return {"", kWallStyle, '#'};
    if (cell == plan.person) return {"@", kRouteStyle};
    if (cell == race.cut_off) return {"X", kCutOffStyle};
    if (plan.burning[cell]) return {"*", kFireStyle};
    const auto step = seconds.find(race.arrival.view().index_of(cell));
    if (step != seconds.end()) return {arrow(heading(race, step->second)), kRouteStyle};
    const double arrival = race.arrival[cell];
    if (std::isinf(arrival)) return {".", kFloorStyle};
    const auto heat = static_cast<std::size_t>((arrival - 1) / last * kHeat.size());
    return {fmt::format("{:.0f}", arrival), {16, kHeat[heat]}};
  };
}

/// The middle of the box that holds the route.
Cell middle_of(const std::vector<Cell>& route) {
  const auto [top, bottom] = std::ranges::minmax(route, {}, &Cell::row);
  const auto [left, right] = std::ranges::minmax(route, {}, &Cell::column);
  return {(top.row + bottom.row + 1) / 2, (left.column + right.column + 1) / 2};
}

}  // namespace

std::string draw_fire(const Plan& plan, bool colour) { return draw_fire(plan, race(plan), colour); }

std::string draw_fire(const Plan& plan, const Race& race, bool colour) {
  const Window::Tiles tiles = tiles_of(plan, race);
  const auto around = [&](Cell centre) {
    return Window(plan.open.rows(), plan.open.columns(), centre, std::cref(tiles));
  };
  const Cell end = race.cut_off.value_or(race.route.back());
  const Window whole = around(middle_of(race.route));
  std::string text = verdict(race);
  if (whole.holds(end) &&
      std::ranges::all_of(race.route, [&](Cell cell) { return whole.holds(cell); })) {
    text += whole.print(end == plan.person ? "the start" : "the route", colour);
  } else {
    text += around(plan.person).print("the start", colour);
    text += around(end).print(race.cut_off ? "the cut-off" : "the exit", colour);
  }
  return text + fmt::format("@ start  > route  {}* fire  5 burns at second 5  . never burns\n",
                            race.cut_off ? "X cut off  " : "");
}

}  // namespace mulbul::draw
