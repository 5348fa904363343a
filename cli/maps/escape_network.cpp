#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/maps/escape_runs.hpp"
#include "cli/maps/estimates.hpp"
#include "io/draw/network_picture.hpp"
#include "io/draw/travel_picture.hpp"
#include "io/gis/network.hpp"
#include "io/gis/vector_writer.hpp"
#include "io/report/escape_report.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

void check_options(const EscapeArguments& arguments) {
  const GroundArguments& ground = arguments.ground;
  const MapOptions& map = arguments.map;
  for (const auto& [is_given, option] :
       {std::pair(map.cell_sizes.has_value(), "--cell-size"),
        {map.neighbours.has_value(), "--neighbours"},
        {map.nodata.has_value(), "--nodata"},
        {map.band != 0, "--band"},
        {!ground.dem.empty(), "--dem"},
        {!ground.speed_table.empty(), "--speed-table"},
        {!ground.open.empty(), "--open"},
        {ground.cut_corners, "--cut-corners"},
        {!arguments.speeds.empty(), "--speeds"},
        {arguments.crowd.refuge.has_value(), "--refuge"},
        {std::ranges::count(arguments.crowd.exits, "edge") > 0, "--exits edge"}}) {
    if (is_given) throw InputError(fmt::format("{} is for a grid, and not for --network", option));
  }
  if (!arguments.hazard.fire.empty() || arguments.hazard.fire_speed)
    throw Refusal({Finding::Kind::fire_on_roads, "fire"});
  if (arguments.crowd.exits.empty())
    throw InputError(
        R"(--exits is required: PLACES, or "unreached" for roads that the hazard never gets to)");
  if (arguments.by == By::foot && (arguments.lane_flow || arguments.per_car))
    throw InputError("--lane-flow and --per-car are for --by car");
  if (arguments.by == By::car && ground.width)
    throw InputError("--width is for walkers; cars queue by the roads' lanes, and --lane-flow");
}

gis::NetworkFile read_network(const EscapeArguments& arguments, Job& job) {
  NetworkOptions options{
      .by = arguments.by, .speed = arguments.ground.speed, .width = arguments.ground.width};
  options.join = arguments.join.value_or(options.join);
  options.snap = arguments.ground.snap.value_or(options.snap);
  options.lane_flow = arguments.lane_flow.value_or(options.lane_flow);
  options.per_car = arguments.per_car.value_or(options.per_car);
  gis::NetworkFile file =
      gis::read_network(job.options().first_input(arguments.ground.name),
                        {options, job.options().where, arguments.speed_field, job.notes()});
  job.outputs().protect(file.files);
  const Frame& frame = file.network.frame();
  job.note(check_frame(frame, gis::facts_of(frame.crs)));
  return file;
}

MapPlaces read_map_places(const std::vector<std::string>& given, std::string_view option,
                          const Frame& frame, Job& job) {
  gis::PlaceTable table = job.read_places(given, frame, {.option = option, .with_shapes = true});
  return gis::take_map_places(table, option);
}

std::string describe(const Network& network) {
  const auto [least, most] = network.speeds();
  const bool by_car = network.options().by == By::car;
  const double unit = by_car ? 3.6 : 1;
  return fmt::format("network, {} km, {} at {}{} {}", readable(network.length() / 1000),
                     by_car ? "by car" : "on foot",
                     least == most ? "" : readable(unit * least) + " to ", readable(unit * most),
                     by_car ? "km/h" : "m/s");
}

std::vector<std::string> names_of_closed(const Network& network, const NetworkEvacuation& study) {
  std::vector<std::string> names;
  names.reserve(study.closed.size());
  for (const std::size_t road : study.closed) names.push_back(network.roads()[road].name);
  return names;
}

void write_roads(const gis::NetworkFile& file, const NetworkEvacuation& study, Job& job) {
  std::vector<std::size_t> roads(study.pieces.size());
  std::ranges::transform(study.pieces, roads.begin(), &RoadPiece::road);
  gis::VectorWriter writer(job.in_folder("roads.gpkg"), file.network.frame());
  writer.add_lines("roads", gis::beside_own(file.fields.select(roads), study.roads),
                   [&](std::size_t row) { return std::span(study.pieces[row].line); });
  writer.close();
}

void draw_maps(const EscapeArguments& arguments, const Network& network,
               const NetworkEvacuation& study, Grid<double> hazard, const Table& own, Job& job) {
  const Frame& frame = network.frame();
  require_memory_to_draw(frame, job);
  const Evacuation drawn = draw::drawn_on_frame(network, study, std::move(hazard));
  const std::vector<Cell> closed = draw::closed_cells(network, study);
  if (job.wants("outcome.png")) {
    gis::write_png(
        job.in_folder("outcome.png"),
        draw::draw_network(job.shape_of(frame, network.sizes()), drawn, closed).canvas());
  }
  if (!job.wants("report.html")) return;
  std::vector<std::string> lines = crowd_assumptions(arguments.crowd, study, study.has_hazard);
  lines.push_back(fmt::format(
      "The ground: {}. People walk straight to the nearest road. Gates, bollards, signals and "
      "banned turns hold nobody up.",
      describe(network)));
  if (!study.closed.empty())
    lines.push_back(fmt::format("Closed: {}.", listed(names_of_closed(network, study))));
  files::write_file(
      job.in_folder("report.html"),
      report::escape_page(job.subject(arguments.ground.name, frame, network.sizes(), lines), drawn,
                          labelled(arguments.crowd, own), {closed, study.pieces}));
}

void finish(const Network& network, const NetworkEvacuation& study, Job& job) {
  Json json{{"ground",
             {{"kind", "network"},
              {"by", network.options().by == By::car ? "car" : "foot"},
              {"length_m", network.length()},
              {"slowest_m_s", network.speeds().first},
              {"fastest_m_s", network.speeds().second}}}};
  std::string text = summary_line("ground", describe(network));
  const std::vector<std::string> closed = names_of_closed(network, study);
  json["closed"] = closed;
  for (const std::string& name : closed) text += summary_line("closed", name);
  summarise(study, {study.metres_by_outcome, "length_m", "m"}, network.frame(), json, text);
  job.finish(json, text);
}

}  // namespace

void escape_on_network(const EscapeArguments& arguments, Job& job) {
  check_options(arguments);
  const CrowdArguments& crowd = arguments.crowd;
  job.use_folder(arguments.folder, arguments.files(!crowd.people.empty()));
  const gis::NetworkFile file = read_network(arguments, job);
  const Frame& frame = file.network.frame();
  job.read_basemap(arguments.report.basemap, frame);
  const bool draws = job.wants("outcome.png") || job.wants("report.html");

  gis::PlaceTable people = read_people(crowd, frame, true, job);
  ExitPlaces exits = read_exits(crowd, frame, true, job);
  std::vector<std::string> rank = crowd.rank;
  const bool ranks_bridges = std::erase(rank, "bridges") > 0;
  NetworkEvacuationOptions options{
      .exits = gis::take_map_places(exits.given, "--exits"),
      .unreached = exits.unreached,
      .delay = crowd.delay.value_or(0),
      .people = gis::take_map_places(people, "--people"),
      .crowd = read_crowd(crowd, people, exits.given, job),
      .block = read_map_places(arguments.ground.block, "--block", frame, job),
      .rank = read_map_places(rank, "--rank", frame, job),
      .rank_bridges = ranks_bridges,
      .candidates = read_map_places(crowd.candidates, "--candidates", frame, job),
      .routes = !arguments.no_routes && (job.wants("routes.gpkg") || job.wants("report.html")),
      .execution = job.execution("working out who gets out", "use fewer roads or --people")};
  NetworkHazard hazard = read_hazard(arguments.hazard, frame, draws, options, job);
  job.outputs().check_folder();

  const NetworkEvacuation study = evacuate(file.network, options);
  job.note(study.findings);
  if (job.wants("roads.gpkg")) write_roads(file, study, job);
  if (draws) draw_maps(arguments, file.network, study, std::move(hazard.drawn), people.fields, job);
  write_people(study.people, std::move(people), frame, job,
               [&](gis::VectorWriter& writer, const Table& table) {
                 writer.add_lines("routes", table,
                                  [&](std::size_t row) { return std::span(study.routes[row]); });
               });
  write_crowd_tables(study.exits, study.crowd, frame, job);
  finish(file.network, study, job);
}

}  // namespace mulbul::cli
