#include "io/text/landscape_bands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "mulbul/error.hpp"

namespace mulbul::text {
namespace {

using Coding = LandscapeBand::Coding;

struct Theme {
  const char* layer;
  const char* unit_key;  // of the .lcp
  const char* pattern;   // of LANDFIRE's name, or a plain one
  double scale;          // as LANDFIRE stores it
};

/// In FlamMap's order.
constexpr std::array kThemes{
    Theme{"dem", "ELEVATION_UNIT", "elev|elevation", 1},
    Theme{"slope", "SLOPE_UNIT", "slpd|slpp|slp|slope", 1},
    Theme{"aspect", "ASPECT_UNIT", "asp|aspect", 1},
    Theme{"fuel", "FUEL_MODEL_OPTION", "fbfm|fbfm13|fbfm40|f40|f13|fuel", 1},
    Theme{"canopy_cover", "CANOPY_COV_UNIT", "cc|canopy.cover", 1},
    Theme{"canopy_height", "CANOPY_HT_UNIT", "ch|canopy.height|stand.height", 0.1},
    Theme{"canopy_base", "CBH_UNIT", "cbh|(canopy|crown).base", 0.1},
    Theme{"canopy_density", "CBD_UNIT", "cbd|(canopy|crown).(bulk|density)", 0.01}};

const std::regex& pattern_of(const Theme& theme) {
  static const auto kPatterns = [] {
    std::array<std::regex, kThemes.size()> patterns;
    for (std::size_t i = 0; i < kThemes.size(); ++i)
      patterns.at(i) = fmt::format("(^|[^a-z])({})([^a-z]|$)", kThemes.at(i).pattern);
    return patterns;
  }();
  return kPatterns.at(static_cast<std::size_t>(&theme - kThemes.data()));
}

/// By the codes of the `.lcp`'s header.
LandscapeBand coded(const Theme& theme, const std::string& code, std::string_view name) {
  constexpr double kFoot = 0.3048;
  constexpr double kPound = 16.018463;  // a cubic foot, in kg/m³
  using Units = std::vector<std::pair<double, Coding>>;
  constexpr std::pair kPlain{1.0, Coding::plain};
  const auto scaled = [](std::initializer_list<double> scales) {
    Units units;
    for (const double scale : scales) units.emplace_back(scale, Coding::plain);
    return units;
  };
  const Units lengths = scaled({NAN, 1, kFoot, 0.1, kFoot / 10});
  const std::array<Units, kThemes.size()> all{
      scaled({1, kFoot}),
      Units{kPlain, {1, Coding::percent_slope}},
      Units{{1, Coding::grass_classes}, {1, Coding::grass_degrees}, kPlain},
      scaled({1, 1}),
      Units{{1, Coding::cover_classes}, kPlain},
      lengths,
      lengths,
      scaled({NAN, 1, kPound, 0.01, kPound / 1000})};
  const Units& units = all.at(static_cast<std::size_t>(&theme - kThemes.data()));
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (code == std::to_string(i) && !std::isnan(units[i].first))
      return {0, theme.layer, units[i].first, units[i].second};
  }
  if (std::string_view(theme.layer) == "fuel") {
    throw InputError(
        fmt::format("{}: its fuels are codes that need a conversion file; save it again with the "
                    "models' own numbers",
                    name));
  }
  throw InputError(fmt::format("{}: its {} is {}, which is no unit known here", name,
                               theme.unit_key, describe_text(code)));
}

bool is_in_percent(const LoneLayer& slope, const Note& note) {
  const bool is_percent = mentions(slope.unit, {"%", "percent"});
  if (is_percent || mentions(slope.unit, {"deg", "°"})) {
    if (slope.slope_in_percent == !is_percent)
      note(fmt::format("{} declares its slopes in {}, so {} is not used", slope.name,
                       as_seen(slope.unit), slope.slope_option));
    return is_percent;
  }
  if (slope.slope_in_percent) return *slope.slope_in_percent;
  throw InputError(fmt::format(
      "{}: it does not say whether its slopes are in degrees or in percent; give one as {}",
      slope.name, slope.slope_option));
}

}  // namespace

void LandscapeBand::decode(std::span<double> values) const {
  constexpr std::array kCovers{0.0, 10.0, 30.0, 60.0, 75.0};
  for (double& value : values) {
    if (value == -9999 || std::isnan(value)) {
      value = NAN;
    } else if (coding == Coding::grass_classes) {
      value = value == 25 ? -1 : std::fmod(450 - 15 * (value - 1), 360);
    } else if (coding == Coding::grass_degrees) {
      value = value < 0 ? value : std::fmod(450 - value, 360);
    } else if (coding == Coding::cover_classes) {
      const bool is_class = value >= 0 && value < kCovers.size();
      value = is_class ? kCovers.at(static_cast<std::size_t>(value)) : value == 99 ? 0 : NAN;
    } else if (!assumed_of.empty() && scale != 1 && value != std::trunc(value)) {
      throw InputError(
          fmt::format("{}: its {} has fractions such as {:g}, so it is not in LANDFIRE's whole "
                      "tenths or hundredths; give that band as a raster of its own",
                      assumed_of, layer, value));
    } else {
      value *= scale;
    }
  }
}

std::optional<LandscapeBand> identify_band(const BandLabels& labels, std::string_view name) {
  constexpr std::size_t kLongest = 100;
  for (const Theme& theme : kThemes) {
    if (const auto code = labels.metadata.find(theme.unit_key); code != labels.metadata.end())
      return coded(theme, code->second, name);
  }
  const std::string words = lower_case(labels.description.substr(0, kLongest));
  for (const Theme& theme : kThemes) {
    if (!std::regex_search(words, pattern_of(theme))) continue;
    const bool is_percent =
        std::string_view(theme.layer) == "slope" && mentions(words, {"slpp", "percent", "%"});
    return LandscapeBand{0, theme.layer, labels.is_scaled ? 1 : theme.scale,
                         is_percent ? Coding::percent_slope : Coding::plain, std::string(name)};
  }
  return std::nullopt;
}

LandscapeBand identify_layer(const LoneLayer& raster, const Note& note) {
  const auto& [layer, name, labels, unit, in_percent, option] = raster;
  // A plain name such as "slope" tells no unit, but LANDFIRE's and a landscape's do.
  const bool is_official = labels.description.starts_with("LF") ||
                           labels.description.starts_with("US_") ||
                           std::ranges::any_of(kThemes, [&](const Theme& theme) {
                             return raster.labels.metadata.contains(theme.unit_key);
                           });
  if (const auto known = identify_band(labels, name); is_official && known) {
    if (known->layer == layer) return *known;
    throw InputError(
        fmt::format("{}: it is given as {}, but is labelled as {}", name, layer, known->layer));
  }
  LandscapeBand band{.layer = layer};
  if (layer == "slope")
    band.coding = is_in_percent(raster, note) ? Coding::percent_slope : Coding::plain;
  if (layer == "canopy_height" || layer == "canopy_base") {
    if (unit.empty())
      note(name +
           " declares no unit, so metres are assumed; LANDFIRE's are tenths, which gdal_translate "
           "-a_scale 0.1 declares");
    band.scale = parse_unit(unit.empty() ? "m" : unit, Dimension::length, name);
  }
  if ((layer == "aspect" && mentions(unit, {"rad"})) ||
      (layer == "canopy_density" && mentions(unit, {"lb", "100"}))) {
    throw InputError(fmt::format("{}: it is in {}; convert it to {}", name, describe_text(unit),
                                 layer == "aspect" ? "degrees" : "kg/m³"));
  }
  return band;
}

std::vector<LandscapeBand> identify_bands(std::span<const BandLabels> bands, std::string_view name,
                                          const Note& note) {
  if (bands.size() == 1) return {{0, "fuel"}};
  std::vector<LandscapeBand> found;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    std::optional<LandscapeBand> band = identify_band(bands[i], name);
    if (!band) {
      others.push_back(std::to_string(i + 1));
      continue;
    }
    if (std::ranges::count(found, band->layer, &LandscapeBand::layer) > 0)
      throw InputError(fmt::format("{}: it has two bands of {}; keep one", name, band->layer));
    band->index = i;
    found.push_back(*band);
  }
  constexpr std::size_t kWithoutCrowns = 5;
  if (found.empty() && (bands.size() == kWithoutCrowns || bands.size() >= kThemes.size())) {
    for (std::size_t i = 0; i < std::min(bands.size(), kThemes.size()); ++i)
      found.push_back({i, kThemes.at(i).layer, bands[i].is_scaled ? 1 : kThemes.at(i).scale,
                       Coding::plain, std::string(name)});
    note(
        fmt::format("{} does not name its bands, so they are taken in FlamMap's order: elevation, "
                    "slope, aspect, fuel, cover, height, base, density",
                    name));
  } else if (!others.empty() && found.size() < kThemes.size()) {
    note(fmt::format("{}: these bands are not used, since their names are not known: {}", name,
                     listed(others)));
  }
  if (std::ranges::count(found, "fuel", &LandscapeBand::layer) == 0)
    throw InputError(
        fmt::format("{}: none of its {} bands is named as fuel models; choose that band, and give "
                    "the others apart",
                    name, bands.size()));
  if (!bands[found[0].index].metadata.contains("ELEVATION_UNIT"))
    note(fmt::format(
        "{} is taken to be in LANDFIRE's units: heights in m, slopes in degrees unless named as "
        "percent, and unless it declares a scale, the canopy in m × 10 and kg/m³ × 100",
        name));
  return found;
}

}  // namespace mulbul::text
