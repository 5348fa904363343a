// A town's terrain as a model, and its water balance.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "src/flood/model.hpp"
#include "src/flood/puddles.hpp"
#include "src/flood/sea.hpp"
#include "src/flood/town.hpp"
#include "src/grid/regions.hpp"
#include "src/places/describe.hpp"
#include "src/terrain/check.hpp"
#include "src/terrain/cut_outs.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

std::vector<double> rains_of(const FloodStudyOptions& options, Findings& findings) {
  std::vector<double> rains;
  const auto is_there = [&](double rain) {
    return std::ranges::count(rains, rain_name(rain), rain_name) > 0;
  };
  for (const double rain : options.rains) {
    detail::check_length(rain, "rain");
    if (is_there(rain))
      throw Refusal(detail::about(Kind::rain_twice, "rain", {rain_name(rain)}, rain));
    rains.push_back(rain);
  }
  const std::optional<double> total = options.storm ? options.storm->total() : std::nullopt;
  if (total && !is_there(*total)) rains.push_back(*total);
  if (rains.empty() && options.sea_level) rains.push_back(0);
  for (const double rain : rains) std::ranges::move(check_rain(rain), std::back_inserter(findings));
  return rains;
}

std::vector<double> floors_of(std::vector<double> floors, std::size_t buildings) {
  if (floors.size() <= 1) floors.resize(buildings, floors.empty() ? 0 : floors[0]);
  if (floors.size() != buildings) throw InputError("give one floor, or one for each building");
  std::ranges::replace_if(
      floors, [](double floor) { return std::isnan(floor); }, 0);
  return floors;
}

}  // namespace

std::string rain_name(double rain) { return fmt::format("{:.9g}mm", rain * 1000); }

Findings check_rain(double rain) {
  constexpr double kMostInADay = 2;  // the record is 1.825 m
  if (rain <= kMostInADay) return {};
  return {{.kind = Kind::unlikely_rain, .input = "rain", .size = rain}};
}

FloodStudy::FloodStudy(const Terrain& terrain, const FloodStudyOptions& options)
    : rains_(rains_of(options, findings_)),
      offset_(terrain.offset),
      neighbours_(terrain.neighbours),
      footprints_(detail::with_cut_outs(terrain, options.sea, findings_)),
      floors_(floors_of(options.floors, footprints_.size())),
      roofs_(cells_of(footprints_, terrain.rows(), terrain.columns())),
      model_(model_of(terrain, options)) {
  list_ponds(options);
  check_holes(terrain, options);
  if (footprints_.empty()) return;
  check_surroundings(terrain);
  is_puddle_ = detail::find_puddles(core(), terrain, roofs_, std::exchange(bare_ponds_, {}));
  std::size_t courtyards = 0;
  for (std::size_t id = 1; id <= model_.pond_count(); ++id)
    courtyards += roofs_[core().ponds().pond(id).spill_point] ? 1 : 0;
  if (courtyards > 0) findings_.push_back({Kind::courtyards, "buildings", courtyards});
}

Flood FloodStudy::model_of(const Terrain& terrain, const FloodStudyOptions& options) {
  const FillOptions drainage = terrain.drainage(options.execution);
  detail::check_terrain(terrain, drainage, findings_);
  check_buildings(drainage.outlets);
  FloodOptions flood = detail::options_for(terrain, footprints_, options.sea, options.execution,
                                           culvert_of_line_, findings_);
  flood.flow = options.flow;
  if (options.sea_level) flood.sea_level = *options.sea_level - offset_;
  if (!options.diverts.empty() && options.diverts.size() != terrain.culverts.size())
    throw InputError("whether a culvert diverts must be said of each, or of none");
  for (const std::size_t culvert : culvert_of_line_)
    flood.diverts.push_back(!options.diverts.empty() && options.diverts[culvert]);
  for (const Place& culvert : terrain.culverts)
    culvert_names_.push_back(detail::describe(culvert, "culverts"));
  const std::vector losses = detail::add_losses(terrain, options, flood, findings_);
  if (!footprints_.empty()) bare_ponds_ = detail::find_bare_ponds(terrain, drainage, roofs_);
  Flood model =
      detail::visit_as_reals(terrain, [&](auto heights) { return Flood(heights, flood); });
  if (options.sea_level && !detail::any(model.submerged()))
    findings_.push_back({.kind = Kind::sea_too_low, .input = "sea", .size = *options.sea_level});
  return model;
}

void FloodStudy::check_holes(const Terrain& terrain, const FloodStudyOptions& options) {
  if (terrain.holes == Holes::hold || !detail::any(core().nodata)) return;
  BitGrid meant = detail::meant_to_drain(terrain, options.sea);
  for (const detail::Link outfall : core().culverts.outfalls)
    meant.set(core().bed.cell_at(outfall.second));
  BitGrid holes = core().nodata;
  detail::remove_regions(holes, meant, neighbours_);
  if (!detail::any(holes)) return;

  BitGrid rims = detail::dilate(holes, neighbours_);
  detail::remove(rims, meant);
  if (options.sea_level) detail::remove(rims, model_.submerged());
  std::vector<double> taken;  // by each outlet
  if (rains_.empty()) {
    const std::vector<detail::Upstream> upstream = core().ponds().upstream();
    for (const detail::Upstream& own : std::span(upstream).subspan(model_.pond_count()))
      taken.push_back(own.area);
  } else {
    taken = model_.balance(std::ranges::max(rains_)).outflows;
  }
  Finding finding{.kind = rains_.empty() ? Kind::holes_drain : Kind::holes_take_water,
                  .input = "dem",
                  .count = detail::for_each_region(std::move(holes), neighbours_)};
  for (std::size_t i = 0; i < taken.size(); ++i)
    finding.size += rims[model_.outlets()[i].cell] ? taken[i] : 0;
  if (finding.size > 0) findings_.push_back(std::move(finding));
}

double FloodStudy::ground_at(Cell cell) const {
  const detail::Bed& bed = core().bed;
  const double height = bed.height(core().number_of(cell));
  return roofs_[cell] ? NAN : height * bed.unit() + offset_;
}

Table FloodStudy::balance(double deeper_than) const {
  std::vector<double> fallen;
  std::vector<double> loss;
  std::vector<double> stored;
  std::vector<double> outflow;
  std::vector<double> flooded;
  for (const double rain : rains_) {
    const WaterBalance water = model_.balance(rain);
    fallen.push_back(water.rain);
    loss.push_back(water.loss);
    stored.push_back(water.stored);
    outflow.push_back(water.outflow);
    flooded.push_back(model_.flooded_area(rain));
  }
  Table table{{{"rain", "mm", rains_},
               {"fallen", "m3", fallen},
               {"loss", "m3", loss},
               {"stored", "m3", stored},
               {"outflow", "m3", outflow},
               {"flooded", "m2", flooded}}};
  table.columns[1].heading = "rain_m3";  // in a file, its unit tells it from the rainfall
  if (!footprints_.empty()) {
    table.columns.emplace_back("buildings_reached", "",
                               count_past(building_onsets(deeper_than), rains_));
  }
  return table;
}

std::vector<double> FloodStudy::areas_past(const SparseGrid<double>& onsets,
                                           std::span<const double> rains) const {
  if (onsets.rows() != roofs_.rows() || onsets.columns() != roofs_.columns())
    throw InputError("the onsets must be of the terrain's size");
  std::vector<double> areas(rains.size() + 1);
  for_each_cell(onsets.cells(), [&](Cell cell) {
    if (core().nodata[cell]) return;
    const double first = core().is_submerged(cell) ? -INFINITY : onsets[cell];
    areas[std::ranges::upper_bound(rains, first) - rains.begin()] +=
        core().bed.sizes().area(cell.row);
  });
  areas.pop_back();
  std::partial_sum(areas.begin(), areas.end(), areas.begin());
  return areas;
}

std::vector<std::int64_t> count_past(std::span<const double> onsets,
                                     std::span<const double> rains) {
  std::vector<std::int64_t> counts;
  for (const double rain : rains)
    counts.push_back(std::ranges::count_if(onsets, [&](double first) { return first < rain; }));
  return counts;
}

}  // namespace mulbul
