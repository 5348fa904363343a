#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/escape_runs.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kEscapeExamples = R"(

With --network, GROUND is a file of lines or OpenStreetMap's .osm or .osm.pbf.
--snap is then 250m by default, and --width is 3m.

A text plan brings its fire and person, the edge as exit, four neighbours and
both speeds at 1m/s.

Examples:
  mulbul escape examples/floor.txt out
  mulbul escape roads.shp out --network --exits shelters.shp --people homes.csv \
      --hazard arrival.tif --delay 10min --rank bridges --add-exits 1
  mulbul escape town.osm.pbf out --network --by car --exits highways.csv \
      --people homes.csv --weight residents --delays departures.csv --queues)";

std::vector<double> parse_speeds(std::string_view list) {
  std::vector<double> speeds;
  for (const std::string_view item : text::split(list, ',')) {
    speeds.push_back(text::parse_quantity(item, text::Dimension::speed, "--speeds"));
    if (speeds.back() == 0)
      throw InputError("--speeds: each must be above 0, and have a decimal point if any");
  }
  return speeds;
}

/// "1800/h", in a second.
double parse_flow(std::string_view text) {
  const std::size_t slash = text.find('/');
  const double count = text::to_number(text::trim(text.substr(0, slash))).value_or(0);
  if (slash == std::string_view::npos || !(count > 0)) {
    throw InputError(
        fmt::format("--lane-flow: expected cars over a time, such as 1800/h, but found {}",
                    text::describe_text(text)));
  }
  return count / text::parse_unit(text.substr(slash + 1), text::Dimension::time, "--lane-flow");
}

void add_network_options(CLI::App& command, EscapeArguments& a) {
  command.option_defaults()->group("Roads as a network");
  CLI::Option* const network =
      command.add_flag("--network", a.is_network, "Solve on the lines themselves, with no grid");
  for (CLI::Option* const option : {
           add_choice(command, "--by", {"foot", "car"}, "How people go (default: foot)",
                      [&a](std::size_t choice) { a.by = static_cast<By>(choice); }),
           add_path(command, "--speed-field", "FIELD[:UNIT]", a.speed_field,
                    "Each road's speed by car (default: maxspeed, or by highway)"),
           add_quantity(command, "--join", text::Dimension::length, a.join,
                        "The gap that a line's end may leave (default: 1m)"),
           add_value(command, "--lane-flow", "RATE",
                     "The cars that a lane admits (default: 1800/h)",
                     [&a](const std::string& text) { a.lane_flow = parse_flow(text); }),
           add_value(
               command, "--per-car", "N", "The most people in a car (default: 2)",
               [&a](const std::string& text) { a.per_car = parse_number(text, "--per-car"); }),
       }) {
    option->needs(network);
  }
  command.option_defaults()->group("Options");
}

}  // namespace

std::vector<FolderFile> EscapeArguments::files(bool has_people) const {
  constexpr std::string_view kNoGrid = "is ruled out by --network";
  std::vector<FolderFile> all{
      {"walk_time.tif", !is_network, kNoGrid},
      {"latest_departure.tif", !is_network, kNoGrid},
      {"outcome.tif", !is_network, kNoGrid},
      {"outcome.png"},
      {"speed_needed.tif", !speeds.empty(), "needs --speeds"},
      {"load.tif", !is_network && has_people, is_network ? kNoGrid : "needs --people", true},
      {"roads.gpkg", is_network, "needs --network"},
      {"routes.gpkg", has_people && !no_routes,
       has_people ? "is ruled out by --no-routes" : "needs --people"},
      report.file()};
  std::ranges::copy(crowd.files(has_people), std::back_inserter(all));
  return all;
}

void add_escape(CLI::App& app, const std::string& command_line) {
  const auto arguments = std::make_shared<EscapeArguments>();
  EscapeArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kEscape.name, kEscape.summary);
  a.ground.add_to(command);
  a.folder.add_to(command);
  describe_files(command, a.files(true));
  a.crowd.add_to(command);
  command.add_flag("--no-routes", a.no_routes, "No routes.gpkg, and no routes on the maps");
  a.report.add_to(command);
  a.map.command_line = command_line;
  add_value(command, "--speeds", "SPEED,...", "Also map the slowest of these that gets out",
            [&a](const std::string& list) { a.speeds = parse_speeds(list); });
  a.hazard.add_to(command);
  add_network_options(command, a);
  a.map.add_to(command, true);
  command.footer(std::string(kGroundHelp) + kPlacesHelp + kEscapeExamples);
  command.callback([arguments] {
    const auto run = arguments->is_network ? escape_on_network : escape_on_grid;
    Job::run(arguments->map, [&](Job& job) { run(*arguments, job); });
  });
}

}  // namespace mulbul::cli
