#include "cli/maps/ground_source.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <algorithm>

#include "cli/description.hpp"
#include "io/files/memory.hpp"
#include "io/gis/drawing.hpp"
#include "io/gis/roads.hpp"
#include "io/puzzles/floor_map.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

using text::Dimension;

void require_memory(const std::string& name, const Frame& frame, double cell_bytes) {
  files::require_memory(name, static_cast<double>(frame.rows), static_cast<double>(frame.columns),
                        cell_bytes);
}

GroundSource from_text(text::FloorMap map, const std::string& name, double cell_bytes, Job& job) {
  const Frame frame{map.open.rows(), map.open.columns()};
  require_memory(name, frame, cell_bytes);
  const CellSizes sizes =
      map.is_plan ? job.options().cell_sizes.value_or(CellSizes()) : job.cell_sizes(frame, name);
  return {map.is_plan ? GroundKind::plan : GroundKind::moving_ai,
          frame,
          sizes,
          speeds_on(map.open),
          std::move(map.burning),
          map.person};
}

GroundSource from_open(const std::string& grid, double cell_bytes, Job& job) {
  if (grid.empty())
    throw InputError(
        "open ground has no grid of its own: it takes that of --dem or, in escape, of --hazard");
  const Frame frame = job.open_first(grid).frame();
  require_memory(grid, frame, cell_bytes);
  return {GroundKind::open, frame, job.cell_sizes(frame, grid),
          Grid<float>(frame.rows, frame.columns, 1)};
}

/// Rasters that are often given as speeds by mistake.
void check_are_speeds(const gis::RasterFile& file, const GroundArguments& arguments, Job& job) {
  const std::string& unit = file.band().unit;
  const auto refuse = [&](std::string_view why) {
    return InputError(fmt::format("{}: {}", file.name(), why));
  };
  if (file.has_palette())
    throw refuse(
        "it has a palette, so its values are classes and not speeds; give their speeds with "
        "--speed-table");
  if (file.meaning().unit_is_vertical) {
    return job.note(fmt::format(
        "{0} has a CRS with heights, but its values are taken as {1}; if they are heights, for "
        "GROUND write: open --dem {0}",
        file.name(), arguments.is_cost ? "costs" : "speeds"));
  }
  if (text::unit_size(unit, Dimension::length)) {
    throw refuse(fmt::format(
        "its values are in {}, so they are heights and not speeds; for GROUND write: open --dem {}",
        unit, file.name()));
  }
  if (arguments.is_cost) return;
  if (text::unit_size(unit, Dimension::time)) {
    throw refuse(
        fmt::format("its values are in {}, so they are times and not speeds; a hazard's arrival "
                    "goes in --hazard",
                    unit));
  }
  if (text::unit_size(unit, Dimension::speed) && !arguments.speed) {
    job.note(
        fmt::format("{} declares {}, but its values multiply --speed; to take them as they are, "
                    "pass --speed '1{}'",
                    file.name(), unit, unit));
  }
}

/// A plan in black and white, whose white would multiply the speed by 255, is made one of 0 and 1.
/// Returns whether it was.
bool as_drawing(const gis::RasterFile& file, Grid<double>& values, Job& job) {
  constexpr double kWhite = 255;
  if (file.band().scale != 1 || file.band().offset != 0 ||
      text::unit_size(file.band().unit, Dimension::speed) ||
      std::ranges::find(values, kWhite) == values.end() ||
      std::ranges::any_of(values, [](double value) { return value > kWhite; }))
    return false;
  if (std::ranges::any_of(values, [](double value) { return value > 0 && value < kWhite; })) {
    job.note(fmt::format(
        "{} has values up to 255, as a grey picture does, but each multiplies --speed; if it is a "
        "drawing, make it black and white; if 255 is a void, pass --nodata 255",
        file.name()));
    return false;
  }
  job.note(
      fmt::format("{} has only 0 and 255, so it is taken as a drawing: 0 is wall, and 255 is "
                  "walked at --speed",
                  file.name()));
  std::ranges::replace(values, kWhite, 1.0);
  return true;
}

GroundSource from_raster(const GroundArguments& arguments, double cell_bytes, Job& job) {
  gis::RasterFile file = job.open_first(arguments.name);
  require_memory(file.name(), file.frame(), cell_bytes);
  const bool by_class = !arguments.speed_table.empty();
  if (!by_class) check_are_speeds(file, arguments, job);
  job.name_input("speed", {file.name(), file.band().scale, file.band().offset});
  CellSizes sizes = job.cell_sizes(file.frame(), file.name());
  Grid<double> values = file.read_values();
  GroundKind kind = arguments.is_cost ? GroundKind::costs : GroundKind::speeds;
  if (by_class) kind = GroundKind::land_cover;
  if (kind == GroundKind::speeds && as_drawing(file, values, job)) kind = GroundKind::drawing;
  return {kind, file.frame(), std::move(sizes), std::move(values)};
}

GroundSource from_any(const GroundArguments& arguments, const std::string& grid, double cell_bytes,
                      Job& job) {
  if (arguments.is_open_ground()) return from_open(grid, cell_bytes, job);
  const std::string name = job.options().first_input(arguments.name);
  job.outputs().protect({name});
  if (!arguments.speed_table.empty()) {
    if (gis::holds_vectors(name))
      throw InputError(
          fmt::format("{}: --speed-table is for a raster of classes, not roads", name));
    return from_raster(arguments, cell_bytes, job);
  }
  if (auto map = text::read_floor_map(name))
    return from_text(std::move(*map), name, cell_bytes, job);
  if (auto file = gis::read_roads(name, {job.options().cell_sizes, arguments.width, cell_bytes,
                                         job.notes(), job.options().where})) {
    job.outputs().protect(file->files);
    return {.kind = GroundKind::roads,
            .frame = file->roads.frame,
            .sizes = job.own_cell_sizes(file->roads.frame, name),
            .values = speeds_on(file->roads.open),
            .needs_network = file->needs_network};
  }
  if (const auto floor = gis::read_drawing(name, cell_bytes, job.options().band != 0)) {
    if (!job.options().cell_sizes)
      throw InputError(fmt::format(
          "{}: a drawing has no scale; give the size of a pixel, such as --cell-size 5cm", name));
    return {GroundKind::drawing,
            {floor->rows(), floor->columns()},
            *job.options().cell_sizes,
            speeds_on(*floor)};
  }
  return from_raster(arguments, cell_bytes, job);
}

}  // namespace

void GroundArguments::add_to(CLI::App& command) {
  add_path(command, "GROUND", "", name, "What is walked on; see below")->required();
  describe_value(command, "GROUND", "RASTER|VECTOR|open|FILE");
  command.option_defaults()->group("The ground");
  add_quantity(command, "--speed", Dimension::speed, speed,
               "Multiplies each cell's value (default: 1.22m/s)");
  add_path(command, "--speed-table", "CSV", speed_table,
           "Relative speeds of land-cover classes: class,speed");
  add_path(command, "--dem", "DEM", dem, "Heights, for walkers only: uphill is slower");
  add_quantity(command, "--width", Dimension::length, width, "Of roads (default: three cells)");
  add_places(command, "--open", open, "Make walkable: doors, bridges");
  add_places(command, "--block", block, "Make walls: closures");
  add_quantity(command, "--snap", Dimension::length, snap,
               "How far a place on a wall may move (default: three cells)");
  command.add_flag("--cut-corners", cut_corners, "Allow a diagonal step past a wall's corner");
  command.option_defaults()->group("Options");
}

GroundSource read_ground(const GroundArguments& arguments, const std::string& grid,
                         double cell_bytes, Job& job) {
  if (arguments.speed == 0.0) throw InputError("--speed: it must be above 0");
  if (arguments.is_open_ground() && !arguments.speed_table.empty())
    throw InputError("--speed-table is for a raster of classes, not open ground");
  GroundSource source = from_any(arguments, grid, cell_bytes, job);
  if (!job.options().where.empty() && source.kind != GroundKind::roads)
    throw InputError("--where is for a vector file of roads");
  if (arguments.width && source.kind != GroundKind::roads)
    throw InputError("--width is for a vector file of roads");
  return source;
}

}  // namespace mulbul::cli
