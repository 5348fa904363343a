#include "cli/maps/landscape_file.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <algorithm>

#include "cli/maps/terrain_file.hpp"
#include "io/files/memory.hpp"
#include "io/text/fire_weather.hpp"

namespace mulbul::cli {
namespace {

using Coding = text::LandscapeBand::Coding;

class LayerReader {
 public:
  LayerReader(const LandscapeArguments& arguments, const Frame& frame, Job& job)
      : arguments_(arguments), frame_(frame), job_(job) {}

  void read_first(gis::RasterFile& file) {
    const std::vector<text::BandLabels> labels = file.band_labels();
    if (job_.options().band > 0 || labels.size() == 1) {
      // A landscape's own band has -9999 for nodata, without saying so.
      const auto band =
          text::identify_band(labels[std::max(job_.options().band, 1) - 1], file.name());
      if (band) file.leave_markers_unnoted();
      return keep("fuel", file, file.read_values(), band);
    }
    for (const text::LandscapeBand& band :
         text::identify_bands(labels, file.name(), job_.notes())) {
      if (is_replaced(band.layer)) continue;
      gis::RasterFile one(file.name(), {.band = static_cast<int>(band.index) + 1,
                                        .nodata = job_.options().nodata,
                                        .threads = job_.options().common.threads});
      keep(band.layer, one, one.read_values(), band);
      job_.name_input(band.layer, {fmt::format("{}, band {}", file.name(), band.index + 1)});
    }
  }

  void read_apart(const std::string& layer, const std::string& name) {
    gis::RasterFile file = job_.open(name);
    const text::LandscapeBand band = band_of(layer, file);
    keep(layer, file,
         job_.read_onto(file, frame_, layer == "dem" ? Resampling::bilinear : Resampling::nearest)
             .values,
         band);
  }

  GridView<const float> operator[](const std::string& layer) { return grids_[layer].view(); }
  Grid<float> take(const std::string& layer) { return std::move(grids_[layer]); }
  [[nodiscard]] bool slope_in_percent() const { return slope_in_percent_; }

 private:
  [[nodiscard]] bool is_given(const std::string& layer) const {
    return layer != "fuel" && !arguments_.rasters.at(layer).empty();
  }
  [[nodiscard]] bool is_replaced(const std::string& layer) const {
    return is_given(layer) || (is_given("dem") && (layer == "slope" || layer == "aspect"));
  }

  text::LandscapeBand band_of(const std::string& layer, const gis::RasterFile& file) {
    if (layer == "dem") return {.layer = layer, .scale = height_unit_of(file, job_).metres};
    return text::identify_layer({layer, file.name(), file.band_labels()[0], file.band().unit,
                                 arguments_.slope_in_percent, "--slope-unit"},
                                job_.notes());
  }

  void keep(const std::string& layer, const gis::RasterFile& file, Grid<double> values,
            const std::optional<text::LandscapeBand>& band) {
    job_.name_input(layer, {file.name()});
    if (band) band->decode({values.data(), values.size()});
    slope_in_percent_ = slope_in_percent_ || (band && band->coding == Coding::percent_slope);
    std::ranges::copy(values, (grids_[layer] = {values.rows(), values.columns()}).begin());
  }

  const LandscapeArguments& arguments_;
  const Frame& frame_;
  Job& job_;
  std::map<std::string, Grid<float>> grids_;
  bool slope_in_percent_ = false;
};

}  // namespace

void LandscapeArguments::add_to(CLI::App& command) {
  command.option_defaults()->group("The landscape");
  const auto add_raster = [&](const std::string& layer, const std::string& help) {
    std::string option = "--" + layer;
    std::ranges::replace(option, '_', '-');
    return add_path(command, option, layer == "dem" ? "DEM" : "RASTER", rasters[layer], help);
  };
  CLI::Option* const dem = add_raster("dem", "Heights, which give the slope");
  CLI::Option* const slope = add_raster("slope", "Or the slope itself")->excludes(dem);
  add_choice(command, "--slope-unit", {"degrees", "percent"}, "If that raster declares none",
             [this](std::size_t choice) { slope_in_percent = choice == 1; })
      ->needs(slope);
  add_raster("aspect", "Where the slope faces, in degrees from north")->excludes(dem);
  add_raster("canopy_cover", "In percent; with a height, it shelters from wind");
  add_raster("canopy_height", "In metres, unless it declares a unit");
  add_raster("canopy_base", "The same; with a density, the crowns can burn");
  add_raster("canopy_density", "In kg/m³");
  add_value(command, "--foliar-moisture", "N", "Of the crowns, in percent (default: 100)",
            [this](const std::string& text) {
              foliar_moisture =
                  parse_number(text.ends_with('%') ? text.substr(0, text.size() - 1) : text,
                               "--foliar-moisture");
            });
  add_path(command, "--fuel-models", "CSV", fuel_models, "Your own, besides the 53 standard ones");
  add_places(command, "--block", block, "Fuel breaks");
}

gis::RasterFile open_fuel(const LandscapeArguments& arguments, Job& job) {
  return job.open(job.options().first_grid(arguments.fuel), std::max(job.options().band, 1),
                  job.options().nodata, "--nodata");
}

LandscapeMap read_landscape(const LandscapeArguments& arguments, gis::RasterFile& fuel, Job& job) {
  constexpr double kCellBytes = 64;
  const Frame& frame = fuel.frame();
  if (fuel.is_colour() && job.options().band == 0)
    throw InputError(
        fuel.name() +
        ": it is a colour picture; use the raster of fuel models that it was drawn from");
  files::require_memory(fuel.name(), static_cast<double>(frame.rows),
                        static_cast<double>(frame.columns), kCellBytes);
  LandscapeLayers layers{
      .block = job.read_places(arguments.block, frame, {.option = "--block"}).places,
      .foliar_moisture = arguments.foliar_moisture,
      .sizes = job.cell_sizes(frame, fuel.name()),
      .compass = compass_of(frame, gis::facts_of(frame.crs)),
      .execution = job.execution("preparing")};
  if (!arguments.fuel_models.empty()) {
    const TableFile table = job.open_table(arguments.fuel_models);
    layers.fuel_models = text::read_fuel_models(table, table.name);
  }
  LayerReader reader(arguments, frame, job);
  reader.read_first(fuel);
  for (const auto& [layer, name] : arguments.rasters) {
    if (!name.empty()) reader.read_apart(layer, name);
  }
  layers.fuel = reader["fuel"];
  layers.heights = reader["dem"];
  layers.slope = reader["slope"];
  layers.slope_in_percent = reader.slope_in_percent();
  layers.aspect = reader["aspect"];
  layers.canopy_cover = reader["canopy_cover"];
  layers.canopy_height = reader["canopy_height"];
  layers.canopy_base = reader["canopy_base"];
  layers.canopy_density = reader["canopy_density"];
  return {Landscape(layers), reader.take("dem")};
}

}  // namespace mulbul::cli
