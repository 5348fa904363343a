#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/site_map.hpp"
#include "io/draw/travel_picture.hpp"
#include "io/gis/vector_writer.hpp"
#include "mulbul/error.hpp"
#include "mulbul/spread_study.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kSpreadExamples = R"( A source may have a "start" field, in seconds.

Examples:
  mulbul spread open walk.tif --dem examples/valley.asc --from examples/shelters.csv
  mulbul spread rates.tif fire.tif --speed 1ft/min --from 496000,4368000 --until 6h)";

struct SpreadArguments {
  GroundArguments ground;
  std::string out;
  std::vector<std::string> from;
  std::vector<std::string> to;
  std::string until;
  std::string routes;
  std::string picture;
  MapOptions map;
};

double parse_until(const SpreadArguments& arguments) {
  if (arguments.until.empty()) return INFINITY;
  if (!arguments.ground.is_cost)
    return text::parse_quantity(arguments.until, text::Dimension::time, "--until");
  const double cost = parse_number(arguments.until, "--until, with --cost");
  if (!(cost >= 0)) throw InputError("--until: it must be 0 or more");
  return cost;
}

void finish(const SiteMap& map, const SpreadStudy& study, Reach reach, Job& job) {
  const bool is_cost = map.site().is_cost();
  Json json{{"ground", map.to_json()}, {"cells_reached", reach.cells},
            {"area_m2", reach.area},   {is_cost ? "highest_cost" : "last_arrival_s", reach.last},
            {"to", Json::array()},     {"unplaced", study.sources.unplaced}};
  std::string text = summary_line("ground", map.describe()) +
                     summary_line("reached", fmt::format("{} cells, {} m²",
                                                         readable(static_cast<double>(reach.cells)),
                                                         readable(reach.area))) +
                     (is_cost ? summary_line("highest cost", readable(reach.last))
                              : summary_line("last arrival", readable_time(reach.last)));
  const Places& targets = study.targets.places;
  const Column& arrivals = study.to.columns.back();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const double arrival = study.to.values<double>(arrivals.name)[i];
    json["to"].push_back({{"name", label_of(targets, i)}, {arrivals.heading, arrival}});
    const std::string_view otherwise = targets[i].runs.empty() ? "not placed" : "not reached";
    text += summary_line(
        "to " + label_of(targets, i),
        std::isfinite(arrival) ? fmt::format("{:.8g}{}", arrival, is_cost ? "" : " s") : otherwise);
  }
  for (const std::string& name : study.targets.unplaced) json["unplaced"].push_back(name);
  for (const std::string& name : study.sources.unplaced) text += summary_line("not placed", name);
  job.finish(json, text);
}

void run(const SpreadArguments& arguments, Job& job) {
  constexpr double kCellBytes = 25;
  const bool is_cost = arguments.ground.is_cost;
  const double until = parse_until(arguments);
  job.outputs().protect({arguments.ground.name});
  const files::fs::path out = job.add_raster(arguments.out);
  const files::fs::path routes =
      arguments.routes.empty() ? "" : job.outputs().add(arguments.routes, {".gpkg", ".geojson"});
  const files::fs::path picture =
      arguments.picture.empty() ? "" : job.outputs().add(arguments.picture, {".png"});

  const SiteMap map(arguments.ground, arguments.ground.dem, kCellBytes, job);
  const Frame& frame = map.frame();
  Places sources =
      arguments.from.empty()
          ? map.plan_fire()
          : job.read_places(arguments.from, frame, {.option = "--from", .with_starts = true})
                .places;
  if (sources.empty()) throw InputError("--from is required, to say where the spread starts");
  gis::PlaceTable to = job.read_places(arguments.to, frame, {.option = "--to"});

  const SpreadStudy study = study_spread(
      map.site(), std::move(sources),
      {.to = std::move(to.places),
       .routes = !routes.empty() || !picture.empty(),
       .until = until,
       .execution = job.execution("spreading", "give fewer places to --to, or use larger cells")});
  job.note(study.findings);
  job.write_field(out, frame, study.arrival,
                  {gis::kNodata, is_cost ? "cost" : "s", is_cost ? "accumulated cost" : "arrival"});
  if (!routes.empty()) {
    gis::VectorWriter writer(routes, frame);
    Table table = gis::beside_own(std::move(to.fields), study.to);
    writer.add_routes("routes", gis::with_numbers(std::move(table), std::move(to.numbers)),
                      study.routes);
    writer.close();
  }
  const Reach reach = reach_of(study.arrival, map.site().ground().sizes);
  if (!picture.empty())
    gis::write_png(picture,
                   draw::draw_arrival(map.shape(job), map.site(), study, reach.last).canvas());
  finish(map, study, reach, job);
}

}  // namespace

void add_spread(CLI::App& app) {
  const auto arguments = std::make_shared<SpreadArguments>();
  SpreadArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kSpread.name, kSpread.summary);
  a.ground.add_to(command);
  add_path(command, "OUT", "", a.out, "Arrival in seconds, as a GeoTIFF")->required();
  add_places(command, "--from", a.from, "The sources (required, unless a text plan has a fire)");
  command.add_flag("--cost", a.ground.is_cost, "Values are costs a metre; OUT is accumulated cost")
      ->excludes("--speed")
      ->excludes("--speed-table");
  add_value(command, "--until", "TIME", "Stop at this time, or with --cost this cost",
            [&a](const std::string& text) { a.until = text; });
  CLI::Option* const to = add_places(command, "--to", a.to, "Print the arrival at each of these");
  add_path(command, "--routes", "OUT", a.routes, "Write the paths to them (.gpkg or .geojson)")
      ->needs(to);
  add_path(command, "--picture", "OUT.png", a.picture, "Also draw the arrivals");
  describe_value(command, "OUT", "OUT.tif");
  describe_value(command, "--from", "PLACES|POINT");
  describe_value(command, "--routes", "OUT.gpkg|OUT.geojson");
  a.map.add_to(command, true);
  command.footer(std::string(kGroundHelp) + kPlacesHelp + kSpreadExamples);
  command.callback(
      [arguments] { Job::run(arguments->map, [&](Job& job) { run(*arguments, job); }); });
}

}  // namespace mulbul::cli
