#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/band_filler.hpp"
#include "cli/maps/conditioning.hpp"
#include "cli/maps/fill_outputs.hpp"
#include "io/files/memory.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kFillExamples = R"(

Examples:
  mulbul fill examples/valley.asc filled.tif --depth depth.tif --picture water.png
  mulbul fill dem.tif filled.tif --slope 0.0001 --outlets drains.csv
  mulbul fill dem.tif conditioned.tif --breach 2m --burn rivers.gpkg
  mulbul fill country.vrt filled.tif --memory 2GiB)";

struct FillArguments {
  TerrainArguments terrain;
  ConditioningArguments conditioning;
  std::string out;
  std::string depth;
  std::string picture;
  std::optional<double> slope;
  std::optional<double> memory;
  MapOptions map;
};

double parse_slope(std::string_view text) {
  const double slope = parse_ratio(text, "--slope");
  if (slope > 0 && std::isfinite(slope)) return slope;
  throw InputError(
      fmt::format("--slope: it must be above 0, not {}; leave it out for level ponds", text));
}

/// Why the arguments cannot be served block by block; empty if they can.
std::string_view needs_whole(const FillArguments& arguments) {
  if (arguments.slope)
    return "--slope, whose levels depend on the length of the whole way out, and not only on its "
           "highest point";
  if (arguments.terrain.holes == Holes::hold)
    return "--holes hold, since no block can tell whether a hole reaches the edge";
  return arguments.conditioning.given();
}

/// The water is that which stands on the conditioned ground.
Cuts apply(const ConditioningArguments& arguments, const Frame& frame, Dem& dem, Job& job) {
  const Conditioning how = arguments.read(frame, dem.terrain, job);
  ConditionedTerrain made = condition(dem.terrain, how, job.execution("breaching"));
  job.note(made.findings);
  dem.cells = std::move(made.heights);
  dem.terrain.heights = view_of(dem.cells);
  return made.cuts;
}

void fill_whole(const TerrainFile& file, const Dem& dem, std::optional<double> slope,
                FillOutputs& outputs, Job& job) {
  FilledTerrain filled = fill_terrain(dem.terrain, slope, job.execution("filling"));
  job.note(filled.findings);
  outputs.survey(file, dem);
  outputs.add(file, dem, std::move(filled.levels), slope.has_value());
}

/// Reads the DEM twice: to find each rim's levels, and to raise the blocks to them.
void fill_by_blocks(const TerrainFile& file, BandFiller& filler, FillOutputs& outputs) {
  filler.reduce([&](const Dem& band) { outputs.survey(file, band); });
  filler.raise("filling", [&](const Dem& band, AnyGrid levels) {
    outputs.add(file, band, std::move(levels));
  });
}

void finish(const FillSummary& summary, const std::optional<Cuts>& cuts, Job& job) {
  const auto cells = static_cast<double>(summary.cells);
  const auto raised = static_cast<double>(summary.cells_raised);
  Json json{{"cells", summary.cells},
            {"cells_raised", summary.cells_raised},
            {"ponds", summary.ponds},
            {"volume_m3", summary.volume},
            {"deepest_m", summary.deepest}};
  const std::string cut = cuts ? summarise_cuts(*cuts, json) : "";
  job.finish(json,
             summary_line("cells", readable(cells)) +
                 summary_line("cells raised", fmt::format("{} ({:.1f}%)", readable(raised),
                                                          100 * raised / std::max(cells, 1.0))) +
                 summary_line("ponds", readable(static_cast<double>(summary.ponds))) +
                 summary_line("volume", readable(summary.volume) + " m³") +
                 summary_line("deepest", readable(summary.deepest) + " m") + cut);
}

void run(const FillArguments& arguments, Job& job) {
  const std::string_view obstacle = needs_whole(arguments);
  if (arguments.memory && !obstacle.empty())
    throw InputError(fmt::format("--memory works block by block, which rules out {}", obstacle));
  if (arguments.memory) files::limit_memory(*arguments.memory);
  job.outputs().protect({arguments.terrain.dem});
  FillOutputs outputs(arguments.out, arguments.depth, arguments.picture, job);

  TerrainFile file(arguments.terrain, job);
  const gis::RasterFile& dem = file.file();
  const bool is_conditioned = !arguments.conditioning.given().empty();
  const auto cell_bytes =
      static_cast<double>(dem.cell_bytes() + (arguments.slope ? sizeof(double) : dem.cell_bytes()) +
                          1) +
      (is_conditioned ? ConditioningArguments::kCellBytes : 0);
  const double picture_bytes = arguments.picture.empty() ? 0 : FillOutputs::kPictureBytes;
  const double whole = static_cast<double>(dem.frame().rows * dem.frame().columns) * cell_bytes +
                       bytes_to_read_and_write(dem, job) + picture_bytes;
  std::optional<Cuts> cuts;
  if (arguments.memory) {
    BandFiller filler(file, picture_bytes, 1, job);
    fill_by_blocks(file, filler, outputs);
  } else if (whole <= files::spare_memory()) {
    Dem ground = file.read(cell_bytes);
    if (is_conditioned) cuts = apply(arguments.conditioning, dem.frame(), ground, job);
    fill_whole(file, ground, arguments.slope, outputs, job);
  } else {
    const std::string cause =
        fmt::format("{}: held whole it needs {} of memory, which is not free", dem.name(),
                    files::readable_size(files::memory_with(whole)));
    if (!obstacle.empty())
      throw InputError(fmt::format("{}, and working block by block rules out {}", cause, obstacle));
    BandFiller filler(file, picture_bytes, 1, job);
    job.note(cause + ", so it is filled block by block");
    fill_by_blocks(file, filler, outputs);
  }
  finish(outputs.finish(), cuts, job);
}

}  // namespace

void add_fill(CLI::App& app) {
  const auto arguments = std::make_shared<FillArguments>();
  FillArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kFill.name, kFill.summary);
  a.terrain.add_to(command);
  add_path(command, "OUT", "", a.out, "The filled surface, a GeoTIFF like the DEM")->required();
  add_path(command, "--depth", "OUT", a.depth, "Also write the water's depth, in metres");
  describe_value(command, "OUT", "OUT.tif");
  describe_value(command, "--depth", "OUT.tif");
  add_path(command, "--picture", "OUT.png", a.picture, "Also draw the water on shaded relief");
  add_value(command, "--slope", "S", "Leave at least this rise over run; OUT is then float64",
            [&a](const std::string& text) { a.slope = parse_slope(text); });
  add_quantity(command, "--memory", text::Dimension::memory, a.memory,
               "Work block by block, in at most this much, such as 512MiB");
  a.conditioning.add_to(command);
  a.map.add_to(command);
  command.footer(std::string(kPlacesHelp) + kFillExamples);
  command.callback(
      [arguments] { Job::run(arguments->map, [&](Job& job) { run(*arguments, job); }); });
}

}  // namespace mulbul::cli
