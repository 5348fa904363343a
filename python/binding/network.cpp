#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string_view.h>

#include "io/text/road_fields.hpp"
#include "mulbul/network_evacuation.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

void make_network(Network* self, const std::vector<PlainGeometry>& geometries,
                  const text::Fields& headings, const std::vector<text::Fields>& rows,
                  const std::function<std::string(std::size_t)>& where,
                  const std::string& speed_field, NetworkOptions options,
                  const std::function<Sizes(PlainFrame)>& measure, const Note& note) {
  std::vector<Road> roads;
  roads.reserve(geometries.size());
  for (const PlainGeometry& plain : geometries) roads.push_back({geometry_of(plain)});
  text::read_road_fields(
      {headings, [&](std::size_t row) { return std::span(rows.at(row)); }, where},
      {options.by, speed_field, "speed_field", note}, roads);
  options.measure = [&](const Frame& frame) { return measure(plain_of(frame)).sizes; };
  new (self) Network(std::move(roads), std::move(options));
}

MapPlaces on_map(const PlaceList& list) {
  MapPlaces places;
  places.reserve(list.places.size());
  for (const Place& place : list.places) {
    places.push_back({list.shapes.value().at(places.size()), place.name, place.where, place.source,
                      place.heads, place.start});
  }
  return places;
}

/// All their points, with an x and a y in each row; and for each point, the number of its line.
template <class LineOf>
auto give_lines(std::size_t count, const LineOf& line_of) {
  std::size_t total = 0;
  for (std::size_t line = 0; line < count; ++line) total += line_of(line).size();
  Grid<double> points(total, 2);
  Grid<std::int64_t> lines(total, 1);
  for (std::size_t line = 0, row = 0; line < count; ++line) {
    for (const Point point : line_of(line)) {
      points[Cell{row, 0}] = point.x;
      points[Cell{row, 1}] = point.y;
      lines[row++] = static_cast<std::int64_t>(line);
    }
  }
  return std::pair(give(std::move(points)), give(std::move(lines)));
}

NetworkEvacuation evacuate_network(const Network& network, const PlaceList& exits, bool unreached,
                                   const Field& hazard, const std::optional<PlainFrame>& frame,
                                   const Convert& to_hazard, const Tags& tags,
                                   const PlaceList& areas, double delay, const PlaceList& people,
                                   const CrowdOptions& crowd, const PlaceList& block,
                                   const PlaceList& rank, bool rank_bridges,
                                   const PlaceList& candidates, unsigned threads) {
  return interruptibly(threads, [&](const Execution& execution) {
    return evacuate(network, {.exits = on_map(exits),
                              .unreached = unreached,
                              .hazard = view_of(hazard),
                              .hazard_frame = frame ? frame_of(*frame) : Frame(),
                              .to_hazard = conversion_of(to_hazard),
                              .hazard_tags = tags,
                              .hazard_areas = on_map(areas),
                              .delay = delay,
                              .people = on_map(people),
                              .crowd = crowd,
                              .block = on_map(block),
                              .rank = on_map(rank),
                              .rank_bridges = rank_bridges,
                              .candidates = on_map(candidates),
                              .execution = execution});
  });
}

void bind_network_results(nb::module_& module) {
  using Self = const NetworkEvacuation&;
  nb::class_<NetworkEvacuation>(module, "NetworkEvacuation")
      .def_ro("metres", &NetworkEvacuation::metres_by_outcome)
      .def_ro("heads", &NetworkEvacuation::heads_by_outcome)
      .def_ro("heads_unplaced", &NetworkEvacuation::heads_unplaced)
      .def_ro("closed", &NetworkEvacuation::closed)
      .def("findings", [](Self self) { return self.findings; })
      .def("tables",
           [](Self self) {
             return std::tuple(give(self.roads), give(self.people), give(self.exits));
           })
      .def("crowd", [](Self self) { return give(self.crowd); })
      .def("piece_roads",
           [](Self self) {
             std::vector<std::size_t> roads(self.pieces.size());
             std::ranges::transform(self.pieces, roads.begin(), &RoadPiece::road);
             return roads;
           })
      .def("piece_lines",
           [](Self self) {
             return give_lines(self.pieces.size(),
                               [&](std::size_t i) { return std::span(self.pieces[i].line); });
           })
      .def("route_lines", [](Self self) {
        return give_lines(self.routes.size(),
                          [&](std::size_t i) { return std::span(self.routes[i]); });
      });
}

}  // namespace

void bind_network(nb::module_& module) {
  const auto any = nb::arg();
  const auto optional = nb::arg().none();
  nb::class_<NetworkOptions>(module, "NetworkOptions")
      .def("__init__",
           [](NetworkOptions* self, bool by_car, std::string crs, double period) {
             new (self) NetworkOptions{
                 .by = by_car ? By::car : By::foot, .crs = std::move(crs), .period = period};
           })
      .def_rw("speed", &NetworkOptions::speed)
      .def_rw("join", &NetworkOptions::join)
      .def_rw("snap", &NetworkOptions::snap)
      .def_rw("width", &NetworkOptions::width)
      .def_rw("lane_flow", &NetworkOptions::lane_flow)
      .def_rw("per_car", &NetworkOptions::per_car);
  nb::class_<Network>(module, "Network")
      .def("__init__", make_network)
      .def("frame", [](const Network& self) { return plain_of(self.frame()); })
      .def("evacuate", evacuate_network, any, any, optional, optional, optional, any, any, any, any,
           any, any, any, any, any, any);
  bind_network_results(module);
}

}  // namespace mulbul::python
