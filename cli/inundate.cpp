#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/inundation_inputs.hpp"
#include "cli/maps/terrain_file.hpp"
#include "cli/maps/town.hpp"
#include "io/draw/water_picture.hpp"
#include "io/files/memory.hpp"
#include "io/gis/place_fields.hpp"
#include "io/report/inundation_report.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kInundateExamples = R"(

A SERIES is a table such as time_min,discharge_m3_s or time_h,level_m.

Examples:
  mulbul inundate examples/valley.asc out --water examples/reservoir.asc --until 20min
  mulbul inundate dem.tif out --storm design.csv --until 3h --buildings houses.gpkg
  mulbul inundate dem.tif out --inflow river.gpkg --discharge flood.csv --until 12h)";

struct InundateArguments {
  TerrainArguments terrain;
  FolderArguments folder;
  std::optional<double> until;
  std::optional<double> every;
  std::optional<double> deeper_than = 0.1;
  WaterArguments water;
  std::vector<std::string> buildings;
  std::string label;
  std::vector<std::string> gauges;
  ReportArguments report;
  MapOptions map;
};

/// The terrain and the rasters are let go once it is set up.
struct Simulation {
  Inundation run;
  Table own;  // the buildings' fields
  std::optional<std::size_t> label;
  Places gauges;
};

Simulation set_up(const InundateArguments& arguments, TerrainFile& file, Job& job) {
  constexpr double kCellBytes = 42;
  constexpr double kRasterBytes = 8;
  const Frame& frame = file.file().frame();
  job.read_basemap(arguments.report.basemap, frame);
  Dem dem = file.read(kCellBytes + static_cast<double>(file.file().cell_bytes()) +
                      kRasterBytes * arguments.water.count_rasters());
  gis::PlaceTable buildings = job.read_places(arguments.buildings, frame,
                                              {.option = "--buildings", .cover = Cover::centres});
  dem.terrain.buildings = std::move(buildings.places);
  std::optional<std::size_t> label;
  if (!arguments.label.empty())
    label = gis::column_named(buildings.fields, arguments.label, "--label", "buildings");
  InundationOptions options{
      .until = arguments.until.value(),
      .every = arguments.every,
      .deeper_than = arguments.deeper_than.value(),
      .gauges = job.read_places(arguments.gauges, frame, {.option = "--gauges"}).places};
  const std::vector grids = read_water(arguments.water, frame, options, job);
  job.outputs().check_folder();
  options.execution = job.simulating(options.until);
  return {Inundation(dem.terrain, options), std::move(buildings.fields), label, options.gauges};
}

float or_nodata(float value) {
  return std::isfinite(value) ? value : static_cast<float>(gis::kNodata);
}

/// Runs to the end, writing depth.tif and filming as it goes, so that no frame is held.
void simulate(const InundateArguments& arguments, Inundation& run, const Frame& frame,
              std::optional<report::InundationReport>& report, Job& job) {
  const std::span<const double> all = run.records();
  const std::span<const double> times = arguments.every ? all : all.last(1);
  std::optional<gis::RasterWriter> depths;
  if (job.wants("depth.tif")) {
    gis::RasterLayout layout{.bands = {}, .smooth = false};
    for (const double time : times)
      layout.bands.push_back({gis::kNodata, "m", fmt::format("depth at {:.9g} s", time)});
    const files::fs::path path = job.in_folder("depth.tif");
    gis::WriteOptions writing = job.writing(path);
    writing.progress = {};
    depths.emplace(path, frame, layout, writing, gis::CellType::float32);
  }
  const auto depth = [&](Cell cell) { return or_nodata(run.depth_at(cell)); };
  for (std::size_t band = 0; run.advance();) {
    if (report) report->watch();
    if (depths && run.time() == times[band])
      depths->write_rows(0, frame.rows, gis::cells_from<float>(depth), band++);
  }
  if (depths) depths->close();
}

void write_peaks(const Inundation& run, double deeper_than, const Frame& frame, Job& job) {
  if (job.wants("peak_depth.tif"))
    job.write_floats("peak_depth.tif", frame, run.peak_depth().view(),
                     {gis::kNodata, "m", "peak depth"});
  if (job.wants("peak_speed.tif"))
    job.write_floats("peak_speed.tif", frame, run.peak_speed().view(),
                     {gis::kNodata, "m/s", "peak speed"});
  if (job.wants("arrival.tif")) {
    job.write_floats(
        "arrival.tif", frame, run.arrival().view(),
        {.nodata = gis::kNodata,
         .unit = "s",
         .description = fmt::format("time past which the water is deeper than {:g} m", deeper_than),
         .tags = hazard_tags(run.findings(), run.time())});
  }
  if (!job.wants("hazard.tif")) return;
  const files::fs::path path = job.in_folder("hazard.tif");
  gis::write_raster<std::uint8_t>(path, frame,
                                  {.bands = {{kNoHazardClass, "", kHazardClassLabel}},
                                   .smooth = false,
                                   .classes = draw::hazard_classes()},
                                  job.writing(path),
                                  [&](Cell cell) { return run.hazard_at(cell); });
}

std::vector<std::string> assumptions_of(const InundateArguments& arguments, const Frame& frame,
                                        const CellSizes& sizes) {
  std::vector<std::string> lines{fmt::format(
      "The water follows the shallow-water equations for {}, on {} × {} cells, {} m across. There "
      "are no sewers, culverts or bridges, and the ground does not erode.",
      readable_time(arguments.until.value()), frame.columns, frame.rows,
      readable(sizes.width(frame.rows / 2)))};
  std::ranges::move(describe_water(arguments.water), std::back_inserter(lines));
  if (!arguments.buildings.empty()) {
    lines.emplace_back(
        "Buildings are walls that never fail, and shed their rain. Each is rated by the worst "
        "water beside it.");
  }
  return lines;
}

void sum_up(const Inundation& run, Job& job) {
  Json json = rows_of(run.balance()).back();
  json.update(rows_of(run.summary())[0]);
  json["steps"] = run.steps();
  const auto figure = [&](const char* key) { return json[key].get<double>(); };
  std::string text = summary_line("simulated", readable_time(run.time()));
  for (const char* part : {"start", "rain", "inflow", "loss", "outflow", "stored"}) {
    const double volume = json[fmt::format("{}_m3", part)].get<double>();
    if (volume > 0) text += summary_line(part, readable(volume) + " m³");
  }
  text += summary_line("flooded", readable_area(figure("flooded_m2")));
  text += summary_line("deepest", readable(figure("peak_depth_m")) + " m");
  text += summary_line("fastest", readable(figure("peak_speed_m_s")) + " m/s");
  if (json.contains("buildings_reached")) {
    text += summary_line("buildings",
                         fmt::format("{} of {} reached", readable(figure("buildings_reached")),
                                     readable(static_cast<double>(run.footprints().size()))));
  }
  job.finish(std::move(json), text);
}

std::vector<FolderFile> files_of(const InundateArguments& arguments) {
  return {{"depth.tif"},
          {"depth.png"},
          {"peak_depth.tif"},
          {"peak_speed.tif"},
          {"arrival.tif"},
          {"hazard.tif"},
          {"gauges.csv", !arguments.gauges.empty(), "needs --gauges"},
          {"balance.csv"},
          {"buildings.csv", !arguments.buildings.empty(), "needs --buildings"},
          arguments.report.file()};
}

void inundate(const InundateArguments& arguments, Job& job) {
  if (arguments.until == 0.0) throw InputError("--until: it must be above 0");
  if (arguments.every == 0.0) throw InputError("--every: it must be above 0");
  if (arguments.map.neighbours == Neighbours::eight)
    throw InputError(
        "--neighbours: moving water crosses a cell's four sides, and no corner; leave it out");
  job.use_folder(arguments.folder, files_of(arguments));
  files::release_memory_as_freed();
  TerrainFile file(arguments.terrain, job);
  const Frame& frame = file.file().frame();
  auto [run, own, label, gauges] = set_up(arguments, file, job);
  const auto told = std::ssize(run.findings());
  job.note(run.findings());
  const double deeper_than = arguments.deeper_than.value();
  std::optional<report::InundationReport> report;
  if (job.wants("report.html")) report.emplace(run, frame, gauges);
  simulate(arguments, run, frame, report, job);
  job.note(Findings(run.findings().begin() + told, run.findings().end()));

  write_peaks(run, deeper_than, frame, job);
  if (job.wants("depth.png")) {
    gis::write_png(job.in_folder("depth.png"),
                   draw::draw_inundation(job.shape_of(frame, file.sizes()), run).canvas());
  }
  if (job.wants("gauges.csv")) job.write_table("gauges.csv", run.gauges());
  if (job.wants("balance.csv")) job.write_table("balance.csv", run.balance());
  if (job.wants("buildings.csv"))
    job.write_table("buildings.csv", with_own_fields(own, run.buildings(), frame));
  if (report) {
    const report::Subject subject = job.subject(arguments.terrain.dem, frame, file.sizes(),
                                                assumptions_of(arguments, frame, file.sizes()));
    files::write_file(
        job.in_folder("report.html"),
        report->page(subject, deeper_than, own, label ? &own.columns[*label] : nullptr));
  }
  sum_up(run, job);
}

}  // namespace

void add_inundate(CLI::App& app, const std::string& command_line) {
  using text::Dimension;
  const auto arguments = std::make_shared<InundateArguments>();
  InundateArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kInundate.name, kInundate.summary);
  a.terrain.add_dem_to(command);
  a.folder.add_to(command);
  describe_files(command, files_of(a));
  add_quantity(command, "--until", Dimension::time, a.until, "How long to simulate, such as 2h")
      ->required();
  add_quantity(command, "--every", Dimension::time, a.every,
               "Write the depths, the gauges and the balance this often");
  add_quantity(command, "--deeper-than", Dimension::length, a.deeper_than,
               "The depth that arrival is for (default: 10cm)");
  add_places(command, "--gauges", a.gauges, "Where to record the level, the depth and the speed");
  a.report.add_to(command);
  a.map.command_line = command_line;
  a.water.add_to(command);
  CLI::Option* const built = add_places(command, "--buildings", a.buildings,
                                        "Footprints, which are walls and shed their rain");
  add_path(command, "--label", "FIELD", a.label, "What the report calls them (default: name or id)")
      ->needs(built);
  a.map.add_to(command);
  command.get_option("--neighbours")
      ->description("Water crosses a cell's four sides, and no corner")
      ->option_text("4");
  command.footer(std::string(kPlacesHelp) + kInundateExamples);
  command.callback(
      [arguments] { Job::run(arguments->map, [&](Job& job) { inundate(*arguments, job); }); });
}

}  // namespace mulbul::cli
