#include "src/evacuation/hazard.hpp"

#include <algorithm>
#include <cmath>

#include "mulbul/evacuation.hpp"
#include "src/places/describe.hpp"
#include "src/travel/sources.hpp"
#include "src/travel/walker.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

/// What slows a walker does not slow the fire, so it has a ground of its own with the same walls.
Ground fuel_of(const Ground& ground, double speed, const Execution& execution) {
  Grid<float> speeds(ground.rows(), ground.columns());
  std::ranges::transform(ground.pace(), speeds.begin(),
                         [](double pace) { return std::isfinite(pace) ? 1.0F : 0.0F; });
  Ground fuel = Ground::of_speeds(speeds.view(), execution);
  fuel.speed = speed;
  fuel.sizes = ground.sizes;
  fuel.neighbours = ground.neighbours;
  fuel.cut_corners = ground.cut_corners;
  return fuel;
}

}  // namespace

Grid<double> arrival_over(const Places& areas, std::size_t rows, std::size_t columns) {
  detail::check_fit(areas, rows, columns);
  Grid<double> arrival(rows, columns, detail::kNever);
  for (const Place& area : areas) {
    if (!(area.start >= 0))
      throw InputError(detail::describe(area, "hazard") + ": its arrival must be 0 or more");
    area.for_each_cell([&](Cell cell) { arrival[cell] = std::min(arrival[cell], area.start); });
  }
  return arrival;
}

void detail::check_arrivals(GridView<const double> hazard, const Window& window,
                            Findings& findings) {
  std::size_t early = 0;
  for (std::size_t row = window.first.row; row < window.first.row + window.rows; ++row) {
    const auto times = hazard.row(row).subspan(window.first.column, window.columns);
    const std::size_t before = early;
    for (const double time : times) early += time <= 0 ? 1 : 0;
    if (early == before) continue;
    const auto negative = std::ranges::find_if(times, [](double time) { return time < 0; });
    if (negative == times.end()) continue;
    const Cell cell{row, window.first.column + static_cast<std::size_t>(negative - times.begin())};
    throw Refusal({Kind::negative_arrival, "hazard", 1, {}, {cell}, *negative});
  }
  if (2 * early > window.rows * window.columns)
    findings.push_back({Kind::hazard_mostly_zero, "hazard", early});
}

Grid<double> detail::burn(const Site& site, Places fire, double speed, Findings& findings,
                          const Execution& execution) {
  if (site.is_roads()) throw Refusal({Kind::fire_on_roads, "fire"});
  if (!(speed > 0) || std::isinf(speed)) throw InputError("the fire's speed must be above 0");
  const bool is_given = !fire.empty();
  const std::vector<Source> sources =
      sources_of(site.place(std::move(fire), "fire", findings, Site::Role::source).places);
  if (is_given && sources.empty()) throw Refusal({Kind::no_place, "fire"});
  Grid<double> arrival =
      spread(fuel_of(site.ground(), speed, execution), sources, {.execution = execution});

  // On a drawing, furniture and hollow walls are closed outlines that would hold a fire in unseen.
  const auto is_finite = [](double value) { return std::isfinite(value); };
  const double share = static_cast<double>(std::ranges::count_if(arrival, is_finite)) /
                       static_cast<double>(std::ranges::count_if(site.ground().pace(), is_finite));
  if (is_given && share < 0.1)
    findings.push_back({.kind = Kind::fire_walled_in, .input = "fire", .size = share});
  std::size_t held = 0;
  for_each_cell(site.blocked(), [&](Cell cell) {
    held += std::ranges::any_of(kDirections, [&](Direction way) {
      return contains(arrival, way.from(cell)) && is_finite(arrival[way.from(cell)]);
    });
  });
  if (held > 0) findings.push_back({Kind::block_stops_fire, "block", held});
  return arrival;
}

void detail::check_coverage(const Ground& ground, const BitGrid& outside, Findings& findings) {
  check_fit(ground, outside.rows(), outside.columns(), "cells outside the hazard");
  std::size_t open = 0;
  for_each_cell(outside, [&](Cell cell) { open += ground.is_open(cell) ? 1 : 0; });
  if (open > 0) findings.push_back({Kind::outside_hazard, "hazard", open});
}

}  // namespace mulbul
