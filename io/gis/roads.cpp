#include "io/gis/roads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/files/memory.hpp"
#include "io/gis/features.hpp"
#include "io/gis/frame.hpp"
#include "io/gis/gdal.hpp"
#include "io/gis/layers.hpp"
#include "io/gis/reproject.hpp"
#include "io/gis/shapes.hpp"
#include "io/gis/tables.hpp"
#include "io/gis/wrapped.hpp"
#include "io/text/road_fields.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::gis {

bool holds_vectors(const std::string& name) {
  const LayerFile file(split_layer(name));
  const bool has_layers = !file.layers([](OGRLayer&) { return true; }).empty();
  // GDAL opens no table whose title is one word, nor any in an archive.
  if (!has_layers && extension_of(file.name().file) != ".txt" && file.name().layer.empty() &&
      GDALIdentifyDriverEx(raster_within(name).c_str(), GDAL_OF_RASTER, nullptr, nullptr) ==
          nullptr)
    return text_table_in(file.name()).has_value();
  return has_layers && (!file.name().layer.empty() || !file.has_rasters());
}

std::optional<RoadFile> read_roads(const std::string& name, const RoadFileOptions& options) {
  const std::optional<Features> roads = read_features(
      name, {.role = "roads", .of_lines = true, .where = options.where, .note = options.note});
  if (!roads) return std::nullopt;
  if (std::ranges::all_of(roads->features,
                          [](const Feature& road) { return road.geometry->getDimension() == 0; })) {
    throw InputError(
        fmt::format("{}: it has only points, but ground needs lines or areas to walk on", name));
  }
  if (!options.cell)
    throw InputError(fmt::format(
        "{}: roads need --cell-size, such as 5m, for the grid that they are drawn on", name));
  std::vector<Geometry> lines;
  text::Fields nowhere;
  for (const Feature& road : roads->features) {
    lines.push_back(shapes_of(*road.geometry));
    if (road.is_nowhere()) nowhere.push_back(road.where);
  }
  if (!nowhere.empty())
    options.note(fmt::format("left out, for having no coordinates: {}", listed(nowhere)));
  const std::string crs = believable_crs(*roads, options.note);
  RoadOptions how{
      .cell = *options.cell, .width = options.width, .crs = crs, .period = period_of(crs)};
  how.measure = [&](const Frame& frame) { return spacing_of(frame, facts_of(crs), name).sizes(); };
  how.check_size = [&](double rows, double columns) {
    try {
      files::require_memory(name, rows, columns, options.cell_bytes);
    } catch (const InputError& error) {
      // Roads in degrees that span 1000 km are more likely a plan that spans 10 m.
      const double span = std::max(rows * how.cell.height(0), columns * how.cell.width(0));
      if (span < 1e6 || crs.empty() || crs_from(crs).IsGeographic() == 0) throw;
      throw InputError(fmt::format(
          "{}. Its coordinates count as degrees, as GeoJSON's do unless it names a CRS, so the "
          "roads span {} km; if they are local metres, save it as a CSV with a WKT column, or in a "
          "CRS in metres",
          error.what(), readable(span / 1000)));
    }
  };
  how.rasteriser = rasterise;
  const bool needs_network = std::ranges::any_of(roads->features, [&](const Feature& road) {
    return text::needs_network(roads->columns, road.fields);
  });
  return RoadFile{draw_roads(lines, how), roads->files, needs_network};
}

}  // namespace mulbul::gis
