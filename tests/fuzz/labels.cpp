// The names, codes and attributes of bands, and FILE:LAYER.
#include <cmath>
#include <set>

#include "io/gis/gdal.hpp"
#include "io/gis/layer_name.hpp"
#include "io/gis/meaning.hpp"
#include "io/text/landscape_bands.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace mulbul::fuzz {
namespace {

/// Of "description|key|value|key|value".
text::BandLabels labels_in(std::string_view line) {
  const std::vector<std::string_view> parts = text::split(line, '|');
  text::BandLabels labels{std::string(parts[0]), {}, line.ends_with('*')};
  for (std::size_t i = 2; i < parts.size(); i += 2) labels.metadata.emplace(parts[i - 1], parts[i]);
  return labels;
}

void check_band(const text::LandscapeBand& band) {
  require(band.scale > 0 && std::isfinite(band.scale), "a band has a scale");
  std::vector<double> values{-9999, -1, 0, 4, 5, 25, 99, 1e300};
  accepted([&] { band.decode(values); });
  require(std::isnan(values[0]), "-9999 is nodata");
}

void try_landscape(const std::vector<std::string_view>& lines) {
  constexpr std::size_t kMostBands = 10;
  std::vector<text::BandLabels> bands(std::min(lines.size(), kMostBands));
  for (std::size_t i = 0; i < bands.size(); ++i) bands[i] = labels_in(lines[i]);
  std::set<std::string> layers;
  for (const text::LandscapeBand& band : text::identify_bands(bands, "landscape", check_message)) {
    require(band.index < bands.size() && layers.insert(band.layer).second, "a layer has one band");
    check_band(band);
  }
  require(layers.contains("fuel"), "a landscape has fuel");
}

void try_layer(const std::vector<std::string_view>& lines) {
  if (lines.size() != 3) return;
  const std::string layer = text::as_seen(lines[0]);  // the program's own word
  const text::LandscapeBand band = text::identify_layer(
      {layer, "layer", labels_in(lines[2]), std::string(lines[1]),
       lines[2].size() % 3 == 0 ? std::nullopt : std::optional(lines[2].size() % 3 == 1), "--unit"},
      check_message);
  require(band.layer == layer, "a layer is what it is given as");
  check_band(band);
}

void try_attributes(std::string_view text) {
  gis::start_gdal();
  const GDALDatasetUniquePtr raster(
      gis::driver_named("MEM").Create("", 1, 1, 1, GDT_Int16, nullptr));
  GDALRasterBand& band = *raster->GetRasterBand(1);
  for (const auto& [key, value] : labels_in("|" + std::string(text)).metadata)
    band.SetMetadataItem(key.c_str(), value.c_str());
  const std::string unit = gis::meaning_of(band, "raster", check_message).unit;
  require(unit.empty() || unit.starts_with("D8 ") || gis::measure_of(unit),
          "a unit is a known one");
}

void try_name(const std::string& name) {
  const gis::LayerName parts = gis::split_layer(name);
  require(parts.joined() == name || parts.file + ':' == name, "a name loses nothing by its split");
}

}  // namespace

/// The first byte picks what is read.
void try_text(std::string_view text) {
  if (text.empty()) return;
  const int kind = text[0] & 3;
  text.remove_prefix(1);
  switch (kind) {
    case 0: return try_landscape(text::split(text, '\n'));
    case 1: return try_layer(text::split(text, '\n'));
    case 2: return try_attributes(text);
    default: return try_name(std::string(text));
  }
}

}  // namespace mulbul::fuzz
