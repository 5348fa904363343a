#include "cli/maps/town.hpp"

#include <CLI/App.hpp>
#include <algorithm>
#include <cmath>

#include "io/gis/place_fields.hpp"

namespace mulbul::cli {

void TownArguments::add_to(CLI::App& command) {
  command.option_defaults()->group("The town");
  CLI::Option* const built = add_places(command, "--buildings", buildings,
                                        "Footprints, which hold no water and turn it aside");
  add_path(command, "--floor", "LENGTH|FIELD", floor, "Their floors' height above the ground")
      ->needs(built);
  add_path(command, "--label", "FIELD", label, "What the report calls them (default: name or id)")
      ->needs(built);
  add_places(command, "--culverts", culverts, "Lines along which water passes under the ground");
  CLI::Option* const water =
      add_places(command, "--sea", sea, "Open water: map the level at which each cell goes under");
  add_value(command, "--sea-level", "LENGTH", "Its height while the rain falls",
            [this](const std::string& text) { sea_level = parse_height(text, "--sea-level"); })
      ->needs(water);
  command.option_defaults()->group("Options");
}

Town read_town(const TownArguments& arguments, const Frame& frame, Terrain& terrain, Job& job,
               bool is_for_flood) {
  Town town{
      job.read_places(arguments.buildings, frame,
                      {.option = "--buildings",
                       .cover = Cover::centres,
                       .floor = is_amount(arguments.floor) ? std::string_view() : arguments.floor,
                       .with_shapes = job.wants("ponds.gpkg")}),
      job.read_places(arguments.culverts, frame,
                      {.option = "--culverts", .as_lines = true, .with_diverts = is_for_flood})};
  terrain.buildings = std::move(town.buildings.places);
  terrain.culverts = std::move(town.culverts.places);
  return town;
}

Town read_town(const TownArguments& arguments, const Frame& frame, Terrain& terrain,
               FloodStudyOptions& options, Job& job) {
  Town town = read_town(arguments, frame, terrain, job, true);
  if (!arguments.label.empty())
    town.label = gis::column_named(town.buildings.fields, arguments.label, "--label", "buildings");
  options.floors = town.buildings.floors;
  if (is_amount(arguments.floor)) options.floors = {parse_height(arguments.floor, "--floor")};
  options.diverts = town.culverts.diverts;
  options.sea = job.read_places(arguments.sea, frame, {.option = "--sea"}).places;
  options.sea_level = arguments.sea_level;
  return town;
}

Table with_own_fields(const Table& own, const Table& buildings, const Frame& frame) {
  // The user's fields give way to the results, but for flood's from the pond on, and x and y.
  const auto later = std::ranges::find(buildings.columns, "pond", &Column::name);
  Table table = gis::beside_own(own, {{buildings.columns.begin(), later}});
  Table more{{later, buildings.columns.end()}};
  const text::Fields names = gis::names_of(own);
  if (!text::find_column(names, {"x"}) || !text::find_column(names, {"y"})) {
    const std::array place = coordinates_of("", buildings.values<Cell>("point"), frame);
    more.columns.insert(more.columns.begin(), place.begin(), place.end());
  }
  text::Fields taken;
  for (const Column& column : table.columns) taken.push_back(column.heading);
  for (Column& column : more.columns) {
    column.heading = free_names(std::array{column.heading}, taken)[0];
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace mulbul::cli
