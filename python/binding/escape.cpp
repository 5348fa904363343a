#include <nanobind/stl/map.h>
#include "mulbul/evacuation.hpp"

#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

/// With the arrays that its scene has views of.
struct HeldEvacuation {
  Field heights;
  Field hazard;
  Evacuation found;
};

/// Returns the evacuation, its heads and its findings.
auto evacuate_site(const HeldSite& held, const PlaceList& exits, bool edge, bool unreached,
                   std::optional<double> refuge, const Field& hazard, const Tags& tags,
                   const Mask& outside, const PlaceList& areas, const PlaceList& fire,
                   std::optional<double> fire_speed, double delay, const PlaceList& people,
                   const CrowdOptions& crowd, bool routes, const PlaceList& rank,
                   const PlaceList& candidates, unsigned threads) {
  Evacuation found = interruptibly(threads, [&](const Execution& execution) {
    return evacuate(held.site, {.exits = {exits.places, edge, unreached, refuge},
                                .hazard = view_of(hazard),
                                .outside_hazard = bits_of(outside),
                                .fire = fire.places,
                                .fire_speed = fire_speed,
                                .delay = delay,
                                .people = people.places,
                                .routes = routes,
                                .execution = execution,
                                .hazard_tags = tags,
                                .hazard_areas = areas.places,
                                .crowd = crowd,
                                .rank = rank.places,
                                .candidates = candidates.places});
  });

  auto results =
      std::tuple(found.heads_by_outcome, found.heads_unplaced, std::move(found.findings));
  return std::tuple_cat(std::tuple(HeldEvacuation{held.heights, hazard, std::move(found)}),
                        std::move(results));
}

/// Its tables of people, of exits and of stretches, its crowd and its load. It keeps none.
auto take_results(HeldEvacuation& self) {
  Evacuation& found = self.found;
  const auto take = [](auto& part) { return give(std::exchange(part, {})); };
  return std::tuple(take(found.people), take(found.exits), take(found.exits_by_stretch),
                    take(found.crowd), take(found.load));
}

void make_crowd(CrowdOptions* self, std::vector<double> speeds, std::vector<double> delays,
                std::vector<double> times, std::vector<double> shares, bool scatter,
                std::vector<double> capacities, bool queues, std::size_t add_exits) {
  new (self)
      CrowdOptions{std::move(speeds), std::move(delays),     {std::move(times), std::move(shares)},
                   scatter,           std::move(capacities), queues,
                   add_exits};
}

Grid<double> copy_of(const Array<double>& array) {
  Grid<double> grid(array.shape(0), array.shape(1));
  std::ranges::copy(view_of(array), grid.begin());
  return grid;
}

/// From what was pickled.
void restore(HeldEvacuation* self, const HeldSite& held, const Field& hazard, const Mask& exits,
             bool edge, const Array<double>& walk_time, const Array<double>& latest_departure,
             double delay) {
  new (self) HeldEvacuation{held.heights,
                            hazard,
                            {{.delay = delay},
                             {held.site.ground(), view_of(hazard), bits_of(exits), edge},
                             {copy_of(walk_time), copy_of(latest_departure)}}};
}

auto outcome(const HeldEvacuation& self) {
  return give(without_gil([&found = self.found] {
    Grid<std::uint8_t> grid(found.scene.ground.rows(), found.scene.ground.columns());
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      for (std::size_t column = 0; column < grid.columns(); ++column)
        grid[{row, column}] = found.outcome_at({row, column});
    }
    return grid;
  }));
}

auto find_routes(const HeldEvacuation& self, const Array<std::int64_t>& starts, unsigned threads) {
  std::vector<std::optional<Route>> routes(starts.shape(0));
  interruptibly(threads, [&](const Execution& execution) {
    safe_routes(
        self.found.scene, self.found.fields, cells_of(starts), self.found.delay,
        [&](std::size_t index, Route route) { routes[index] = std::move(route); }, execution);
  });
  return give(std::move(routes));
}

auto speed_needed(const HeldEvacuation& self, const std::vector<double>& speeds, unsigned threads) {
  return give(interruptibly(threads, [&](const Execution& execution) {
    return self.found.speed_needed(speeds, execution);
  }));
}

}  // namespace

void bind_escape(nb::module_& module) {
  using Self = const HeldEvacuation&;
  const auto any = nb::arg();
  const auto optional = nb::arg().none();
  nb::class_<HeldEvacuation>(module, "Evacuation")
      .def("__init__", restore, any, optional, optional, any, any, any, any)
      .def_prop_ro("walk_time", [](Self self) { return lend(self.found.fields.walk_time.view()); })
      .def_prop_ro("latest_departure",
                   [](Self self) { return lend(self.found.fields.latest_departure.view()); })
      .def_prop_ro("hazard",
                   [](Self self) {
                     const GridView<const double> hazard = self.found.scene.hazard;
                     return hazard.size() > 0 ? std::optional(lend(hazard)) : std::nullopt;
                   })
      .def_prop_ro("edge_is_exit", [](Self self) { return self.found.scene.edge_is_exit; })
      .def_prop_ro("delay", [](Self self) { return self.found.delay; })
      .def_prop_ro("exits_placed", [](Self self) { return self.found.exits_placed; })
      .def("exit_cells", [](Self self) { return give(self.found.scene.exits); })
      .def("areas", [](Self self) { return without_gil([&] { return self.found.areas(); }); })
      .def("take_results", take_results)
      .def("take_routes",
           [](HeldEvacuation& self) { return give(std::exchange(self.found.routes, {})); })
      .def("outcome", outcome)
      .def("routes", find_routes)
      .def("speed_needed", speed_needed);
  module.def("evacuate", evacuate_site, any, any, any, any, optional, optional, any, optional, any,
             any, optional, any, any, any, any, any, any, any);
  nb::class_<CrowdOptions>(module, "CrowdOptions")
      .def("__init__", make_crowd)
      .def_rw("speeds", &CrowdOptions::speeds);
}

}  // namespace mulbul::python
