#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/maps/escape_runs.hpp"
#include "cli/maps/estimates.hpp"
#include "io/draw/travel_picture.hpp"
#include "io/gis/vector_writer.hpp"
#include "io/report/escape_report.hpp"

namespace mulbul::cli {
namespace {

void write_maps(const Evacuation& study, const std::vector<double>& speeds, const Frame& frame,
                Job& job) {
  constexpr double kNoDeparture = -1e30;  // a latest departure may well be -9999
  if (job.wants("walk_time.tif")) {
    job.write_field(job.in_folder("walk_time.tif"), frame, study.fields.walk_time,
                    {gis::kNodata, "s", "walking time to the nearest exit"});
  }
  if (job.wants("latest_departure.tif")) {
    job.write_field(job.in_folder("latest_departure.tif"), frame, study.fields.latest_departure,
                    {kNoDeparture, "s", "latest departure"});
  }
  if (job.wants("outcome.tif")) {
    const files::fs::path path = job.in_folder("outcome.tif");
    const gis::RasterLayout layout{
        .bands = {{0, "class", "outcome"}}, .smooth = false, .classes = draw::outcome_classes()};
    gis::write_raster<std::uint8_t>(path, frame, layout, job.writing(path),
                                    [&](Cell cell) { return study.outcome_at(cell); });
  }
  if (job.wants("load.tif")) {
    job.write_field(job.in_folder("load.tif"), frame, study.load,
                    {gis::kNodata, "people", "people whose route crosses the cell"});
  }
  if (!job.wants("speed_needed.tif")) return;
  const Grid<double> needed = study.speed_needed(speeds, job.execution("trying each speed"));
  job.write_field(job.in_folder("speed_needed.tif"), frame, needed,
                  {gis::kNodata, "m/s", "speed needed"});
}

void write_report(const EscapeArguments& arguments, const SiteMap& map, const Evacuation& study,
                  const Table& own, Job& job) {
  const Scene& scene = study.scene;
  std::vector<std::string> lines =
      crowd_assumptions(arguments.crowd, study, scene.hazard.size() > 0);
  lines.push_back(fmt::format(
      "The ground: {}{}.", map.describe(),
      scene.ground.heights.size() > 0 ? ", and slower or faster on slopes by Tobler's rule" : ""));
  if (scene.edge_is_exit) lines.emplace_back("The edge of the map is an exit.");
  std::vector<Cell> closed;
  for (const Place& patch : patches_of(map.site().blocked())) {
    const Run middle = patch.runs[patch.runs.size() / 2];
    closed.push_back({middle.row, (middle.begin + middle.end - 1) / 2});
  }
  const report::Subject subject =
      job.subject(arguments.ground.is_open_ground() ? "open ground" : arguments.ground.name,
                  map.frame(), scene.ground.sizes, std::move(lines));
  files::write_file(job.in_folder("report.html"),
                    report::escape_page(subject, study, labelled(arguments.crowd, own), {closed}));
}

void check_grid_options(const EscapeArguments& arguments, const SiteMap& map, Job& job) {
  if (arguments.crowd.exits.empty() && map.kind() != GroundKind::plan) {
    throw InputError(
        "--exits is required: PLACES, \"edge\" for the map's edge, or \"unreached\" for ground "
        "that the hazard never gets to");
  }
  if (std::ranges::count(arguments.crowd.rank, "bridges") > 0)
    throw InputError("--rank bridges is for --network; on a grid, give their places");
  if (!map.needs_network()) return;
  job.note(
      "the roads have bridges, tunnels or one-way streets, but on a grid all that cross are joined "
      "and two-way; --network keeps to the lines");
}

}  // namespace

void escape_on_grid(const EscapeArguments& arguments, Job& job) {
  constexpr double kCellBytes = 34;
  constexpr double kPeopleBytes = 16;
  const CrowdArguments& crowd = arguments.crowd;
  const bool on_hazards_grid = arguments.ground.is_open_ground() && arguments.ground.dem.empty();
  if (on_hazards_grid && arguments.hazard.is_areas())
    throw InputError("open ground takes its grid from --dem, since this --hazard has none");
  const SiteMap map(
      arguments.ground, on_hazards_grid ? arguments.hazard.name : arguments.ground.dem,
      kCellBytes + (arguments.speeds.empty() && crowd.people.empty() ? 0 : kPeopleBytes), job);
  check_grid_options(arguments, map, job);
  const Frame& frame = map.frame();
  job.use_folder(arguments.folder,
                 arguments.files(!crowd.people.empty() || !map.plan_person().places.empty()));
  job.read_basemap(arguments.report.basemap, frame);
  const bool shows_routes =
      !arguments.no_routes &&
      (job.wants("routes.gpkg") || job.wants("outcome.png") || job.wants("report.html"));
  gis::PlaceTable given =
      crowd.people.empty() ? map.plan_person() : read_people(crowd, frame, false, job);
  EvacuationOptions options{
      .delay = crowd.delay.value_or(0),
      .people = std::move(given.places),
      .routes = shows_routes,
      .execution = job.execution("working out who gets out",
                                 "pass --no-routes, or use fewer --people or larger cells"),
      .rank = job.read_places(crowd.rank, frame, {.option = "--rank"}).places,
      .candidates = job.read_places(crowd.candidates, frame, {.option = "--candidates"}).places,
      .only_turns = true};
  const Grid<double> hazard = read_hazard(arguments.hazard, map, on_hazards_grid, options, job);
  ExitPlaces exits = read_exits(crowd, frame, false, job);
  options.crowd = read_crowd(crowd, given, exits.given, job);
  options.exits = {std::move(exits.given.places), exits.edge, exits.unreached, crowd.refuge};
  job.outputs().check_folder();
  require_memory_to_evacuate(options, frame);

  const Evacuation study = evacuate(map.site(), std::move(options));
  job.note(study.findings);
  require_memory_to_write(study, frame, job);
  write_maps(study, arguments.speeds, frame, job);
  if (job.wants("outcome.png")) {
    gis::write_png(job.in_folder("outcome.png"),
                   draw::draw_outcome(map.shape(job), study, shows_routes).canvas());
  }
  if (job.wants("report.html")) write_report(arguments, map, study, given.fields, job);
  write_people(study.people, std::move(given), frame, job,
               [&](gis::VectorWriter& writer, const Table& table) {
                 writer.add_routes("routes", table, study.routes);
               });
  write_crowd_tables(study.exits_by_stretch, study.crowd, frame, job);
  Json json{{"ground", map.to_json()}};
  std::string text = summary_line("ground", map.describe());
  summarise(study, {study.areas(), "area_m2", "m²"}, frame, json, text);
  job.finish(json, text);
}

}  // namespace mulbul::cli
