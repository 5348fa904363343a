#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/estimates.hpp"
#include "cli/maps/flood_layers.hpp"
#include "cli/maps/flood_maps.hpp"
#include "cli/maps/rainfall.hpp"
#include "cli/maps/terrain_file.hpp"
#include "cli/maps/town.hpp"
#include "io/files/memory.hpp"
#include "io/report/flood_report.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kFloodExamples = R"(

Examples:
  mulbul flood examples/valley.asc out --rain 30mm --rain 60mm
  mulbul flood dem.tif out --storm design.csv --initial-loss 15mm --buildings houses.gpkg
  mulbul flood dem.tif out --intensity 40mm/h --duration 2h --sea coast.gpkg --sea-level 1.8m)";

struct FloodArguments {
  TerrainArguments terrain;
  RainArguments rain;
  TownArguments town;
  FolderArguments folder;
  std::optional<double> deeper_than = 0.1;
  std::optional<double> least_depth;
  std::optional<double> least_volume;
  std::optional<double> least_flow;
  Flow flow = Flow::steepest;
  ReportArguments report;
  MapOptions map;
};

/// The terrain and the losses are let go once it is made, since the study has what it needs of
/// them.
struct Studied {
  FloodStudy study;
  Town town;
};

Studied study_of(const FloodArguments& arguments, const std::optional<Storm>& storm,
                 TerrainFile& file, Job& job) {
  constexpr double kCellBytes = 6;
  const Frame& frame = file.file().frame();
  if (frame.rows * frame.columns > Flood::kMaxCells) {
    throw InputError(fmt::format(
        "{}: it has {} × {} cells, and flood takes under 2^31; use a smaller area or larger cells",
        file.file().name(), frame.columns, frame.rows));
  }
  job.read_basemap(arguments.report.basemap, frame);
  const auto height_bytes = static_cast<double>(std::max<std::size_t>(file.file().cell_bytes(), 4));
  Dem dem = file.read(kCellBytes + (arguments.town.sea.empty() ? 2 : 3) * height_bytes);
  FloodStudyOptions options{.rains = arguments.rain.rains,
                            .storm = storm,
                            .flow = arguments.flow,
                            .min_depth = arguments.least_depth.value_or(0),
                            .min_volume = arguments.least_volume.value_or(0),
                            .execution = job.execution("finding the hollows")};
  Town town = read_town(arguments.town, frame, dem.terrain, options, job);
  job.outputs().check_folder();
  const std::vector losses = read_losses(arguments.rain, frame, options, job);
  if (job.wants("sea_onset.tif")) {
    const Grid<float> levels =
        sea_onset(dem.terrain, options.sea, job.execution("raising the sea"));
    job.write_floats("sea_onset.tif", frame, levels,
                     {gis::kNodata, "m", "sea level past which the cell is under water"});
  }
  return {FloodStudy(dem.terrain, options), std::move(town)};
}

std::vector<std::string> assumptions(const FloodArguments& arguments, const Frame& frame,
                                     const CellSizes& sizes) {
  const TownArguments& town = arguments.town;
  std::vector<std::string> lines{
      "This is a screening study. It shows where water comes to rest and how much passes on the "
      "way, but not how deep or how fast that runs.",
      fmt::format("The terrain has {} × {} cells, {} m across. Rain falls evenly on it, and runs "
                  "at once {} to a hollow or off the map. A full hollow spills into the next.",
                  frame.columns, frame.rows, readable(sizes.width(frame.rows / 2)),
                  arguments.flow == Flow::steepest ? "down the steepest slope"
                                                   : "by the lowest neighbouring cell")};
  std::ranges::move(describe_losses(arguments.rain), std::back_inserter(lines));
  lines.emplace_back(town.culverts.empty()
                         ? "No culverts were given, so every embankment holds water back."
                         : "The culverts pass any amount of water.");
  if (town.sea_level) {
    lines.push_back(
        fmt::format("The sea stands at {:g} m, with no waves, and covers all the lower ground that "
                    "it can reach.",
                    *town.sea_level));
  }
  if (!town.buildings.empty()) {
    lines.push_back(
        fmt::format("Buildings hold no water, and turn it aside. One is reached when a pond beside "
                    "it is deeper "
                    "than {:g} cm{}.",
                    arguments.deeper_than.value() * 100,
                    town.floor.empty() ? "" : fmt::format(" above its floor ({})", town.floor)));
  }
  return lines;
}

/// A line for each rain, under a line of heads.
std::string balance_lines(const FloodStudy& study, const Table& balance, const Json& rains) {
  constexpr std::array kHeads{"rain m³",    "loss m³",    "stored m³",
                              "outflow m³", "flooded m²", "buildings"};
  std::vector<std::string> lines(rains.size() + 1);
  for (std::size_t i = 0; const Column& column : std::span(balance.columns).subspan(1)) {
    std::vector<std::string> figures{kHeads.at(i++)};
    for (const Json& rain : rains) figures.push_back(readable(rain[column.heading].get<double>()));
    figures = aligned(std::move(figures), 11);
    for (std::size_t row = 0; row < lines.size(); ++row) lines[row] += ' ' + figures[row];
  }
  std::string text = summary_line("", lines[0]);
  for (std::size_t row = 0; row < rains.size(); ++row)
    text += summary_line(rain_name(study.rains()[row]), lines[row + 1]);
  return text;
}

void finish(const FloodStudy& study, const Table& balance, Job& job) {
  const std::size_t ponds = study.model().pond_count();
  const std::size_t listed = study.listed().size();
  const auto count = [](std::size_t number) { return readable(static_cast<double>(number)); };
  std::string text = summary_line(
      "ponds", count(ponds) + (listed < ponds ? fmt::format(" ({} listed)", count(listed)) : ""));
  const Json rains = rows_of(balance);
  if (!rains.empty()) text += balance_lines(study, balance, rains);
  job.finish({{"ponds", ponds}, {"ponds_listed", listed}, {"rains", rains}}, text);
}

std::vector<FolderFile> files_of(const FloodArguments& arguments) {
  const bool rains = arguments.rain.has_total() || arguments.town.sea_level;
  return {{"depth.tif", rains, "needs --rain"},
          {"depth.png", rains, "needs --rain"},
          {"flow.tif", rains, "needs --rain"},
          {"onset.tif"},
          {"arrival.tif", arguments.rain.has_times(), "needs --intensity or --storm"},
          {"sea_onset.tif", !arguments.town.sea.empty(), "needs --sea"},
          {"catchments.tif"},
          {"ponds.csv"},
          {"ponds.gpkg"},
          {"buildings.csv", !arguments.town.buildings.empty(), "needs --buildings"},
          arguments.report.file()};
}

/// The outputs come in the order that holds the least at once: a flow map takes the most, and
/// onsets leave the most behind.
void run(const FloodArguments& arguments, Job& job) {
  files::release_memory_as_freed();  // tables of many sizes come and go
  const std::optional<Storm> storm = read_storm(arguments.rain.storm, job);
  job.use_folder(arguments.folder, files_of(arguments));
  TerrainFile file(arguments.terrain, job);
  const Frame& frame = file.file().frame();
  const auto& [study, town] = study_of(arguments, storm, file, job);
  job.note(study.findings());
  require_memory_to_write(study, frame, job);
  const CulvertFlows culverts = arguments.town.culverts.empty() ? CulvertFlows() : study.culverts();
  job.note(culverts.findings);

  const double deeper_than = arguments.deeper_than.value();
  const bool has_map = job.wants("ponds.gpkg") || job.wants("report.html");
  if (job.wants("flow.tif")) write_flows(study, frame, job);
  const FlowPaths paths = !study.rains().empty() && (has_map || job.wants("depth.png"))
                              ? study.flow_paths(arguments.least_flow)
                              : FlowPaths();
  if (job.wants("depth.tif"))
    write_depths(study, paths, arguments.town.sea_level, frame, file.sizes(), job);
  if (job.wants("catchments.tif")) write_catchments(study.model(), frame, job);
  const Table buildings = job.wants("ponds.gpkg") || job.wants("buildings.csv")
                              ? study.buildings(deeper_than)
                              : Table();
  if (job.wants("buildings.csv"))
    job.write_table("buildings.csv", with_own_fields(town.buildings.fields, buildings, frame));
  std::optional<report::FloodReport> report;
  if (job.wants("report.html")) {
    const Table& fields = town.buildings.fields;
    report.emplace(report::FloodResults{study, deeper_than, paths, fields,
                                        town.label ? &fields.columns[*town.label] : nullptr,
                                        arguments.town.sea_level});
  }
  job.note(study.check_ranking(deeper_than));
  if (job.wants("arrival.tif")) {
    job.name_input("arrival", {"arrival.tif"});
    job.note(study.check_arrival(deeper_than, storm.value()));
  }
  if (job.wants("onset.tif") || job.wants("arrival.tif") || job.wants("report.html")) {
    SparseGrid<double> onsets = study.model().onsets(deeper_than);
    if (job.wants("onset.tif")) write_onset(onsets, deeper_than, frame, job);
    if (report) {
      const report::Subject subject = job.subject(arguments.terrain.dem, frame, file.sizes(),
                                                  assumptions(arguments, frame, file.sizes()));
      files::write_file(job.in_folder("report.html"), report->page(subject, onsets));
      report.reset();
    }
    if (job.wants("arrival.tif"))
      write_arrival(study.arrival(deeper_than, storm.value(), std::move(onsets)), deeper_than,
                    frame, job);
  }
  if (job.wants("ponds.csv"))
    write_ponds({study, deeper_than, paths, town, buildings, culverts.table}, frame, job);
  finish(study, study.balance(deeper_than), job);
}

}  // namespace

void add_flood(CLI::App& app, const std::string& command_line) {
  using text::Dimension;
  const auto arguments = std::make_shared<FloodArguments>();
  FloodArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kFlood.name, kFlood.summary);
  a.terrain.add_to(command);
  a.folder.add_to(command);
  describe_files(command, files_of(a));
  add_quantity(command, "--deeper-than", Dimension::length, a.deeper_than,
               "The depth that onset is for (default: 10cm)");
  add_choice(command, "--flow", {"steepest", "lowest"},
             "The neighbour that water runs to (default: steepest)",
             [&a](std::size_t choice) { a.flow = static_cast<Flow>(choice); });
  add_quantity(command, "--min-depth", Dimension::length, a.least_depth,
               "Leave shallower ponds out of the tables; they then reach no building");
  add_quantity(command, "--min-volume", Dimension::volume, a.least_volume,
               "The same for smaller ponds");
  add_quantity(command, "--min-flow", Dimension::volume, a.least_flow,
               "The least that a drawn flow path carries (default: the rain on 2,000 m2)");
  a.report.add_to(command);
  a.map.command_line = command_line;
  a.rain.add_to(command);
  a.town.add_to(command);
  a.map.add_to(command);
  command.footer(std::string(kPlacesHelp) + kFloodExamples);
  command.callback(
      [arguments] { Job::run(arguments->map, [&](Job& job) { run(*arguments, job); }); });
}

}  // namespace mulbul::cli
