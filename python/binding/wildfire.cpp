#include "mulbul/wildfire.hpp"

#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>

#include "io/text/fire_weather.hpp"
#include "io/text/landscape_bands.hpp"
#include "io/text/series.hpp"
#include "io/text/text_input.hpp"
#include "mulbul/hazard_tags.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

using Percents = std::vector<double>;
using PlainWind = std::tuple<double, double, double>;
using PlainScenario = std::tuple<std::optional<double>, std::optional<double>,
                                 std::optional<Percents>, PlaceList, double>;
using Tell = std::function<void(std::string)>;

Note note_of(const Tell& tell) {
  return [&tell](std::string_view message) { tell(std::string(message)); };
}

Landscape make_landscape(const std::map<std::string, Array<float>>& grids, bool slope_in_percent,
                         const std::vector<FuelModel>& models, const PlaceList& block,
                         double foliar, const Sizes& sizes, const Compass& compass,
                         unsigned threads) {
  const auto grid = [&](const std::string& name) {
    return grids.contains(name) ? view_of<float>(grids.at(name)) : GridView<const float>();
  };
  return without_gil([&] {
    return Landscape({grid("fuel"),
                      models,
                      block.places,
                      grid("dem"),
                      grid("slope"),
                      slope_in_percent,
                      grid("aspect"),
                      grid("canopy_cover"),
                      grid("canopy_height"),
                      grid("canopy_base"),
                      grid("canopy_density"),
                      foliar,
                      sizes.sizes,
                      compass,
                      {threads}});
  });
}

auto burn(const Landscape& landscape, const PlaceList& ignitions, double until,
          std::optional<double> every,
          const std::pair<std::optional<double>, std::optional<double>>& wind,
          const std::vector<PlainWind>& weather, int height, bool limit,
          const std::map<int, Percents>& moisture, const PlaceList& protect,
          std::optional<double> trigger, const std::vector<PlainScenario>& scenarios,
          bool behaviour, unsigned threads) {
  WildfireOptions options{.ignitions = ignitions.places,
                          .until = until,
                          .every = every,
                          .wind = wind.first,
                          .wind_from = wind.second,
                          .wind_height = static_cast<WindHeight>(height),
                          .wind_limit = limit,
                          .protect = protect.places,
                          .trigger = trigger,
                          .behaviour = behaviour};
  for (const auto& [speed, from, start] : weather) options.weather.push_back({speed, from, start});
  for (const auto& [number, percents] : moisture) options.moisture[number] = Moisture::of(percents);
  for (const auto& [speed, from, percents, places, weight] : scenarios) {
    options.scenarios.push_back({speed, from,
                                 percents ? std::optional(Moisture::of(*percents)) : std::nullopt,
                                 places.places, weight});
  }
  Wildfire fire = interruptibly(threads, [&](const Execution& execution) {
    options.execution = execution;
    return wildfire(landscape, options);
  });
  nb::dict grids;
  FireBehaviour& head = fire.behaviour;
  for (const auto& [name, grid] : {std::pair("arrival", &fire.arrival),
                                   {"lead_time", &fire.lead_time},
                                   {"probability", &fire.probability},
                                   {"rate", &head.rate},
                                   {"heading", &head.heading},
                                   {"flame", &head.flame},
                                   {"intensity", &head.intensity}}) {
    if (grid->size() > 0) grids[name] = give(std::move(*grid));
  }
  if (head.type.size() > 0) {
    Grid<std::uint8_t> types(head.type.rows(), head.type.columns());
    std::memcpy(types.data(), head.type.data(), types.size());
    grids["fire_type"] = give(std::move(types));
  }
  return std::tuple(grids, give(fire.perimeters), give(fire.trigger), give(fire.protect),
                    fire.findings);
}

std::vector<PlainWind> read_weather(const std::string& path, const std::string& ten_metres,
                                    const Tell& tell) {
  std::vector<Wind> winds;
  if (text::is_wxs(path)) {
    text::TextInput input(path);
    winds = text::read_wxs(input, ten_metres, note_of(tell));
  } else {
    winds = text::read_winds(
        [&](const text::IsHeader& is_header) { return text::read_csv(path, is_header); }, path,
        note_of(tell));
  }
  std::vector<PlainWind> plain;
  plain.reserve(winds.size());
  for (const auto& [speed, from, start] : winds) plain.emplace_back(speed, from, start);
  return plain;
}

std::map<int, Percents> read_moisture(const std::string& path) {
  text::TextInput input(path);
  std::map<int, Percents> all;
  for (const auto& [number, m] : text::read_fms(input))
    all[number] = {m.dead_1h, m.dead_10h, m.dead_100h, m.live_herb, m.live_woody};
  return all;
}

void bind_landscape_bands(nb::module_& module) {
  using text::LandscapeBand;
  using Labels = std::tuple<std::string, std::map<std::string, std::string>, bool>;
  nb::class_<LandscapeBand>(module, "LandscapeBand")
      .def_ro("index", &LandscapeBand::index)
      .def_ro("layer", &LandscapeBand::layer)
      .def_prop_ro("in_percent",
                   [](const LandscapeBand& self) {
                     return self.coding == LandscapeBand::Coding::percent_slope;
                   })
      .def("decode", [](const LandscapeBand& self, const Array<double>& stored) {
        Grid<double> values(stored.shape(0), stored.shape(1));
        std::ranges::copy(view_of<double>(stored), values.begin());
        self.decode({values.data(), values.size()});
        return give(std::move(values));
      });
  module.def(
      "identify_layer",
      [](const std::string& layer, const Labels& labels, const std::string& unit,
         std::optional<bool> in_percent, const Tell& tell) {
        return text::identify_layer({layer, layer, std::make_from_tuple<text::BandLabels>(labels),
                                     unit, in_percent, "slope_unit"},
                                    note_of(tell));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("identify_bands",
             [](const std::vector<Labels>& given, const std::string& name, const Tell& tell) {
               std::vector<text::BandLabels> bands;
               bands.reserve(given.size());
               for (const auto& [description, metadata, is_scaled] : given)
                 bands.push_back({description, metadata, is_scaled});
               return text::identify_bands(bands, name, note_of(tell));
             });
}

}  // namespace

void bind_wildfire(nb::module_& module) {
  const nb::arg any;
  const auto maybe = nb::arg().none();
  const nb::class_<FuelModel> model(module, "FuelModel");
  nb::class_<Landscape>(module, "Landscape")
      .def_static("of", make_landscape)
      .def("burn", burn, any, any, maybe, any, any, any, any, any, any, maybe, any, any, any);
  module.def("hazard_tags", hazard_tags);
  module.attr("hazard_class_label") = kHazardClassLabel;
  module.def("pond_tags", pond_tags);
  module.def("read_weather", read_weather);
  module.def("read_moisture", read_moisture);
  module.def("fuel_models_in", [](const std::string& table, const std::string& name) {
    return text::read_fuel_models(
        [&](const text::IsHeader& is_header) {
          text::TextInput input(name, table);
          return text::read_csv(input, is_header);
        },
        name);
  });
  module.def("parse_bearing", [](const std::string& text, const std::string& what) {
    return text::parse_bearing(text, what);
  });
  bind_landscape_bands(module);
}

}  // namespace mulbul::python
