#include "mulbul/fill.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/maps/terrain.hpp"
#include "io/draw/water_picture.hpp"
#include "io/gis/nodata.hpp"
#include "mulbul/error.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kExamples = R"(

Examples:
  mulbul fill examples/valley.asc filled.tif --depth depth.tif --picture water.png
  mulbul fill dem.tif filled.tif --slope 0.0001 --outlets drains.csv)";

struct Arguments {
  TerrainArguments terrain;
  std::string out;
  std::string depth;
  std::string picture;
  std::optional<double> slope;
  MapOptions map;
};

/// Where the outputs are written meanwhile; empty for one not asked for.
struct Paths {
  files::fs::path levels, depth, picture;
};

double parse_slope(std::string_view text) {
  const double slope = parse_ratio(text, "--slope");
  if (slope > 0 && std::isfinite(slope)) return slope;
  throw InputError(
      fmt::format("--slope: it must be above 0, not {}; leave it out for level ponds", text));
}

template <class T, class Level>
void write_levels(const Terrain& terrain, const Grid<T>& heights, Grid<Level>& levels, bool sloped,
                  const files::fs::path& path, Job& job) {
  gis::Band band = terrain.band;
  if (!band.nodata) band.nodata = sloped ? NAN : gis::spare_value(heights);
  if (sloped &&
      std::ranges::count(levels, *band.nodata) > std::ranges::count(heights, *band.nodata)) {
    band.nodata = NAN;  // a cell has been raised to the DEM's marker
  }
  // A narrower type's marker, once widened, may no longer equal its tag.
  if (sloped)
    detail::for_each_cell(terrain.drainage.nodata,
                          [&](Cell cell) { levels[cell] = static_cast<Level>(*band.nodata); });
  const gis::RasterLayout layout{.bands = {band},
                                 .type = sloped ? gis::CellType::float64 : terrain.type,
                                 .mask = terrain.masked ? &terrain.drainage.nodata : nullptr};
  gis::write_raster(path, terrain.frame, layout, job.writing(path), gis::cell_type_of<Level>(),
                    [&](std::size_t, Cell first, std::size_t count, void* out) {
                      std::copy_n(&levels[first], count, static_cast<Level*>(out));
                    });
}

/// Returns the summary in metres.
template <class T, class Level>
FillSummary write_outputs(const Terrain& terrain, const Grid<T>& heights, Grid<Level> levels,
                          bool sloped, const Paths& paths, Job& job) {
  FillSummary summary =
      summarise_fill(heights.view(), levels.view(), terrain.sizes, terrain.drainage);
  summary.volume *= terrain.metres_per_step;
  summary.deepest *= terrain.metres_per_step;
  write_levels(terrain, heights, levels, sloped, paths.levels, job);

  const BitGrid& nodata = terrain.drainage.nodata;
  const auto depth = [&](Cell cell) {
    return nodata[cell]
               ? gis::kNodata
               : (static_cast<double>(levels[cell]) - heights[cell]) * terrain.metres_per_step;
  };
  if (!paths.depth.empty()) {
    gis::write_raster<float>(paths.depth, terrain.frame,
                             {.bands = {{gis::kNodata, "m", "water depth"}}, .smooth = false},
                             job.writing(paths.depth),
                             [&](std::size_t, Cell cell) { return depth(cell); });
  }
  if (!paths.picture.empty()) {
    const auto height = [&](Cell cell) {
      return nodata[cell] ? NAN : heights[cell] * terrain.metres_per_step;
    };
    gis::write_png(paths.picture, draw::draw_water(shape_of(terrain.frame, terrain.sizes), height,
                                                   depth, summary.deepest)
                                      .canvas());
  }
  return summary;
}

void finish(const FillSummary& summary, Job& job) {
  const auto cells = static_cast<double>(summary.cells);
  const auto raised = static_cast<double>(summary.cells_raised);
  job.finish({{"cells", summary.cells},
              {"cells_raised", summary.cells_raised},
              {"ponds", summary.ponds},
              {"volume_m3", summary.volume},
              {"deepest_m", summary.deepest}},
             summary_line("cells", text::readable(cells)) +
                 summary_line("cells raised", fmt::format("{} ({:.1f}%)", text::readable(raised),
                                                          100 * raised / std::max(cells, 1.0))) +
                 summary_line("ponds", text::readable(static_cast<double>(summary.ponds))) +
                 summary_line("volume", text::readable(summary.volume) + " m³") +
                 summary_line("deepest", text::readable(summary.deepest) + " m"));
}

void run(const Arguments& arguments) {
  Job job(arguments.map);
  job.outputs().protect({arguments.terrain.dem});
  Paths paths;
  paths.levels = job.add_raster(arguments.out);
  if (!arguments.depth.empty()) paths.depth = job.add_raster(arguments.depth);
  if (!arguments.picture.empty()) paths.picture = job.outputs().add(arguments.picture, {".png"});

  Terrain terrain = read_terrain(arguments.terrain, job, [&](double height) {
    return height + (arguments.slope ? sizeof(double) : height) + 1;
  });
  terrain.drainage.execution = job.execution("filling");
  const auto fill_and_write = [&](const auto& heights) {
    if (!arguments.slope)
      return write_outputs(terrain, heights, fill(heights, terrain.drainage), false, paths, job);
    const double stored_slope = *arguments.slope / terrain.metres_per_step;
    return write_outputs(
        terrain, heights,
        fill_with_slope(heights.view(), stored_slope, terrain.sizes, terrain.drainage), true, paths,
        job);
  };
  finish(std::visit(fill_and_write, terrain.heights), job);
}

}  // namespace

void add_fill(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  Arguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kFill.name, kFill.summary);
  a.terrain.add_to(command);
  add_path(command, "OUT", "", a.out, "The filled surface, a GeoTIFF like the DEM")->required();
  add_path(command, "--depth", "OUT", a.depth, "Also write the water's depth, in metres");
  add_path(command, "--picture", "OUT.png", a.picture, "Also draw the water on shaded relief");
  add_value(command, "--slope", "S", "Leave at least this rise over run; OUT is then float64",
            [&a](const std::string& text) { a.slope = parse_slope(text); });
  a.map.add_to(command);
  command.footer(std::string(kPlacesHelp) + kExamples);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace mulbul::cli
