#include "cli/maps/site_map.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "cli/maps/terrain_file.hpp"
#include "io/gis/warp.hpp"
#include "io/text/speed_table.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr std::array kKinds{"text plan",       "MovingAI map", "drawing", "raster of speeds",
                            "raster of costs", "land cover",   "roads",   "open ground"};

/// In metres, on the map's grid; empty without --dem.
Grid<double> read_heights(const GroundArguments& arguments, const Frame& frame, Job& job) {
  if (arguments.dem.empty()) return {};
  gis::RasterFile dem =
      arguments.is_open_ground() ? job.open_first(arguments.dem) : job.open(arguments.dem);
  const double metres = height_unit_of(dem, job).metres;
  const gis::Band& band = dem.band();
  job.name_input("dem", {dem.name(), band.scale * metres, band.offset * metres});
  // The site sees only metres, so it can tell a marker only if that is what is stored.
  if (band.scale * metres == 1 && band.offset == 0) dem.leave_markers_unnoted();
  Grid<double> heights = job.read_onto(dem, frame, Resampling::bilinear).values;
  for (double& height : heights) height *= metres;
  return heights;
}

void read_speed_table(const GroundArguments& arguments, SiteOptions& options, Job& job) {
  const TableFile file = job.open_table(arguments.speed_table, "speed_table");
  text::SpeedTable table = text::read_speed_table(file, file.name, job.notes());
  options.speed_table = std::move(table.speeds);
  if (table.unit && !arguments.speed) options.speed = *table.unit;
  if (table.unit && options.speed != *table.unit)
    job.note(
        fmt::format("{} declares a unit, but its speeds multiply --speed in its place", file.name));
}

Site make_site(const GroundArguments& arguments, GroundSource& source,
               GridView<const double> heights, Job& job) {
  const bool is_plan = source.kind == GroundKind::plan;
  SiteOptions options{
      .cost = arguments.is_cost,
      .speed = arguments.speed.value_or(is_plan || arguments.is_cost ? 1 : kWalkingSpeed),
      .sizes = source.sizes,
      .neighbours =
          job.options().neighbours.value_or(is_plan ? Neighbours::four : Neighbours::eight),
      .cut_corners = arguments.cut_corners,
      .heights = heights,
      .open = job.read_places(arguments.open, source.frame, {.option = "--open"}).places,
      .block = job.read_places(arguments.block, source.frame, {.option = "--block"}).places,
      .snap = arguments.snap,
      .roads = source.kind == GroundKind::roads,
      .road_width = arguments.width,
      .execution = job.execution("preparing")};
  if (!arguments.speed_table.empty()) read_speed_table(arguments, options, job);
  const auto values = std::move(source.values);
  return std::visit([&](const auto& grid) { return Site(grid.view(), options); }, values);
}

std::pair<double, double> range_of(const Site& site, const std::string& name) {
  if (const auto range = site.range()) return *range;
  throw InputError(fmt::format("{}: it is all walls, with no cell to walk on", name));
}

}  // namespace

SiteMap::SiteMap(const GroundArguments& arguments, GroundSource&& source, Job& job)
    : kind_(source.kind),
      frame_(source.frame),
      heights_(read_heights(arguments, frame_, job)),
      site_(make_site(arguments, source, heights_, job)),
      range_(range_of(site_, arguments.name)),
      burning_(std::move(source.burning)),
      person_(source.person),
      needs_network_(source.needs_network) {}

Places SiteMap::plan_fire() const {
  Places fire;
  for_each_cell(burning_,
                [&](Cell cell) { fire.emplace_back(place_at(cell)).where = "the plan's fire"; });
  return fire;
}

gis::PlaceTable SiteMap::plan_person() const {
  if (!person_) return {};
  Place person = place_at(*person_);
  person.where = "the plan's person";
  return {{person},
          {{{"x", "", std::vector{std::to_string(person_->column)}},
            {"y", "", std::vector{std::to_string(person_->row)}}}},
          {},
          {{0, std::vector{static_cast<std::int64_t>(person_->column)}},
           {1, std::vector{static_cast<std::int64_t>(person_->row)}}}};
}

std::string SiteMap::describe() const {
  const auto [least, most] = range_;
  return fmt::format("{}, {} × {} cells, {}{} {}{}", kKinds.at(static_cast<std::size_t>(kind_)),
                     frame_.columns, frame_.rows, least == most ? "" : readable(least) + " to ",
                     readable(most), site_.is_cost() ? "a metre" : "m/s",
                     heights_.size() > 0 ? " on the level" : "");
}

Json SiteMap::to_json() const {
  return {{"kind", kKinds.at(static_cast<std::size_t>(kind_))},
          {"columns", frame_.columns},
          {"rows", frame_.rows},
          {site_.is_cost() ? "least_cost" : "slowest_m_s", range_.first},
          {site_.is_cost() ? "most_cost" : "fastest_m_s", range_.second}};
}

}  // namespace mulbul::cli
