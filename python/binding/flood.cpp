#include "io/text/columns.hpp"
#include "mulbul/flood_study.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

/// A number for all cells, and a grid that has one for each.
template <class Number>
using ByCell = std::pair<Number, Field>;

void make_study(FloodStudy* self, const HeldTerrain& held, const std::vector<double>& rains,
                const std::optional<Storm>& storm, bool steepest, const ByCell<double>& runoff,
                const ByCell<double>& initial_loss,
                const ByCell<std::optional<double>>& curve_number, const PlaceList& sea,
                std::optional<double> sea_level, const std::vector<double>& floors,
                const std::vector<bool>& diverts, double min_depth, double min_volume,
                unsigned threads) {
  interruptibly(threads, [&](const Execution& execution) {
    new (self) FloodStudy(held.terrain, {.rains = rains,
                                         .storm = storm,
                                         .flow = steepest ? Flow::steepest : Flow::lowest,
                                         .runoff = runoff.first,
                                         .runoff_by_cell = view_of(runoff.second),
                                         .initial_loss = initial_loss.first,
                                         .initial_loss_by_cell = view_of(initial_loss.second),
                                         .curve_number = curve_number.first,
                                         .curve_number_by_cell = view_of(curve_number.second),
                                         .sea = sea.places,
                                         .sea_level = sea_level,
                                         .floors = floors,
                                         .diverts = diverts,
                                         .min_depth = min_depth,
                                         .min_volume = min_volume,
                                         .execution = execution});
  });
}

auto balance(const FloodStudy& study, double rain) {
  const WaterBalance water = without_gil([&] { return study.model().balance(rain); });
  Grid<double> ponds(2, water.ponds.size());
  std::ranges::transform(water.ponds, ponds.row(0).begin(), &WaterBalance::InPond::volume);
  std::ranges::transform(water.ponds, ponds.row(1).begin(), &WaterBalance::InPond::spilled_in);
  return std::tuple{water.rain, water.loss, water.stored, water.outflow, give(std::move(ponds))};
}

auto arrival(const FloodStudy& study, const Storm& storm, double deeper_than) {
  Findings findings;
  Grid<double> times = without_gil([&] {
    findings = study.check_arrival(deeper_than, storm);
    return study.arrival(deeper_than, storm).dense();
  });
  return std::pair(give(std::move(times)), std::move(findings));
}

auto water(const FloodStudy& study, double rain, double deeper_than) {
  const DeepWater found = without_gil([&] { return study.water(rain, deeper_than); });
  return std::pair(give(found.table), give(found.ids.dense()));
}

auto flow_paths(const FloodStudy& study, std::optional<double> min_flow) {
  FlowPaths found = without_gil([&] { return study.flow_paths(min_flow); });
  return std::pair(give(found.table), give(std::move(found.lines)));
}

auto culverts(const FloodStudy& study) {
  const CulvertFlows found = without_gil([&] { return study.culverts(); });
  return std::pair(give(found.table), found.findings);
}

template <auto id_at>
auto ids(const FloodStudy& study) {
  return give(without_gil([&] {
    Grid<std::int32_t> all(study.roofs().rows(), study.roofs().columns());
    for (std::size_t row = 0; row < all.rows(); ++row) {
      for (std::size_t column = 0; column < all.columns(); ++column)
        all[{row, column}] = (study.*id_at)({row, column});
    }
    return all;
  }));
}

template <auto method, class... Arguments>
auto of_study(const FloodStudy& study, Arguments... arguments) {
  return give(without_gil([&] { return (study.*method)(arguments...); }));
}

void bind_storm(nb::module_& module) {
  using Values = std::vector<double>;
  nb::class_<Storm>(module, "Storm")
      .def_static("steady", Storm::steady, nb::arg(), nb::arg().none())
      .def_static("of_intensities",
                  [](const Values& times, const Values& rates) {
                    return Storm::of_intensities({times, rates});
                  })
      .def_static("of_depths",
                  [](const Values& times, const Values& depths) {
                    return Storm::of_depths({times, depths});
                  })
      .def("total", &Storm::total);
}

}  // namespace

void bind_flood(nb::module_& module) {
  bind_storm(module);
  const nb::arg any;
  const auto maybe = nb::arg().none();
  nb::class_<FloodStudy>(module, "FloodStudy")
      .def("__init__", make_study, any, any, maybe, any, any, any, any, any, maybe, any, any, any,
           any, any)
      .def("findings", [](const FloodStudy& self) { return self.findings(); })
      .def("rains", [](const FloodStudy& self) { return self.rains(); })
      .def("depth",
           [](const FloodStudy& self, double rain) {
             return give(without_gil([&] { return self.model().depth(rain); }));
           })
      .def("flow",
           [](const FloodStudy& self, double rain) {
             return give(without_gil([&] { return self.model().flow(rain); }));
           })
      .def("onset",
           [](const FloodStudy& self, double deeper_than) {
             return give(without_gil([&] { return self.model().onset(deeper_than); }));
           })
      .def("catchments",
           [](const FloodStudy& self) {
             return give(without_gil([&] { return self.model().catchments(); }));
           })
      .def("check_ranking", &FloodStudy::check_ranking, nb::call_guard<nb::gil_scoped_release>())
      .def("arrival", arrival)
      .def("balance", balance)
      .def("water", water)
      .def("flow_paths", flow_paths, maybe)
      .def("culverts", culverts)
      .def("pond_cells", ids<&FloodStudy::pond_at>)
      .def("catchment_cells", ids<&FloodStudy::catchment_at>)
      .def("ponds", of_study<&FloodStudy::ponds>)
      .def("listed_catchments", of_study<&FloodStudy::catchments>)
      .def("outflows", of_study<&FloodStudy::outflows>)
      .def("buildings", of_study<&FloodStudy::buildings, double>)
      .def("balances", of_study<&FloodStudy::balance, double>);
  module.def("sea_onset", [](const HeldTerrain& held, const PlaceList& sea, unsigned threads) {
    return give(interruptibly(threads, [&](const Execution& execution) {
      return sea_onset(held.terrain, sea.places, execution);
    }));
  });
  module.def("check_rain", check_rain);
  module.def("truth_of", [](const std::string& field) { return text::truth_of(field); });
  module.def("length_in", [](const std::string& heading) {
    return text::unit_in(heading, text::Dimension::length);
  });
}

}  // namespace mulbul::python
