#include "cli/maps/terrain.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/files/memory.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::cli {

gis::LinearUnit height_unit_of(const gis::RasterFile& dem, Job& job) {
  if (dem.has_palette() && job.options().band == 0) {
    throw InputError(fmt::format(
        "{}: it is a colour picture or a map of classes, with a palette, and not heights; "
        "use the DEM that it was drawn from",
        dem.name()));
  }
  const std::string& declared = dem.band().unit;
  const std::optional<std::string>& given = job.options().height_unit;
  const double given_size =
      text::parse_unit(given.value_or("m"), text::Dimension::length, "--height-unit");
  if (const auto size = text::unit_size(declared, text::Dimension::length)) {
    if (given && given_size != *size)
      job.note(fmt::format("{} declares its heights in {}, so --height-unit is not used",
                           dem.name(), declared));
    return {*size, declared};
  }
  if (given) return {given_size, *given};
  const std::string word = text::lower_case(declared);
  if (!word.empty() && word != "unknown" && word != "unspecified" && word != "none") {
    throw InputError(
        fmt::format("{}: its values are in {}, which is no unit of height known here; if they are "
                    "heights, give --height-unit",
                    dem.name(), text::describe_text(declared)));
  }
  gis::LinearUnit assumed = gis::linear_unit(dem.frame().crs).value_or(gis::LinearUnit{});
  job.note(fmt::format(
      "{} declares no unit of height, so {} assumed; --height-unit gives another", dem.name(),
      assumed.metres == 1 ? "metres are" : fmt::format("its CRS's {} is", assumed.name)));
  return assumed;
}

void TerrainArguments::add_to(CLI::App& command) {
  add_path(command, "DEM", "", dem, "Heights, in any raster format that GDAL reads")->required();
  add_choice(command, "--holes", {"drain", "hold"},
             "Nodata inside the terrain drains (default) or is a wall",
             [this](std::size_t choice) { holes = static_cast<Holes>(choice); });
  add_places(command, "--outlets", outlets, "More places where water leaves");
}

double Terrain::height_at(Cell cell) const {
  if (drainage.nodata[cell]) return NAN;
  return std::visit(
      [&](const auto& stored) { return stored[cell] * metres_per_step + metres_at_zero; }, heights);
}

Terrain read_terrain(const TerrainArguments& arguments, Job& job,
                     const std::function<double(double)>& bytes_needed) {
  gis::RasterFile dem = job.open_first(arguments.dem);
  const gis::Frame& frame = dem.frame();
  files::require_memory(dem.name(), static_cast<double>(frame.rows),
                        static_cast<double>(frame.columns),
                        bytes_needed(static_cast<double>(dem.cell_bytes())));
  if (!(dem.band().scale > 0)) {
    throw InputError(fmt::format(
        "{}: its scale is {}, so higher values are not higher ground; apply it first, with "
        "gdal_translate -unscale -ot Float32",
        dem.name(), dem.band().scale));
  }
  const gis::LinearUnit unit = height_unit_of(dem, job);
  const CellSizes sizes = job.cell_sizes(frame, dem.name());
  FillOptions drainage{.neighbours = job.options().neighbours.value_or(Neighbours::eight),
                       .holes = arguments.holes};
  if (!arguments.outlets.empty()) {
    const gis::Places outlets = job.read_places(arguments.outlets, frame, {.option = "--outlets"});
    gis::report_outside(outlets, frame, job.notes());
    drainage.outlets = gis::cells_of(outlets, frame);
  }

  gis::Raster raster = dem.read();
  drainage.nodata = std::move(raster.nodata);
  if (detail::count(drainage.nodata) == frame.rows * frame.columns)
    job.note(fmt::format("{} is all nodata", dem.name()));
  const std::size_t stranded = std::visit(
      [&](const auto& heights) { return count_stranded(heights.view(), drainage); }, raster.cells);
  if (stranded > 0) {
    job.note(fmt::format(
        "{} on islands in held holes have no way to an outlet, and are left as they are",
        text::counted(stranded, "cell")));
  }
  gis::Band band = dem.band();
  band.unit = unit.name;
  return {frame,
          band,
          dem.type(),
          dem.is_masked(),
          band.scale * unit.metres,
          band.offset * unit.metres,
          sizes,
          std::move(raster.cells),
          std::move(drainage)};
}

}  // namespace mulbul::cli
