#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/conditioning.hpp"
#include "cli/maps/drainage_bands.hpp"
#include "cli/maps/drainage_files.hpp"
#include "cli/maps/stream_outputs.hpp"
#include "io/files/memory.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kDrainageExamples = R"(

Examples:
  mulbul drainage examples/valley.asc out --streams 1ha --pour-points 300700,4100270
  mulbul drainage dem.tif out --breach 2m --burn rivers.gpkg --flow multiple
  mulbul drainage d8.tif out --directions taudem --weights rainfall.tif
  mulbul drainage country.vrt out --memory 2GiB)";

struct DrainageArguments {
  TerrainArguments terrain;
  ConditioningArguments conditioning;
  FolderArguments folder;
  StreamArguments streams;
  std::optional<Scheme> directions;
  Scheme codes = Scheme::esri;
  Measure measure = Measure::area;
  bool multiple = false;
  std::string weights;
  std::optional<double> memory;
  ReportArguments report;
  MapOptions map;
};

std::vector<FolderFile> files_of(const DrainageArguments& arguments) {
  const bool has_points = !arguments.streams.pour_points.empty();
  std::vector<FolderFile> files{{"directions.tif"},
                                {"accumulation.tif"},
                                {"order.tif"},
                                {"hand.tif", !arguments.directions, "needs heights"},
                                {"wetness.tif", !arguments.directions, "needs heights"},
                                {"watersheds.tif", has_points, "needs --pour-points"},
                                {"watersheds.csv", has_points, "needs --pour-points"},
                                {"drainage.gpkg"},
                                {"drainage.png"},
                                arguments.report.file()};
  for (std::size_t i = 2; i < files.size() && arguments.memory; ++i)
    files[i] = {files[i].name, false, "is ruled out by --memory"};
  return files;
}

/// Refuses the first option that is given.
void rule_out(std::string_view cause,
              std::initializer_list<std::pair<bool, std::string_view>> options) {
  for (const auto& [is_given, option] : options) {
    if (is_given) throw InputError(fmt::format("{}, which rules out {}", cause, option));
  }
}

void check(const DrainageArguments& a) {
  const std::string_view conditioning = a.conditioning.given();
  const bool holds = a.terrain.holes == Holes::hold;
  if (a.directions) {
    rule_out("with --directions there are no heights",
             {{!conditioning.empty(), conditioning},
              {a.multiple, "--flow multiple"},
              {holds, "--holes hold"},
              {!a.terrain.outlets.empty(), "--outlets"},
              {a.map.neighbours.has_value(), "--neighbours"}});
  }
  if (a.memory) {
    rule_out("--memory gives directions and accumulation block by block",
             {{!conditioning.empty(), conditioning},
              {a.multiple, "--flow multiple"},
              {holds, "--holes hold"},
              {!a.weights.empty(), "--weights"},
              {!a.report.basemap.empty(), "--basemap"},
              {a.streams.threshold.has_value(), "--streams"},
              {!a.streams.pour_points.empty(), "--pour-points"}});
  }
}

std::string summarise(const DrainageTally& tally, Json& json) {
  json.update({{"cells", tally.cells}, {"area_m2", tally.area}, {"outlets", tally.outlets}});
  return summary_line("cells", readable(static_cast<double>(tally.cells))) +
         summary_line("area", readable_area(tally.area));
}

void run_by_bands(const DrainageArguments& arguments, Job& job) {
  files::limit_memory(*arguments.memory);
  files::release_memory_as_freed();
  const files::fs::path sums =
      job.wants("accumulation.tif") ? job.in_folder("accumulation.tif") : "";
  // The accumulation is worked out from the file of directions, whether or not that is kept.
  const files::fs::path path = job.wants("directions.tif") ? job.in_folder("directions.tif")
                                                           : sums.parent_path() / "directions.tif";
  const auto follow = [&](const gis::RasterFile& input, const CellSizes& sizes,
                          const auto& write_directions) {
    job.note(check_compass(input.frame()));
    job.outputs().check_folder();
    const std::size_t rows = plan_accumulation(input, !arguments.directions, job);
    const DrainageTally tally = write_directions();
    if (!sums.empty())
      accumulate_by_bands(path, arguments.codes, input.frame(), sizes, arguments.measure, rows,
                          sums, job);
    Json json = Json::object();
    const std::string text = summarise(tally, json);
    job.finish(json, text);
  };
  if (arguments.directions) {
    gis::RasterFile file = open_directions(arguments.terrain.dem, *arguments.directions, job);
    const CellSizes sizes = job.cell_sizes(file.frame(), file.name());
    return follow(file, sizes, [&] {
      return recode_by_bands(file, *arguments.directions, sizes, arguments.codes, path, job);
    });
  }
  TerrainFile file(arguments.terrain, job);
  follow(file.file(), file.sizes(),
         [&] { return directions_by_bands(file, arguments.codes, path, job); });
}

void require_memory(const DrainageArguments& arguments, const gis::RasterFile& input,
                    const Job& job) {
  const Frame& frame = input.frame();
  const auto stored = static_cast<double>(input.cell_bytes());
  const double making =
      3 * stored +
      (arguments.conditioning.given().empty() ? 6 : ConditioningArguments::kCellBytes + stored);
  const double summing =
      10 + (arguments.multiple ? 12 + stored * 2 : 0) + (arguments.weights.empty() ? 0 : 8);
  const double using_it =
      2 * std::max(stored, 4.0) + 1 +
      std::max(summing + (job.wants("wetness.tif") ? 4 : 0), wants_streams(job) ? kStreamBytes : 0);
  files::require_memory(
      input.name(),
      {frame.rows * frame.columns, "cells",
       static_cast<double>(frame.rows * frame.columns) * std::max(making, using_it)},
      "--memory gives its directions and accumulation block by block");
}

/// A terrain's heights are kept only for the pictures.
struct Drained {
  Frame frame;
  Drainage drainage;
  Dem dem{};
};

Drained drain(const DrainageArguments& arguments, Job& job) {
  if (arguments.directions) {
    gis::RasterFile file = open_directions(arguments.terrain.dem, *arguments.directions, job);
    require_memory(arguments, file, job);
    job.read_basemap(arguments.report.basemap, file.frame());
    const gis::Raster codes = file.read();
    return {file.frame(),
            Drainage(
                Codes(*arguments.directions, file.frame()).read(view_of(codes.cells), codes.nodata),
                job.cell_sizes(file.frame(), file.name()))};
  }
  TerrainFile file(arguments.terrain, job);
  require_memory(arguments, file.file(), job);
  job.read_basemap(arguments.report.basemap, file.file().frame());
  Dem dem = file.read(0);
  const Conditioning conditioning =
      arguments.conditioning.read(file.file().frame(), dem.terrain, job);
  job.outputs().check_folder();
  Drainage drainage(dem.terrain, conditioning, job.execution("finding directions"));
  return {file.file().frame(), std::move(drainage),
          job.wants("drainage.png") || job.wants("report.html") ? std::move(dem) : Dem()};
}

void write_sums(const DrainageArguments& arguments, const Drainage& drainage, const Frame& frame,
                Job& job) {
  AccumulationOptions how{.multiple = arguments.multiple,
                          .execution = job.execution("accumulating")};
  Accumulation found;
  if (job.wants("wetness.tif")) {
    found = drainage.accumulation(how);
    const Grid<float> wetness = drainage.wetness(found.sums, how.execution);
    job.write_floats("wetness.tif", frame, wetness,
                     {gis::kNodata, "ln(m)", "topographic wetness index"});
  }
  if (!job.wants("accumulation.tif")) return;
  Grid<double> weights;
  if (!arguments.weights.empty()) {
    gis::RasterFile file = job.open(arguments.weights);
    job.name_input("weights", {file.name()});
    weights = job.read_onto(file, frame, Resampling::nearest).values;
  }
  how.weights = weights;
  how.measure = arguments.measure;
  if (found.sums.size() == 0 || weights.size() > 0 || how.measure != Measure::area) {
    found = {};
    found = drainage.accumulation(how);
  }
  job.note(found.findings);
  const files::fs::path path = job.in_folder("accumulation.tif");
  AccumulationWriter writer(path, frame, how, job.writing(path));
  writer.write(0, found.sums);
  writer.close();
}

std::vector<std::string> assumptions(const DrainageArguments& arguments) {
  if (arguments.directions) return {"The flow directions are those that were given."};
  return {fmt::format(
              "{} Each cell then drains down its steepest slope, and a flat down its middle.",
              arguments.conditioning.breach
                  ? fmt::format(
                        "Pits are breached by up to {:g} m, and those that are left are filled.",
                        *arguments.conditioning.breach)
                  : "Every hollow is filled to where it spills."),
          arguments.conditioning.town.culverts.empty() && !arguments.conditioning.breach
              ? "No culverts were given, so water crosses each embankment at its lowest point."
              : "Sewers, and culverts that were neither given nor breached, are not counted."};
}

void run(const DrainageArguments& arguments, Job& job) {
  check(arguments);
  job.use_folder(arguments.folder, files_of(arguments));
  if (arguments.memory) return run_by_bands(arguments, job);
  const Drained drained = drain(arguments, job);
  const Drainage& drainage = drained.drainage;
  const Frame& frame = drained.frame;
  job.note(check_compass(frame));
  job.note(drainage.findings());
  const gis::PlaceTable points =
      job.read_places(arguments.streams.pour_points, frame, {.option = "--pour-points"});

  Json json = Json::object();
  DrainageTally tally;
  tally.add(drainage.directions().ways(), drainage.sizes());
  std::string text = summarise(tally, json);
  if (!arguments.conditioning.given().empty()) text += summarise_cuts(drainage.cuts(), json);
  write_sums(arguments, drainage, frame, job);
  if (arguments.directions && !job.wants("accumulation.tif") && !wants_streams(job))
    (void)drainage.cell_counts(job.execution("looking for cycles"));
  if (job.wants("directions.tif")) {
    const files::fs::path path = job.in_folder("directions.tif");
    DirectionsWriter writer(path, frame, arguments.codes, job.writing(path));
    writer.write(0, drainage.directions().ways());
    writer.close();
  }
  if (wants_streams(job)) {
    const auto height = [&](Cell cell) {
      if (drainage.has_heights()) return drained.dem.terrain.height_at(cell);
      return drainage.directions().ways()[cell] == Directions::kNodata ? NAN : 0.0;
    };
    text += write_streams(arguments.streams,
                          {arguments.terrain.dem, frame, drainage, height, assumptions(arguments)},
                          points, json, job);
  }
  job.finish(json, text);
}

}  // namespace

void add_drainage(CLI::App& app, const std::string& command_line) {
  const auto arguments = std::make_shared<DrainageArguments>();
  DrainageArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kDrainage.name, kDrainage.summary);
  const std::vector<std::string> schemes(kSchemeNames.begin(), kSchemeNames.end());
  a.terrain.add_to(command);
  a.folder.add_to(command);
  describe_files(command, files_of(a));
  a.streams.add_to(command);
  add_choice(command, "--accumulate", {"area", "cells"}, "What a cell adds (default: area)",
             [&a](std::size_t choice) { a.measure = static_cast<Measure>(choice); });
  add_path(command, "--weights", "RASTER", a.weights, "A factor for what each cell adds");
  add_choice(command, "--flow", {"steepest", "multiple"},
             "For accumulation and wetness (default: steepest)",
             [&a](std::size_t choice) { a.multiple = choice == 1; });
  add_choice(command, "--codes", schemes, "The scheme of directions.tif (default: esri)",
             [&a](std::size_t choice) { a.codes = static_cast<Scheme>(choice); });
  add_choice(command, "--directions", schemes, "DEM holds directions, in this scheme",
             [&a](std::size_t choice) { a.directions = static_cast<Scheme>(choice); });
  add_quantity(command, "--memory", text::Dimension::memory, a.memory,
               "Only directions and accumulation, block by block, in this much");
  a.report.add_to(command);
  a.map.command_line = command_line;
  a.conditioning.add_to(command);
  a.map.add_to(command);
  command.footer(std::string(kPlacesHelp) + kDrainageExamples);
  command.callback(
      [arguments] { Job::run(arguments->map, [&](Job& job) { run(*arguments, job); }); });
}

}  // namespace mulbul::cli
