#include "src/flood/town.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "src/flood/sea.hpp"
#include "src/grid/regions.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"
#include "src/terrain/cut_outs.hpp"
#include "src/terrain/voids.hpp"

namespace mulbul {
namespace detail {
namespace {

using Kind = Finding::Kind;

struct Loss {
  const char* input;
  double least, most;
  double none;  // the value that loses nothing
  Kind out_of_range, unknown;
};

// No rain is as heavy as such a loss, so it is sooner in another unit.
constexpr double kMostLoss = 1;
constexpr Loss kShares{"runoff", 0, 1, 1, Kind::runoff_range, Kind::unknown_runoff};
constexpr Loss kInitial{"initial_loss", 0, kMostLoss, 0, Kind::loss_range, Kind::unknown_loss};
constexpr Loss kCurves{"curve_number", 1, 100, 100, Kind::curve_number_range, Kind::unknown_loss};

/// The values with no loss for those that are unknown; empty if none is.
Grid<double> completed(GridView<const double> values, const Loss& loss, const Terrain& terrain,
                       const BitGrid& roofs, Findings& findings) {
  if (values.size() > 0 &&
      (values.rows() != terrain.rows() || values.columns() != terrain.columns()))
    throw InputError(fmt::format("{} must be of the terrain's size", loss.input));
  Grid<double> whole;
  std::size_t unknown = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] >= loss.least && values[index] <= loss.most) continue;
    const Cell cell = values.cell_at(index);
    const bool is_ground = !std::isnan(terrain.height_at(cell));
    if (!is_ground && (roofs.empty() || !roofs[cell])) continue;
    if (is_ground && !std::isnan(values[index]))
      throw Refusal({loss.out_of_range, loss.input, 1, {}, {cell}, values[index]});
    if (whole.size() == 0) {
      whole = Grid<double>(values.rows(), values.columns());
      std::ranges::copy(values, whole.begin());
    }
    whole[index] = loss.none;
    unknown += is_ground ? 1 : 0;
  }
  if (unknown > 0) findings.push_back({loss.unknown, loss.input, unknown});
  return whole;
}

void add_culverts(const Terrain& terrain, FloodOptions& flood,
                  std::vector<std::size_t>& culvert_of_line, Findings& findings) {
  check_fit(terrain.culverts, terrain.rows(), terrain.columns());
  check_on_map(terrain.culverts, "culverts", findings);
  std::vector<std::string> too_short;
  for (std::size_t i = 0; i < terrain.culverts.size(); ++i) {
    for_each_part(terrain.culverts[i], "culverts", [&](const Place& part) {
      if (part.runs.size() == 1) too_short.push_back(describe(part, "culverts"));
      std::ranges::move(part.stretches(), std::back_inserter(flood.culverts));
    });
    culvert_of_line.resize(flood.culverts.size(), i);
  }
  add_if_any(findings, Kind::short_culverts, "culverts", std::move(too_short));
}

}  // namespace

FloodOptions options_for(const Terrain& terrain, const Places& footprints, const Places& sea,
                         const Execution& execution, std::vector<std::size_t>& culvert_of_line,
                         Findings& findings) {
  const auto cells = [&](const Places& places) {
    return places.empty() ? BitGrid() : cells_of(places, terrain.rows(), terrain.columns());
  };
  FloodOptions flood{.drainage = terrain.drainage(execution),
                     .sizes = terrain.sizes,
                     .height_unit = terrain.unit,
                     .buildings = cells(footprints),
                     .sea = cells(sea)};
  add_culverts(terrain, flood, culvert_of_line, findings);
  if (sea.empty()) return flood;
  BitGrid nodata = nodata_of(terrain);
  if (!flood.buildings.empty()) remove(nodata, flood.buildings);
  check_sea(sea, flood.sea, std::move(nodata), terrain.neighbours, findings);
  return flood;
}

std::vector<Grid<double>> add_losses(const Terrain& terrain, const FloodStudyOptions& options,
                                     FloodOptions& flood, Findings& findings) {
  if (options.initial_loss > kMostLoss)
    throw Refusal(
        {.kind = Kind::loss_range, .input = kInitial.input, .size = options.initial_loss});
  flood.runoff = options.runoff;
  flood.initial_loss = options.initial_loss;
  flood.curve_number = options.curve_number;
  std::vector<Grid<double>> made;
  const auto complete = [&](GridView<const double> given, const Loss& loss) {
    made.push_back(completed(given, loss, terrain, flood.buildings, findings));
    return made.back().size() > 0 ? made.back().view() : given;
  };
  flood.runoff_by_cell = complete(options.runoff_by_cell, kShares);
  flood.initial_loss_by_cell = complete(options.initial_loss_by_cell, kInitial);
  flood.curve_number_by_cell = complete(options.curve_number_by_cell, kCurves);
  return made;
}

}  // namespace detail

Grid<float> sea_onset(const Terrain& terrain, const Places& sea, const Execution& execution) {
  if (sea.empty()) throw Refusal({Finding::Kind::no_sea, "sea"});
  std::vector<std::size_t> lines;
  Findings findings;  // a study makes the same
  const FloodOptions options = detail::options_for(
      terrain, detail::with_cut_outs(terrain, sea, findings), sea, execution, lines, findings);
  return detail::visit_as_reals(terrain, [&](auto heights) {
    auto surface = detail::make_surface(heights, options);
    surface.heights = {};
    const auto stored = detail::find_sea_onset(heights, surface, options);
    Grid<float> levels(stored.rows(), stored.columns());
    std::ranges::transform(stored, levels.begin(), [&](double level) {
      return static_cast<float>(level * terrain.unit + terrain.offset);
    });
    for_each_cell(detail::nodata_of(terrain), [&](Cell cell) { levels[cell] = NAN; });
    return levels;
  });
}

}  // namespace mulbul
