#include "io/draw/travel_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "mulbul/wording.hpp"

namespace mulbul::draw {
namespace {

constexpr Colour kWall{58, 58, 66};
constexpr Colour kUnreached{214, 214, 218};
constexpr Colour kRoute{16, 84, 224};
constexpr Colour kEnd{0, 200, 120};
constexpr std::array kArrivals{Colour{255, 244, 176}, Colour{250, 176, 80}, Colour{222, 88, 84},
                               Colour{140, 52, 140}};

/// What is drawn over a field.
struct Overlay {
  std::vector<Cell> ends;    ///< Sources, or exits.
  std::vector<Cell> people;  ///< Or the places travelled to.
  std::vector<const Route*> routes;
};

std::vector<const Route*> routes_of(const std::vector<std::optional<Route>>& all) {
  std::vector<const Route*> routes;
  for (const std::optional<Route>& route : all) {
    if (route) routes.push_back(&*route);
  }
  return routes;
}

void draw_overlay(MapPicture& picture, const Overlay& overlay, const char* end_name,
                  const char* person_name) {
  constexpr std::size_t kMany = 200;
  // More would hide the map, so an even sample of them is drawn.
  constexpr std::size_t kMostDrawn = 600;
  for (std::size_t i = 0; i < overlay.routes.size(); i += overlay.routes.size() / kMostDrawn + 1)
    picture.trace(overlay.routes[i]->cells, kRoute);
  for (std::size_t i = 0; i < overlay.people.size(); i += overlay.people.size() / kMostDrawn + 1) {
    picture.mark(overlay.people[i], kPaper, overlay.people.size() > kMany ? 2 : 4);
  }
  for (const Cell end : overlay.ends) picture.mark(end, kEnd, overlay.ends.size() > kMany ? 2 : 7);
  if (!overlay.ends.empty()) picture.key_mark({end_name, kEnd});
  if (!overlay.people.empty()) picture.key_mark({person_name, kPaper});
}

void draw_marks(MapPicture& picture, std::span<const Cell> cells, const Class& key) {
  for (const Cell cell : cells) picture.mark(cell, key.colour, 6);
  if (!cells.empty()) picture.key_mark(key);
}

/// Small, so that a crowd of them leaves the ground's own outcome in sight.
void mark_those_not_out(MapPicture& picture, const Evacuation& study) {
  const Table& groups = study.crowd.groups;
  const ByOutcome& heads = study.heads_by_outcome;
  const double lost = heads[index_of(Outcome::too_late)] + heads[index_of(Outcome::cut_off)];
  if (lost == 0) return;
  for (std::size_t i = 0; const std::int64_t outcome : groups.values<std::int64_t>("outcome")) {
    const Cell cell = groups.values<Cell>("point")[i++];
    if (static_cast<Outcome>(outcome) > Outcome::escapes)
      picture.trace(std::array{cell, cell}, kInk, groups.rows() > 200 ? 3 : 9);
  }
  picture.key({readable(lost) + " not out", kInk});
}

void draw_crowd(MapPicture& picture, const Crowd& crowd) {
  constexpr std::size_t kMostQueues = 3;
  if (crowd.queues.rows() > 0) {
    const std::span<const Cell> gates = crowd.queues.values<Cell>("point");
    draw_marks(picture, gates.first(std::min(crowd.long_queues(), kMostQueues)),
               {"queue", {255, 138, 0}});
  }
  if (crowd.new_exits.rows() > 0)
    draw_marks(picture, crowd.new_exits.values<Cell>("point"), {"new exit", {230, 40, 200}});
}

}  // namespace

const std::vector<Class>& outcome_classes() {
  const auto named = [](Outcome outcome, Colour colour) {
    return Class{std::string(name_of(outcome)), colour};
  };
  static const std::vector<Class> classes{{"wall", kWall},
                                          named(Outcome::safe, {140, 196, 232}),
                                          named(Outcome::escapes, {246, 226, 122}),
                                          named(Outcome::too_late, {213, 74, 30}),
                                          named(Outcome::cut_off, {170, 140, 190})};
  return classes;
}

MapPicture draw_arrival(const MapShape& shape, const Site& site, const SpreadStudy& study,
                        double latest) {
  const Ground& ground = site.ground();
  const Grid<double>& arrival = study.arrival;
  const bool is_cost = site.is_cost();
  constexpr double kBands = 16;
  MapPicture picture(shape);
  picture.paint([&](Cell cell) {
    if (!ground.is_open(cell)) return kWall;
    return std::isfinite(arrival[cell])
               ? along(kArrivals, (std::floor(arrival[cell] / latest * kBands) + 0.5) / kBands)
               : kUnreached;
  });
  picture.key_ramp(is_cost ? "cost" : "arrival", kArrivals, "0",
                   is_cost ? readable(latest) : readable_time(latest));
  picture.key({"not reached", kUnreached});
  picture.key({"wall", kWall});
  Overlay overlay{{}, study.to.cells("point"), routes_of(study.routes)};
  for (const Place& source : study.sources.places) {
    if (!source.runs.empty()) overlay.ends.push_back(source.cell());
  }
  draw_overlay(picture, overlay, "from", "to");
  return picture;
}

MapPicture draw_outcome(const MapShape& shape, const Evacuation& study, bool with_routes) {
  const std::vector<Class>& classes = outcome_classes();
  MapPicture picture(shape, study.crowd.is_uniform && study.crowd.new_exits.rows() == 0 ? 2 : 3);
  picture.paint([&](Cell cell) { return classes[study.outcome_at(cell)].colour; });
  for (std::size_t i = 1; i <= classes.size(); ++i) picture.key(classes[i % classes.size()]);
  draw_overlay(picture,
               {study.exits.cells("point"), study.people.cells("point"),
                with_routes ? routes_of(study.routes) : std::vector<const Route*>()},
               "exit", "person");
  if (!study.crowd.is_uniform) mark_those_not_out(picture, study);
  draw_crowd(picture, study.crowd);
  return picture;
}

MapPicture draw_network(const MapShape& shape, const Evacuation& drawn,
                        std::span<const Cell> closed) {
  constexpr Colour kReached{232, 222, 238};
  constexpr double kMostWidth = 10;
  const std::vector<Class>& classes = outcome_classes();
  const GridView<const double> hazard = drawn.scene.hazard;
  MapPicture picture(shape, 3);
  picture.paint([&](Cell cell) {
    return hazard.size() > 0 && std::isfinite(hazard[cell]) ? kReached : kPaper;
  });
  const double most = std::max(1.0, std::ranges::max(drawn.load));
  for (const bool is_rim : {true, false}) {
    for (std::size_t i = 0; i < drawn.load.size(); ++i) {
      const Cell cell = drawn.load.view().cell_at(i);
      if (!drawn.scene.ground.is_open(cell)) continue;
      const int width = 2 + static_cast<int>(kMostWidth * std::sqrt(drawn.load[i] / most));
      picture.trace(std::array{cell, cell}, is_rim ? kWall : classes[drawn.outcome_at(cell)].colour,
                    is_rim ? width + 2 : width);
    }
  }
  for (const Class& outcome : std::span(classes).subspan(1)) picture.key(outcome);
  if (hazard.size() > 0) picture.key({"hazard", kReached});
  mark_those_not_out(picture, drawn);
  draw_marks(picture, drawn.exits.cells("point"), {"exit", kEnd});
  draw_marks(picture, closed, {"closed", kPaper});
  draw_crowd(picture, drawn.crowd);
  if (most > 1) picture.caption("the widest road takes " + readable(most) + " people");
  return picture;
}

}  // namespace mulbul::draw
