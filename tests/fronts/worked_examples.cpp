// The docs' worked examples by the public headers alone, for python/tests/test_fronts.py. It reads
// their inputs as JSON, and prints their results; JSON keeps every bit of a double.
#include <iostream>
#include <mulbul/evacuation.hpp>
#include <mulbul/flood_study.hpp>
#include <mulbul/inundation.hpp>
#include <mulbul/network_evacuation.hpp>
#include <mulbul/plan_text.hpp>
#include <mulbul/rain.hpp>
#include <mulbul/resample.hpp>
#include <mulbul/roads.hpp>
#include <mulbul/spread_study.hpp>
#include <mulbul/streams.hpp>
#include <mulbul/wildfire.hpp>
#include <nlohmann/json.hpp>

namespace mulbul {
namespace {

using Json = nlohmann::json;

template <class T>
Json cells(const Grid<T>& grid) {
  return std::vector<T>(grid.begin(), grid.end());
}

/// By the headings of the command's files, and in their units.
Json columns(const Table& table) {
  Json all;
  for (const Column& column : table.columns) {
    const auto add = [&]<class T>(std::vector<T> values) {
      if constexpr (std::is_same_v<T, double>) {
        for (double& value : values) value *= column.scale;
      }
      if constexpr (!std::is_same_v<T, Cell>) all[column.heading] = values;
    };
    std::visit(add, column.values);
  }
  return all;
}

Geometry geometry(const Json& points) {
  Shape shape{points.size() == 1 ? Shape::Kind::point : Shape::Kind::line, {{}}};
  for (const Json& point : points) shape.rings[0].push_back({point[0], point[1]});
  return {shape};
}

Places places(const Json& features, const Frame& frame) {
  Places found;
  for (const Json& feature : features) {
    Place& place = found.emplace_back(locate(geometry(feature["points"]), frame));
    place.name = feature.value("name", "");
    place.heads = feature.value("residents", 1.0);
  }
  return found;
}

MapPlaces map_places(const Json& features) {
  MapPlaces found;
  for (const Json& feature : features) {
    found.push_back({.geometry = geometry(feature["points"]),
                     .name = feature.value("name", ""),
                     .heads = feature.value("residents", 1.0)});
  }
  return found;
}

Json by_car(const Json& given, GridView<const double> hazard, const Frame& frame) {
  std::vector<Road> roads;
  for (const Json& road : given["roads"]) roads.push_back({geometry(road["points"])});
  const NetworkEvacuation study =
      evacuate(Network(roads, {.by = By::car, .speed = 8}),
               {.exits = map_places(given["shelters"]),
                .hazard = hazard,
                .hazard_frame = frame,
                .delay = 480,
                .people = map_places(given["homes"]),
                .crowd = {.departures = {{0, 120, 360}, {0, 0.5, 1}}, .queues = true}});
  return {{"people", columns(study.people)}, {"clearance", study.crowd.clearance}};
}

Json results(const Evacuation& study) {
  std::vector<int> outcomes;
  const GridView<const double> latest = study.fields.latest_departure;
  for (std::size_t cell = 0; cell < latest.size(); ++cell)
    outcomes.push_back(study.outcome_at(latest.cell_at(cell)));
  return {{"walk_time", cells(study.fields.walk_time)},
          {"latest_departure", cells(study.fields.latest_departure)},
          {"outcome", outcomes},
          {"speed_needed", cells(study.speed_needed(std::array{0.9, 2.0}))},
          {"people", columns(study.people)},
          {"loads", columns(study.exits)["people"]}};
}

Json on_roads(const Json& given, const Grid<double>& hazard, const Frame& valley, double delay) {
  std::vector<Geometry> lines;
  for (const Json& road : given["roads"]) lines.push_back(geometry(road["points"]));
  const auto [map, open] = draw_roads(lines, {.cell = {2, 2}});
  const Site site(speeds_on(open).view(), {.speed = kWalkingSpeed, .sizes = {2, 2}, .roads = true});
  const Resampled arrival = resample(hazard, valley, map, Resampling::minimum);
  return results(evacuate(site, {.exits = {places(given["shelters"], map)},
                                 .hazard = arrival.values,
                                 .delay = delay,
                                 .people = places(given["homes"], map)}));
}

Json on_plan(const Plan& plan) {
  const Site site(speeds_on(plan.open).view(), {.neighbours = Neighbours::four});
  return results(evacuate(site, {.exits = {.edge = true},
                                 .fire = patches_of(plan.burning),
                                 .fire_speed = 1,
                                 .people = {place_at(plan.person)}}));
}

Json filled(const Terrain& terrain) {
  const FilledTerrain result = fill_terrain(terrain);
  FillTally tally;
  tally.add(terrain, view_of(result.levels));
  return {{"levels", cells(std::get<Grid<float>>(result.levels))},
          {"volume", tally.summary().volume}};
}

Wildfire burn(const Json& given, const Frame& valley, GridView<const float> heights) {
  // It is asked only for the middle of the map, and a metre east and north of that.
  const auto to_degrees = [&](Point at) {
    const Json& degrees = given["degrees"][at.x > 300360 ? 1 : at.y > 4100240 ? 2 : 0];
    return Point{degrees[0], degrees[1]};
  };
  const std::vector<float> fuel = given["fuel"];
  const Landscape landscape({.fuel = {fuel.data(), valley.rows, valley.columns},
                             .heights = heights,
                             .sizes = {4, 4},
                             .compass = compass_of(valley, {.to_degrees = to_degrees})});
  return wildfire(landscape, {.ignitions = places(given["ignition"], valley),
                              .wind = 5,
                              .wind_from = 250,
                              .moisture = {{0, {6, 7, 8, 60, 90}}},
                              .protect = places(given["homes"], valley)});
}

Json work_out(const Json& given) {
  const Frame valley{given["rows"], given["columns"],
                     given["transform"].get<std::array<double, 6>>()};
  const std::vector<float> heights = given["heights"];
  Terrain terrain{GridView<const float>(heights.data(), valley.rows, valley.columns)};
  terrain.sizes = {4, 4};
  Json all{{"fill", filled(terrain)}};
  terrain.outlets = places(given["outlets"], valley);
  all["drained"] = filled(terrain);

  terrain.outlets = {};
  terrain.culverts = places(given["culverts"], valley);
  const Streams streams(Drainage(terrain), 1e4);
  const Watersheds sheds = streams.watersheds(places(given["gauges"], valley));
  all["drainage"] = {{"area", std::vector(streams.area().begin(), streams.area().end())},
                     {"hand", cells(streams.hand())},
                     {"watersheds", cells(sheds.numbers)}};
  for (const Json& box : given["houses"])
    terrain.buildings.push_back(place_over({box[0], box[1]}, {box[2], box[3]}));
  const FloodStudy flood(terrain, {.rains = {0.020, 0.060}});
  all["flood"] = {
      {"depth", cells(flood.model().depth(0.060))},      {"flow", cells(flood.model().flow(0.060))},
      {"catchments", cells(flood.model().catchments())}, {"ponds", columns(flood.ponds())},
      {"buildings", columns(flood.buildings(0.1))},      {"balance", columns(flood.balance(0.1))}};
  const Grid<double> water = flood.arrival(0.1, Storm::steady(given["intensity"])).dense();
  all["flood"]["arrival"] = cells(water);
  all["wading"] = on_roads(given, water, valley, 1800);

  terrain.culverts = {};
  const std::vector<float> reservoir = given["reservoir"];
  Inundation dam(terrain, {.until = 1200,
                           .manning = 0.035,
                           .open_edges = {.top = false, .bottom = false, .left = false},
                           .water = {reservoir.data(), valley.rows, valley.columns}});
  dam.run();
  all["dam"] = {{"depth", cells(dam.depth())},
                {"peak_depth", cells(dam.peak_depth())},
                {"peak_speed", cells(dam.peak_speed())},
                {"arrival", cells(dam.arrival())},
                {"left", dam.balance().values<double>("outflow").back()}};
  Grid<double> wave(valley.rows, valley.columns);
  std::ranges::copy(dam.arrival(), wave.begin());
  all["running"] = on_roads(given, wave, valley, 60);

  const std::vector<float> rates = given["rates"];
  const Site grass(GridView<const float>(rates.data(), valley.rows, valley.columns),
                   {.sizes = {4, 4}});
  const Grid<double> flames = study_spread(grass, places(given["ignition"], valley)).arrival;
  all["spread"] = {{"arrival", cells(flames)}};
  all["fleeing"] = on_roads(given, flames, valley, 480);

  const Wildfire burnt = burn(given, valley, {heights.data(), valley.rows, valley.columns});
  all["wildfire"] = {{"arrival", cells(burnt.arrival)},
                     {"lead_time", cells(burnt.lead_time)},
                     {"rate", cells(burnt.behaviour.rate)},
                     {"flame", cells(burnt.behaviour.flame)}};
  std::ranges::copy(burnt.arrival, wave.begin());
  all["outrun"] = on_roads(given, wave, valley, 480);
  all["driving"] = by_car(given, wave, valley);

  const Plan plan = parse_plan(given["plan"].get<std::string>());
  all["floor"] = on_plan(plan);
  all["puzzles"] = {{"fire", fire(plan).value_or(-1)},
                    {"rain", rain(given["skyline"].get<std::vector<std::int64_t>>())}};
  return all;
}

}  // namespace
}  // namespace mulbul

int main() try {
  std::cout << mulbul::work_out(nlohmann::json::parse(std::cin));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
