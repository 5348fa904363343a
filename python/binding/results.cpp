// Tables, routes and findings, on their way to Python.
#include <nanobind/stl/map.h>
#include <nanobind/stl/string_view.h>

#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

template <class T>
nb::object column_of(const std::vector<T>& values) {
  Grid<T> copy(1, values.size());
  std::ranges::copy(values, copy.begin());
  return nb::cast(give(std::move(copy)))[0];
}

nb::object column_of(const std::vector<std::string>& values) { return nb::cast(values); }
nb::object column_of(const std::vector<Cell>& cells) { return nb::cast(give(cells)); }

/// For each input, the scale and the offset from the caller's values to the study's.
using Scales = std::map<std::string, std::pair<double, double>>;

std::string words_for(const Finding& finding, const Scales& scales,
                      const std::optional<PlainFrame>& frame) {
  Vocabulary vocabulary;
  if (frame) {
    vocabulary.frame = frame_of(*frame);
    vocabulary.extent = vocabulary.frame.describe_extent();
  }
  for (const auto& [input, scale] : scales)
    vocabulary.inputs[input] = {input, scale.first, scale.second};
  return describe(finding, vocabulary);
}

/// An x and a y in each row, and NaN for no cell.
Result<double> centres(const PlainFrame& plain, const Array<std::int64_t>& cells) {
  const Frame frame = frame_of(plain);
  Grid<double> points(cells.shape(0), 2, NAN);
  std::size_t row = 0;
  for (const Cell cell : cells_of(cells)) {
    const Point centre = frame.centre(cell);
    if (cell != kNoCell) std::ranges::copy(std::array{centre.x, centre.y}, points.row(row).begin());
    ++row;
  }
  return give(std::move(points));
}

}  // namespace

Result<bool> give(const BitGrid& cells) {
  Grid<bool> mask(cells.rows(), cells.columns(), false);
  for_each_cell(cells, [&](Cell cell) { mask[cell] = true; });
  return give(std::move(mask));
}

Result<std::int64_t> give(std::span<const Cell> cells) {
  Grid<std::int64_t> points(cells.size(), 2);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    points[Cell{i, 0}] = static_cast<std::int64_t>(cells[i].row);
    points[Cell{i, 1}] = static_cast<std::int64_t>(cells[i].column);
  }
  return give(std::move(points));
}

nb::list give(const Table& table) {
  nb::list columns;
  for (const Column& column : table.columns) {
    columns.append(nb::make_tuple(
        column.name, std::visit([](auto& values) { return column_of(values); }, column.values)));
  }
  return columns;
}

nb::tuple give(const Crowd& crowd) {
  return nb::make_tuple(crowd.isolated, crowd.turned_away, crowd.clearance, crowd.heads_out.times,
                        crowd.heads_out.values, give(crowd.queues), give(crowd.ranking),
                        give(crowd.new_exits));
}

nb::list give(std::vector<std::optional<Route>> routes) {
  nb::list found;
  for (std::optional<Route>& kept : routes) {
    const std::optional<Route> route = std::exchange(kept, {});
    found.append(route ? nb::object(nb::make_tuple(give(route->cells), route->seconds))
                       : nb::none());
  }
  return found;
}

void bind_results(nb::module_& module) {
  nb::class_<Finding>(module, "Finding")
      .def_prop_ro("kind", [](const Finding& self) { return name_of(self.kind); })
      .def_ro("input", &Finding::input)
      .def_ro("count", &Finding::count)
      .def_ro("places", &Finding::places)
      .def_ro("size", &Finding::size)
      .def_ro("heads", &Finding::heads)
      .def_ro("needed", &Finding::needed)
      .def("cells", [](const Finding& self) { return give(self.cells); })
      .def("describe", words_for, nb::arg(), nb::arg().none());
  module.def("centres", centres);
  module.def("free_names",
             [](const std::vector<std::string>& own, const std::vector<std::string>& taken) {
               return free_names(own, taken);
             });
}

}  // namespace mulbul::python
