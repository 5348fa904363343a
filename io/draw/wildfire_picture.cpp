#include "io/draw/wildfire_picture.hpp"

#include <fmt/format.h>

#include "io/draw/relief.hpp"
#include "io/draw/usual_span.hpp"
#include "mulbul/wording.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::draw {
namespace {

constexpr Colour kIgnition{255, 240, 0};

std::string caption_of(const FireScene& scene) {
  const std::vector<Wind>& winds = scene.fire.winds;
  if (scene.options.scenarios.size() > 1)
    return fmt::format("the soonest of {} scenarios", scene.options.scenarios.size());
  if (winds.size() > 1) return "in a changing wind";
  if (winds[0].speed == 0) return "in a calm";
  return fmt::format("wind {} km/h from {:g} degrees", readable(3.6 * winds[0].speed),
                     winds[0].from);
}

}  // namespace

std::vector<Cell> FireScene::ignitions() const {
  std::vector<Cell> cells;
  const auto add = [&](const Places& places) {
    for (const Place& place : places) {
      if (!place.runs.empty()) cells.push_back(place.cell());
    }
  };
  add(options.ignitions);
  for (const Scenario& scenario : options.scenarios) add(scenario.ignitions);
  return cells;
}

std::vector<std::vector<Cell>> FireScene::ignition_lines() const {
  std::vector<std::vector<Cell>> lines;
  for (const Place& place : options.ignitions) {
    if (place.is_line) std::ranges::move(place.stretches(), std::back_inserter(lines));
  }
  return lines;
}

BitGrid FireScene::trigger_line() const {
  BitGrid beyond(landscape.rows(), landscape.columns());
  if (!options.trigger) return beyond;
  for (std::size_t row = 0; row < beyond.rows(); ++row) {
    detail::mark_where(beyond.row(row), beyond.columns(),
                       [&, trigger = *options.trigger](std::size_t column) {
                         return fire.lead_time[Cell{row, column}] > trigger;
                       });
  }
  beyond = detail::regions_with(beyond, detail::edge_cells(beyond.rows(), beyond.columns()),
                                Neighbours::four);
  BitGrid line = detail::dilate(beyond, Neighbours::four);
  detail::remove(line, beyond);
  return line;
}

double FireScene::span() const {
  const UsualSpan usual(fire.arrival.size(), [&](std::size_t i) { return fire.arrival[i]; });
  const double end = fire.perimeters.values<double>("time").back();
  return std::max(1.0, std::isinf(options.until) ? std::min(end, usual.limit) : end);
}

const std::vector<Class>& fire_types() {
  static const std::vector<Class> classes{{"unburnable", kBareGround},
                                          {"surface", {253, 220, 120}},
                                          {"torching", {240, 120, 40}},
                                          {"crowning", {140, 20, 30}}};
  return classes;
}

MapPicture draw_wildfire(const MapShape& shape, const FireScene& scene) {
  constexpr double kBands = 12;
  constexpr std::size_t kMostMarks = 600;
  MapPicture picture(shape, 3);
  const Relief relief(
      shape, [&](Cell cell) { return scene.height_at(cell); },
      (picture.cells_to_a_pixel() + 1) / 2);
  const double span = scene.span();
  picture.paint([&](Cell cell) { return relief.colour(cell); },
                [&](Cell cell, Colour ground) {
                  if (scene.landscape.is_nodata(cell)) return kPaper;
                  if (!scene.landscape.has_fuel(cell)) return kBareGround;
                  const double time = scene.fire.arrival[cell];
                  if (std::isinf(time)) return ground;
                  return along(
                      kFireArrivals,
                      (std::min(std::floor(time / span * kBands), kBands - 1) + 0.5) / kBands);
                });
  for_each_cell(scene.trigger_line(), [&](Cell cell) {
    picture.trace(std::array{cell, cell}, kTriggerLine, 3);
  });
  for (const std::vector<Cell>& line : scene.ignition_lines()) picture.trace(line, kIgnition, 3);
  picture.key_ramp("arrival", kFireArrivals, "0", readable_time(span));
  picture.key({"does not burn", kBareGround});
  if (scene.options.trigger)
    picture.key({"trigger line, " + readable_time(*scene.options.trigger), kTriggerLine});
  const auto mark = [&](const std::vector<Cell>& cells, const Class& kind) {
    for (std::size_t i = 0; i < cells.size(); i += cells.size() / kMostMarks + 1)
      picture.mark(cells[i], kind.colour, cells.size() > 20 ? 2 : 6);
    if (!cells.empty()) picture.key_mark(kind);
  };
  mark(scene.fire.protect.rows() > 0 ? scene.fire.protect.cells("point") : std::vector<Cell>(),
       {"protected", kPaper});
  mark(scene.ignitions(), {"ignition", kIgnition});
  picture.caption(caption_of(scene));
  return picture;
}

}  // namespace mulbul::draw
