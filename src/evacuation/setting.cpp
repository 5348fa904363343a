#include "src/evacuation/setting.hpp"

#include <algorithm>

#include "src/crowd/muster.hpp"
#include "src/crowd/tally.hpp"
#include "src/evacuation/grid_ways.hpp"
#include "src/evacuation/hazard.hpp"
#include "src/grid/directions.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;

void set_hazard(const Site& site, EvacuationOptions& options, Evacuation& study) {
  const bool has_areas = !options.hazard_areas.empty();
  if (options.fire_speed && (options.hazard.size() > 0 || has_areas))
    throw InputError("a hazard and a fire are both given; give one");
  if (has_areas && options.hazard.size() > 0)
    throw InputError("the hazard is given both as a grid and as areas; give one");
  if (!options.fire_speed && !options.fire.empty()) throw InputError("a fire needs its speed");
  check_coverage(site.ground(), options.outside_hazard, study.findings);
  check_arrivals(options.hazard, {{}, options.hazard.rows(), options.hazard.columns()},
                 study.findings);
  std::ranges::move(check_hazard_tags(options.hazard_tags), std::back_inserter(study.findings));
  if (!options.fire_speed && !has_areas) return;
  if (has_areas) check_on_map(options.hazard_areas, "hazard", study.findings);
  study.fire =
      has_areas ? arrival_over(options.hazard_areas, site.ground().rows(), site.ground().columns())
                : burn(site, std::move(options.fire), *options.fire_speed, study.findings,
                       options.execution);
  study.scene.hazard = study.fire;
}

Start start_of(const Place& part, const Site& site, const Scene& scene) {
  if (part.runs.empty()) return {};
  const Cell cell = part.cell();
  Start start{scene.ground.pace().index_of(cell), 0, scene.hazard_at(cell)};
  const Frame grid{scene.ground.rows(), scene.ground.columns()};
  const std::optional<Cell> own = grid.cell_at(part.anchor);
  if (own == cell) return start;
  const Point centre = centre_of(cell);
  start.moved = std::hypot((centre.x - part.anchor.x) * scene.ground.sizes.width(cell.row),
                           (centre.y - part.anchor.y) * scene.ground.sizes.height(cell.row));
  // Beside a road is ground like any other, but a hazard may leave out a wall that it surrounds.
  if (own)
    start.reached = std::min(scene.hazard_at(*own), site.is_roads() ? kNever : start.reached);
  return start;
}

/// The earliest arrival in it or beside it, as the floods rate a building.
double arrival_at(const Place& house, const Scene& scene) {
  double arrival = kNever;
  house.for_each_cell([&](Cell cell) {
    for (const Direction way : kDirections) {
      if (contains(scene.ground, way.from(cell)))
        arrival = std::min({arrival, scene.hazard_at(cell), scene.hazard_at(way.from(cell))});
    }
  });
  return arrival;
}

/// The cells of a place, for so many people that they lie evenly.
class Scatter {
 public:
  explicit Scatter(const Place& part) : runs_(part.runs) {
    for (const Run run : runs_) ends_.push_back(cells_ += run.end - run.begin);
  }

  [[nodiscard]] Cell cell(std::size_t i, std::size_t count) const {
    const auto nth = static_cast<std::size_t>(
        (static_cast<double>(i) + 0.5) / static_cast<double>(count) * static_cast<double>(cells_));
    const auto found = std::ranges::upper_bound(ends_, nth);
    const Run run = runs_[static_cast<std::size_t>(found - ends_.begin())];
    if (count >= cells_ || runs_.size() == 1) return {run.row, run.end - (*found - nth)};
    // Even steps could all fall in one column.
    const auto length = static_cast<double>(run.end - run.begin);
    return {run.row, run.begin + static_cast<std::size_t>(golden_share(i) * length)};
  }

 private:
  const std::vector<Run>& runs_;
  std::vector<std::size_t> ends_;
  std::size_t cells_ = 0;
};

std::vector<Traveller> muster_people(const Placed& placed, const Site& site,
                                     const EvacuationOptions& options, Evacuation& study,
                                     Places& spread_out) {
  const Places& people = placed.places;
  const Scene& scene = study.scene;
  double heads = 0;
  for (const Place& place : people) heads += place.heads;
  Muster muster(options.crowd, {scene.ground.speed, options.delay}, people.size(), heads,
                options.execution);
  Finding shared = about(Kind::shared_people, "people", {});
  for (std::size_t row = 0; row < people.size(); ++row) {
    std::size_t index = 0;
    for_each_part(people[row], "people", [&](const Place& part) {
      const auto house = placed.houses.find({row, index++});
      const bool is_area = !part.runs.empty() && !is_one_cell(part);
      if (!is_area || !options.crowd.scatter) {
        if (is_area) spread_out.push_back(part);
        Start start = start_of(part, site, scene);
        if (house != placed.houses.end())
          start.reached = std::min(start.reached, arrival_at({house->second}, scene));
        return muster.add(row, part.heads, start);
      }
      const Scatter scatter(part);
      muster.scatter(row, part.heads, [&](std::size_t i, std::size_t count) {
        const Cell cell = scatter.cell(i, count);
        return Start{scene.ground.pace().index_of(cell), 0, scene.hazard_at(cell)};
      });
    });
    if (people[row].parts.empty()) continue;
    shared.places.push_back(describe(people[row], "people"));
    shared.heads += people[row].heads;
  }
  shared.count = shared.places.size();
  if (shared.count > 0) study.findings.push_back(std::move(shared));
  return std::move(muster.travellers());
}

}  // namespace

Setting set_out(const Site& site, EvacuationOptions options, Evacuation& study) {
  check_fit(study.scene);
  for (const Place& place : options.people)
    check_heads(place.heads, [&] { return describe(place, "people"); });
  check_capacities(options.crowd.capacities, options.exits.places.size());
  const Placed people = site.place(std::move(options.people), "people", study.findings);
  set_hazard(site, options, study);
  Places spread_out;
  std::vector<Traveller> travellers = muster_people(people, site, options, study, spread_out);

  PlacedExits exits(std::move(options.exits), site, study.scene.hazard, study.findings);
  study.scene.exits = exits.cells();
  study.exits_placed = exits.placed();
  study.refuges = exits.refuges();
  study.unplaced = exits.unplaced();
  study.unplaced.insert(study.unplaced.end(), people.unplaced.begin(), people.unplaced.end());
  std::vector<double> capacities =
      capacities_of(options.crowd.capacities, exits.placed(), exits.count());
  return {std::move(exits), std::move(travellers), std::move(capacities), std::move(spread_out)};
}

}  // namespace mulbul::detail
