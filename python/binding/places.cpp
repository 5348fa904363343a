// Cells and geometries as places, and roads as a grid.
#include <nanobind/stl/function.h>

#include "mulbul/earth.hpp"
#include "mulbul/roads.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

using Rings = std::vector<std::vector<std::pair<double, double>>>;
/// Takes an area, whether it has all the cells that it touches, and a window's corner and shape.
using Burn = std::function<Array<std::uint8_t>(Rings, bool, std::size_t, std::size_t, std::size_t,
                                               std::size_t)>;
using PackedPlace = std::tuple<nb::bytes, double, double, bool, std::string, std::string,
                               std::optional<std::size_t>, double, double, nb::bytes, nb::bytes>;

Rasteriser rasteriser_of(const Burn& burn) {
  return [&burn](const Shape& area, Cover cover, Cell corner, GridView<std::uint8_t> cells) {
    Rings rings;
    for (const std::vector<Point>& ring : area.rings) {
      rings.emplace_back();
      for (const Point point : ring) rings.back().emplace_back(point.x, point.y);
    }
    const Array<std::uint8_t> burnt = burn(std::move(rings), cover == Cover::touched, corner.row,
                                           corner.column, cells.rows(), cells.columns());
    std::copy_n(burnt.data(), std::min(burnt.size(), cells.size()), cells.begin());
  };
}

void add_cells(PlaceList& self, const Array<std::int64_t>& cells, bool each_a_source) {
  for (const Cell cell : cells_of(cells)) {
    self.places.push_back(place_at(cell));
    self.places.back().source = each_a_source ? self.sources++ : self.sources;
  }
  ++self.sources;
}

void add_patches(PlaceList& self, const Array<bool>& mask) {
  // The earlier places are seldom any, and the patches may be a million.
  Places all = patches_of(bits_of(mask));
  all.insert(all.begin(), std::make_move_iterator(self.places.begin()),
             std::make_move_iterator(self.places.end()));
  self.places = std::move(all);
}

void add_area(PlaceList& self, const Array<bool>& mask) {
  if (Place area = place_of(bits_of(mask)); !area.runs.empty())
    self.places.push_back(std::move(area));
}

void add_line(PlaceList& self, const Array<std::int64_t>& cells) {
  self.places.push_back(line_through(cells_of(cells)));
  self.places.back().source = self.sources++;
}

/// To a map's CRS and from it, and the period of the other.
using Ways = std::tuple<Convert, Convert, double>;

/// One with no parts is nowhere, but keeps its row in the tables.
void add_geometries(PlaceList& self, const std::vector<PlainGeometry>& geometries,
                    const std::vector<std::string>& names, const std::vector<std::string>& wheres,
                    const PlainFrame& plain, const std::optional<Ways>& ways, bool by_centres,
                    const Burn& burn) {
  const Frame frame = frame_of(plain);
  const auto [to_map, from_map, period] = ways.value_or(Ways());
  const Reprojection onto_map(frame, conversion_of(to_map), conversion_of(from_map), period);
  for (std::size_t i = 0; i < geometries.size(); ++i) {
    if (self.shapes) self.shapes->push_back(onto_map(geometry_of(geometries[i])));
    Place place = geometries[i].empty() || self.shapes
                      ? Place{.anchor = {NAN, NAN}}
                      : locate(onto_map(geometry_of(geometries[i])), frame,
                               by_centres ? Cover::centres : Cover::touched, rasteriser_of(burn));
    place.name = names.at(i);
    place.where = wheres.at(i);
    place.source = self.sources;
    self.places.push_back(std::move(place));
  }
  ++self.sources;
}

template <double Place::*number>
void set_each(PlaceList& self, const List<double>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) self.places.at(i).*number = values(i);
}

auto all_cells(const PlaceList& self) {
  std::vector<Cell> cells;
  for (const Place& place : self.places)
    place.for_each_cell([&](Cell cell) { cells.push_back(cell); });
  return give(cells);
}

auto standing_cells(const PlaceList& self) {
  std::vector<Cell> cells;
  for (const Place& place : self.places)
    cells.push_back(place.runs.empty() ? kNoCell : place.cell());
  return give(cells);
}

auto pack_places(const PlaceList& self) {
  std::vector<PackedPlace> packed;
  for (const auto& [runs, anchor, is_line, name, where, source, heads, start, parts, fringe] :
       self.places)
    packed.emplace_back(pack(runs), anchor.x, anchor.y, is_line, name, where, source, heads, start,
                        pack(parts), pack(fringe));
  return std::pair(std::move(packed), self.sources);
}

void unpack_places(PlaceList* self, const std::pair<std::vector<PackedPlace>, std::size_t>& state) {
  Places places;
  for (const auto& [runs, x, y, is_line, name, where, source, heads, start, parts, fringe] :
       state.first)
    places.push_back({unpack<Run>(runs),
                      {x, y},
                      is_line,
                      name,
                      where,
                      source,
                      heads,
                      start,
                      unpack<Place::Part>(parts),
                      unpack<Point>(fringe)});
  new (self) PlaceList{std::move(places), state.second};
}

auto draw(const std::vector<PlainGeometry>& plain, const Sizes& cell, std::optional<double> width,
          const std::string& crs, double period, const std::function<Sizes(PlainFrame)>& measure,
          const std::function<void(double, double)>& check_size, const Burn& burn) {
  std::vector<Geometry> geometries(plain.size());
  std::ranges::transform(plain, geometries.begin(), geometry_of);
  const Roads roads =
      draw_roads(geometries, {cell.sizes, width, crs,
                              [&](const Frame& frame) { return measure(plain_of(frame)).sizes; },
                              check_size, rasteriser_of(burn), period});
  return std::pair(plain_of(roads.frame), give(speeds_on(roads.open)));
}

}  // namespace

Geometry geometry_of(const PlainGeometry& plain) {
  Geometry geometry;
  for (const auto& [dimension, rings] : plain) {
    geometry.push_back({static_cast<Shape::Kind>(dimension), {}});
    for (const Array<double>& ring : rings) {
      std::vector<Point>& points = geometry.back().rings.emplace_back();
      for (std::size_t i = 0; i < ring.shape(0); ++i) points.push_back({ring(i, 0), ring(i, 1)});
    }
  }
  return geometry;
}

PlainFrame plain_of(const Frame& frame) {
  return {frame.rows, frame.columns, frame.transform, frame.crs, frame.period};
}

void bind_places(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<PlaceList>(module, "Places")
      .def(nb::init<>())
      .def_static("on_map",
                  [] {
                    return PlaceList{{}, 0, std::vector<Geometry>()};
                  })
      .def("__len__", [](const PlaceList& self) { return self.places.size(); })
      .def("__getstate__", pack_places)
      .def("__setstate__", unpack_places)
      .def("add_cells", add_cells)
      .def("add_patches", add_patches, released)
      .def("add_area", add_area, released)
      .def("add_line", add_line)
      .def("add_geometries", add_geometries, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg())
      .def("set_heads", set_each<&Place::heads>)
      .def("set_starts", set_each<&Place::start>)
      .def("all_cells", all_cells)
      .def("standing_cells", standing_cells)
      .def("mask",
           [](const PlaceList& self, std::size_t rows, std::size_t columns) {
             return give(mulbul::cells_of(self.places, rows, columns));
           })
      .def("check_on_map", [](const PlaceList& self, const std::string& input) {
        Findings findings;
        check_on_map(self.places, input, findings);
        return findings;
      });
  module.def("draw_roads", draw, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg());
}

}  // namespace mulbul::python
