#include "mulbul/flood.hpp"

#include <nanobind/stl/tuple.h>

#include <array>

#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

template <class T>
void bind_constructor(nb::class_<Flood>& flood) {
  flood.def(
      "__init__",
      [](Flood* self, const Array<T>& heights, const FillOptions& drainage, const CellSizes& sizes,
         double height_unit, bool steepest, double runoff,
         const std::optional<Array<double>>& runoff_by_cell, const Mask& buildings,
         const std::vector<Array<std::int64_t>>& culverts) {
        interruptibly(drainage.execution.threads, [&](const Execution& execution) {
          FloodOptions options{.drainage = drainage,
                               .sizes = sizes,
                               .height_unit = height_unit,
                               .flow = steepest ? Flow::steepest : Flow::lowest,
                               .runoff = runoff,
                               .runoff_by_cell = view_of(runoff_by_cell),
                               .buildings = bits_of(buildings)};
          options.drainage.execution = execution;
          for (const auto& line : culverts) options.culverts.push_back(cells_of(line));
          new (self) Flood(view_of(heights), options);
        });
      },
      nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
      nb::arg().none(), nb::arg().none(), nb::arg());
}

/// A row for each pond, in the order of `POND` in _flood.py. Doubles hold its integers exactly.
Grid<double> pond_table(const Flood& flood) {
  constexpr std::size_t kColumns = 12;
  const auto real = [](std::size_t whole) { return static_cast<double>(whole); };
  Grid<double> table(flood.ponds().size(), kColumns);
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const Pond& pond = flood.ponds()[i];
    const std::array<double, kColumns> row{real(i + 1),
                                           pond.area,
                                           pond.capacity,
                                           pond.deepest,
                                           real(pond.deepest_point.row),
                                           real(pond.deepest_point.column),
                                           pond.spill_height,
                                           real(pond.spill_point.row),
                                           real(pond.spill_point.column),
                                           pond.catchment,
                                           real(pond.spills_into),
                                           pond.full_at};
    std::ranges::copy(row, table.row(i).begin());
  }
  return table;
}

auto balance(const Flood& flood, double rain) {
  const WaterBalance water = without_gil([&] { return flood.balance(rain); });
  Grid<double> ponds(2, water.ponds.size());
  std::ranges::transform(water.ponds, ponds.row(0).begin(), &WaterBalance::InPond::volume);
  std::ranges::transform(water.ponds, ponds.row(1).begin(), &WaterBalance::InPond::spilled_in);
  return std::tuple{water.rain, water.loss, water.stored, water.outflow, give(std::move(ponds))};
}

}  // namespace

void bind_flood(nb::module_& module) {
  nb::class_<Flood> flood(module, "Flood");
  bind_constructor<float>(flood);
  bind_constructor<double>(flood);
  flood.def("depth", [](const Flood& self, double rain) {
    return give(without_gil([&] { return self.depth(rain); }));
  });
  flood.def("onset", [](const Flood& self, double deeper_than) {
    return give(without_gil([&] { return self.onset(deeper_than); }));
  });
  flood.def("catchments",
            [](const Flood& self) { return give(without_gil([&] { return self.catchments(); })); });
  flood.def("ponds",
            [](const Flood& self) { return give(without_gil([&] { return pond_table(self); })); });
  flood.def("balance", balance);
}

}  // namespace mulbul::python
