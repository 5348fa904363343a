#include "mulbul/evacuation.hpp"

#include <algorithm>
#include <cmath>

#include "src/crowd/tally.hpp"
#include "src/crowd/what_ifs.hpp"
#include "src/evacuation/grid_ways.hpp"
#include "src/evacuation/ranking.hpp"
#include "src/evacuation/setting.hpp"
#include "src/places/describe.hpp"
#include "src/travel/road_width.hpp"

namespace mulbul {
namespace {

using detail::Movement;
using Kind = Finding::Kind;

/// Makes the table of people, and takes the routes of its rows.
void tabulate(Evacuation& study, Movement& movement, const detail::Ways& ways,
              const detail::PlacedExits& exits, const CrowdOptions& options) {
  std::vector<std::size_t> starts;
  starts.reserve(movement.tightest.size());
  study.routes.resize(movement.tightest.size());
  for (std::size_t row = 0; row < study.routes.size(); ++row) {
    starts.push_back(movement.travellers[movement.tightest[row]].start.position);
    const std::vector<std::size_t> steps = std::move(movement.routes[row]);
    if (steps.empty()) continue;
    Route route{std::vector<Cell>(steps.size()), movement.fates[movement.tightest[row]].travel};
    std::ranges::transform(steps, route.cells.begin(), [&](std::size_t index) {
      return study.scene.ground.pace().cell_at(index);
    });
    study.routes[row] = std::move(route);
  }
  ways.locate(starts, study.people);
  detail::add_people_columns(movement, options, exits.names(), study.people);
}

void note_areas(Evacuation& study, const Places& spread_out) {
  Finding worse = detail::about(Kind::worse_nearby, "people", {});
  Finding others = detail::about(Kind::start_in_middle, "people", {});
  const auto gets_out = [&](Cell cell) {
    return study.fields.latest_departure[cell] > study.delay;
  };
  for (const Place& part : spread_out) {
    bool all_do = true;
    part.for_each_cell([&](Cell cell) { all_do = all_do && gets_out(cell); });
    Finding& finding = all_do || !gets_out(part.cell()) ? others : worse;
    finding.places.push_back(detail::describe(part, "people"));
    finding.heads += part.heads;
  }
  for (Finding* const finding : {&worse, &others})
    detail::add_counted(study.findings, std::move(*finding));
}

/// A fire map has unburnt specks in which nobody would survive.
void note_small_refuges(Evacuation& study, const Movement& movement, detail::Ways& ways,
                        const detail::PlacedExits& exits) {
  Finding finding{Kind::small_refuges, "exits", exits.small_refuges().size()};
  detail::OpenExits others(exits.count(), true);
  for (const std::size_t refuge : exits.small_refuges()) others[refuge] = false;
  std::vector<std::size_t> relying = detail::numbers_below(movement.fates.size());
  std::erase_if(relying, [&](std::size_t i) {
    return !movement.fates[i].gets_out() || others[movement.fates[i].exit];
  });
  detail::for_each_speed(ways, movement.travellers, std::move(relying), others, [&](auto numbers) {
    for (const std::size_t i : numbers) {
      const detail::Traveller& one = movement.travellers[i];
      finding.heads += one.heads;
      finding.size += ways.is_in_time(one) ? 0 : one.heads;
    }
  });
  study.findings.push_back(std::move(finding));
}

/// The open cells of those places, by their indices, or nothing if there are no places.
std::optional<std::vector<std::size_t>> candidate_cells(const Site& site, Places places,
                                                        Findings& findings) {
  if (places.empty()) return std::nullopt;
  const Ground& ground = site.ground();
  const Placed placed = site.place(std::move(places), "candidates", findings, Site::Role::target);
  std::vector<std::size_t> cells;
  for_each_cell(cells_of(placed.places, ground.rows(), ground.columns()),
                [&](Cell cell) { cells.push_back(ground.pace().index_of(cell)); });
  return cells;
}

}  // namespace

Evacuation evacuate(const Site& site, EvacuationOptions options) {
  Evacuation study{{.delay = options.delay, .findings = site.findings()},
                   {site.ground(), options.hazard, {}, options.exits.edge}};
  const CrowdOptions crowd = options.crowd;
  const Execution execution = options.execution;
  const std::size_t rows = options.people.size();
  const bool has_least_refuge = options.exits.refuge.has_value();
  const bool keeps_routes = options.routes;
  const bool only_turns = options.only_turns;
  const auto candidates = candidate_cells(site, std::move(options.candidates), study.findings);
  std::optional<EvacuationOptions> to_rank;
  if (!options.rank.empty()) to_rank = options;

  detail::Setting setting = detail::set_out(site, std::move(options), study);
  study.fields = escape(study.scene, execution);
  detail::GridWays ways(
      study.scene, setting.exits,
      {&study.fields, crowd.queues, keeps_routes, site.road_width(), execution, only_turns});
  Table new_exits;
  if (crowd.add_exits > 0) {
    new_exits = detail::site_exits(ways, setting.travellers, crowd.add_exits,
                                   candidates ? &*candidates : nullptr, study.findings, execution);
  }
  if (rows > 0) study.load = Grid<double>(site.ground().rows(), site.ground().columns(), 0);
  Movement movement = detail::move(ways, std::move(setting.travellers), rows,
                                   {.capacities = setting.capacities,
                                    .queues = crowd.queues,
                                    .whole_routes = keeps_routes,
                                    .speeds_needed = study.scene.hazard.size() > 0,
                                    .load = {study.load.data(), study.load.size()},
                                    .execution = execution});
  detail::tally(ways, movement, crowd, study);
  study.crowd.new_exits = std::move(new_exits);
  tabulate(study, movement, ways, setting.exits, crowd);
  for (const bool by_stretch : {false, true}) {
    Table& table = by_stretch ? study.exits_by_stretch : study.exits;
    table = setting.exits.table(by_stretch);
    detail::add_exit_columns(movement, setting.exits.rows(by_stretch), table);
  }

  note_areas(study, setting.spread_out);
  if (crowd.queues && site.is_roads()) {
    study.findings.push_back(
        detail::about(Kind::queues_on_drawn_roads, "queues", {},
                      detail::drawn_width(site.road_width(), site.ground().sizes)));
  }
  if (!has_least_refuge && !setting.exits.small_refuges().empty())
    note_small_refuges(study, movement, ways, setting.exits);
  detail::note_limits(crowd,
                      {.has_hazard = study.scene.hazard.size() > 0,
                       .is_on_roads = site.is_roads(),
                       .ranks = to_rank.has_value()},
                      study.findings);
  if (to_rank) {
    // A fallen bridge stops people, and not the fire.
    to_rank->hazard = study.scene.hazard;
    to_rank->hazard_areas = to_rank->fire = {};
    to_rank->fire_speed.reset();
    study.crowd.ranking = detail::rank_closures(site, std::move(*to_rank), ways, study.findings);
  }
  return study;
}

ByOutcome Evacuation::areas() const {
  return DepartureBins(std::array{delay}).areas(scene.ground, fields.latest_departure)[0];
}

Grid<double> Evacuation::speed_needed(std::span<const double> speeds,
                                      const Execution& execution) const {
  Scene trial = scene;
  Grid<double> needed(scene.ground.rows(), scene.ground.columns(), INFINITY);
  for (const double speed : speeds) {
    trial.ground.speed = speed;
    const Grid<double> latest = latest_departure(trial, execution);
    std::ranges::transform(needed, latest, needed.begin(), [&](double least, double time) {
      return time > delay ? std::min(least, speed) : least;
    });
  }
  return needed;
}

}  // namespace mulbul
