#include "src/evacuation/grid_ways.hpp"

#include <utility>

#include "mulbul/turns.hpp"
#include "src/travel/descent.hpp"
#include "src/travel/route_room.hpp"

namespace mulbul::detail {

GridWays::GridWays(const Scene& scene, const PlacedExits& exits, Options options)
    : given_(scene),
      exits_(exits),
      options_(std::move(options)),
      scene_(scene),
      walker_(std::make_unique<Walker>(scene_.ground)) {}

void GridWays::locate(std::span<const std::size_t> positions, Table& table) const {
  std::vector<Cell> cells(positions.size());
  std::ranges::transform(positions, cells.begin(), [&](std::size_t position) {
    return position == kNowhere ? kNoCell : given_.ground.pace().cell_at(position);
  });
  table.columns.emplace_back("point", "", std::move(cells));
}

void GridWays::choose(double speed, const OpenExits& open) {
  if (speed == scene_.ground.speed && open == open_) return;
  if (open != open_) {
    open_ = open;
    scene_.exits = exits_.cells(open);
    scene_.edge_is_exit = given_.edge_is_exit && (open.empty() || open.back());
  }
  scene_.ground.speed = speed;
  walker_ = std::make_unique<Walker>(scene_.ground);
  own_fields_ = {};
}

bool GridWays::has_given_fields() const {
  return options_.fields != nullptr && open_.empty() && scene_.ground.speed == given_.ground.speed;
}

const Gates& GridWays::gate_map() {
  if (!gates_) gates_.emplace(given_, options_.queues, options_.road_width.value_or(kNever));
  return *gates_;
}

double GridWays::latest_departure(std::size_t position) {
  if (has_given_fields()) return options_.fields->latest_departure[position];
  if (own_fields_.latest_departure.size() == 0)
    own_fields_.latest_departure = mulbul::latest_departure(scene_, options_.execution);
  return own_fields_.latest_departure[position];
}

const Escape& GridWays::fields() {
  if (has_given_fields()) return *options_.fields;
  if (own_fields_.latest_departure.size() == 0)
    own_fields_.latest_departure = mulbul::latest_departure(scene_, options_.execution);
  if (own_fields_.walk_time.size() == 0)
    own_fields_.walk_time = walk_time(scene_, *walker_, options_.execution);
  return own_fields_;
}

std::vector<Cell> GridWays::descend_from(Cell start) {
  return descend(*walker_, fields().walk_time, Heading::homeward, start,
                 [&](Cell cell) { return exit_time(scene_, *walker_, cell); });
}

void GridWays::route(std::span<const Traveller> travellers,
                     const std::function<void(std::size_t, const Journey&)>& take) {
  const GridView<const double> pace = scene_.ground.pace();
  const auto is_first_of_row = [&](std::size_t i) {
    return i == 0 || travellers[i].row != travellers[i - 1].row;
  };
  std::vector<Cell> starts;
  std::vector<double> delays;
  std::vector<Cell> kept;
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    starts.push_back(pace.cell_at(travellers[i].start.position));
    delays.push_back(travellers[i].delay);
    if (is_first_of_row(i)) kept.push_back(starts.back());
  }
  RouteRoom room(options_.execution, kept.size(), [&](std::span<const std::size_t> sample) {
    std::size_t cells = 0;
    for (const std::size_t i : sample)
      cells += options_.keeps_routes ? count_kept(descend_from(kept[i])) : 1;
    return cells;
  });
  const auto pass_on = [&](std::size_t i, const Route& route) {
    if (is_first_of_row(i)) room.keep(options_.keeps_routes ? count_kept(route.cells) : 1);
    take(i, {legs_of(route.cells), route.seconds, pace.index_of(route.cells.back())});
  };
  safe_routes(scene_, fields(), starts, delays, pass_on, options_.execution);
}

std::size_t GridWays::count_kept(std::span<const Cell> route) const {
  std::size_t count = route.size();
  for (std::size_t i = 2; options_.only_turns && i < route.size(); ++i)
    count -= is_straight(route[i - 2], route[i - 1], route[i]) ? 1 : 0;
  return count;
}

void GridWays::abridge(std::vector<std::size_t>& steps) const {
  if (!options_.only_turns || steps.size() < 3) return;
  const GridView<const double> pace = scene_.ground.pace();
  std::size_t kept = 1;
  Cell before = pace.cell_at(steps[0]);
  Cell here = pace.cell_at(steps[1]);
  for (std::size_t i = 2; i < steps.size(); ++i) {
    const Cell after = pace.cell_at(steps[i]);
    if (!is_straight(before, here, after)) steps[kept++] = steps[i - 1];
    before = std::exchange(here, after);
  }
  steps[kept] = steps.back();
  steps.resize(kept + 1);
}

std::span<const Leg> GridWays::shortest_way(std::size_t position) {
  return legs_of(descend_from(scene_.ground.pace().cell_at(position)));
}

void GridWays::add_passing(Cell from, Direction way, double wait_until) {
  const Gates& gates = gate_map();
  const GridView<const double> pace = scene_.ground.pace();
  if (way.span() > 1) {
    const Stencil& stencil = walker_->strides().stencil();
    const auto& crossed = std::ranges::find(stencil, way, &Step::way)->crossed;
    for (const Step::Crossing& crossing : std::span(crossed).subspan(1, crossed.size() - 2)) {
      const Cell cell = crossing.cell.from(from);
      legs_.push_back({pace.index_of(cell), Leg::Kind::crossed, gates.at(cell), 0, wait_until});
    }
  } else if (options_.queues) {
    const auto width = [&](Index gate) {
      return gate == kNone ? kNever : gates.list()[gate].width;
    };
    const Cell to = way.from(from);
    const Index gate = std::ranges::min(gates.at({from.row, to.column}),
                                        gates.at({to.row, from.column}), {}, width);
    if (gate != kNone) legs_.push_back({pace.index_of(to), Leg::Kind::aside, gate, 0, wait_until});
  }
}

std::span<const Leg> GridWays::legs_of(std::span<const Cell> route) {
  const Gates& gates = gate_map();
  const GridView<const double> pace = scene_.ground.pace();
  double here = scene_.hazard_at(route[0]);
  // Those who start in a gate have not entered it, unless it is the way out.
  legs_ = {{pace.index_of(route[0]), Leg::Kind::step,
            route.size() == 1 ? gates.at(route[0]) : kNone, 0, here, here}};
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Direction way = way_between(route[i - 1], route[i]);
    if (way.is_diagonal() || way.span() > 1) add_passing(route[i - 1], way, here);
    const double there = scene_.hazard_at(route[i]);
    const bool is_long = way.span() > 1 && scene_.hazard.size() > 0;
    legs_.push_back(
        {pace.index_of(route[i]), Leg::Kind::step, gates.at(route[i]),
         walker_->step_or_stride(route[i - 1], way, Heading::outward), here,
         is_long ? std::fmin(there, walker_->deadline(route[i - 1], way, scene_.hazard)) : there});
    here = there;
  }
  return legs_;
}

std::vector<std::size_t> GridWays::exits_at(std::span<const std::size_t> ends) const {
  return exits_.identify(ends, open_);
}

std::span<const std::size_t> GridWays::reach(const Traveller& traveller) {
  const GridView<const double> pace = scene_.ground.pace();
  const Cell start = pace.cell_at(traveller.start.position);
  if (!scene_.ground.is_open(start) || traveller.delay >= scene_.hazard_at(start)) return {};
  const auto expand = [&](std::size_t position, double seconds) {
    const Cell cell = pace.cell_at(position);
    walker_->for_each_step(cell, Heading::outward, [&](Cell next, std::size_t index, double step) {
      const bool is_late = scene_.hazard.size() > 0 &&
                           traveller.delay + (seconds + step) >=
                               walker_->deadline(cell, way_between(cell, next), scene_.hazard);
      if (!is_late) search_.offer(index, seconds + step);
    });
    return true;
  };
  search_.run(pace.size(), traveller.start.position, ForwardSearch::unguided, expand);
  return search_.reached();
}

}  // namespace mulbul::detail
