// A user's program, written against the headers of each release. Its lines must compile and pass
// unchanged. scripts/test-package also builds it against the installed library.
//
// Structured bindings hold a struct's members to their number and order. Structs of options have
// none, since they may gain members at the end.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <mulbul/bit_grid.hpp>
#include <mulbul/cell_sizes.hpp>
#include <mulbul/conditioning.hpp>
#include <mulbul/crowd.hpp>
#include <mulbul/directions.hpp>
#include <mulbul/drainage.hpp>
#include <mulbul/drainage_bands.hpp>
#include <mulbul/drainage_blocks.hpp>
#include <mulbul/earth.hpp>
#include <mulbul/error.hpp>
#include <mulbul/escape.hpp>
#include <mulbul/evacuation.hpp>
#include <mulbul/execution.hpp>
#include <mulbul/fill.hpp>
#include <mulbul/fill_bands.hpp>
#include <mulbul/fill_blocks.hpp>
#include <mulbul/findings.hpp>
#include <mulbul/fire.hpp>
#include <mulbul/flood.hpp>
#include <mulbul/flood_study.hpp>
#include <mulbul/frame.hpp>
#include <mulbul/fuels.hpp>
#include <mulbul/grid.hpp>
#include <mulbul/ground.hpp>
#include <mulbul/hazard_tags.hpp>
#include <mulbul/inundation.hpp>
#include <mulbul/landscape.hpp>
#include <mulbul/network.hpp>
#include <mulbul/network_evacuation.hpp>
#include <mulbul/outcomes.hpp>
#include <mulbul/outlines.hpp>
#include <mulbul/places.hpp>
#include <mulbul/plan_text.hpp>
#include <mulbul/race.hpp>
#include <mulbul/rain.hpp>
#include <mulbul/resample.hpp>
#include <mulbul/roads.hpp>
#include <mulbul/site.hpp>
#include <mulbul/sparse_grid.hpp>
#include <mulbul/spread.hpp>
#include <mulbul/spread_study.hpp>
#include <mulbul/storm.hpp>
#include <mulbul/streams.hpp>
#include <mulbul/table.hpp>
#include <mulbul/terrain.hpp>
#include <mulbul/turns.hpp>
#include <mulbul/wildfire.hpp>
#include <mulbul/wording.hpp>
#include <numeric>
#include <string>
#include <vector>

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace {

// A name that a later header adds must not make a released one ambiguous.
using namespace mulbul;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
int failures = 0;

void check(bool holds, const char* claim, int line) {
  if (holds) return;
  std::cerr << __FILE__ << ':' << line << ": false: " << claim << '\n';
  ++failures;
}

bool near(double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(b); }

template <class Error, class Body>
bool throws(const Body& body) {
  try {
    static_cast<void>(body());
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// A pit of 1 in the middle, which spills to the east at 4.
template <class T>
Grid<T> pit() {
  Grid<T> heights(3, 3, 5);
  heights[Cell{1, 1}] = 1;
  heights[Cell{1, 2}] = 4;
  return heights;
}

void grids() {
  const Cell cell{.row = 1, .column = 2};
  const auto [row, column] = cell;
  CHECK(row == 1 && column == 2 && cell == Cell{1, 2} && cell != Cell{});
  CHECK(static_cast<int>(Neighbours::four) == 4 && static_cast<int>(Neighbours::eight) == 8);

  Grid<int> grid(2, 3);
  std::iota(grid.begin(), grid.end(), 0);
  const Grid<int>& fixed = grid;
  CHECK(grid.rows() == 2 && grid.columns() == 3 && grid.size() == 6 && Grid<int>().size() == 0);
  CHECK(grid[4] == 4 && grid[cell] == 5 && grid.row(1)[0] == 3 && grid.data()[1] == 1);
  CHECK(fixed[4] == 4 && fixed[cell] == 5 && fixed.row(1)[0] == 3 && fixed.data()[1] == 1);
  CHECK(fixed.end() - fixed.begin() == 6 && fixed.view().data() == grid.data());

  const GridView<int> view = grid.mutable_view();
  view[cell] = 7;
  const GridView<const int> of_view = view;
  const GridView<const int> of_grid = grid;
  CHECK(of_view[5] == 7 && of_grid.row(1)[2] == 7 && view.view().end() - of_view.begin() == 6);
  CHECK(view.rows() == 2 && view.columns() == 3 && view.size() == 6 && GridView<int>().size() == 0);
  CHECK(view.index_of(cell) == 5 && GridView<int>(grid.data(), 2, 3).cell_at(5) == cell);
  Grid<int> moved(std::move(grid));
  grid = std::move(moved);
  CHECK(grid[cell] == 7);

  BitGrid bits(2, 65);
  bits.set({1, 64});
  bits.row(0)[0] = 2;
  bits.words()[2] = 1;
  const BitGrid copy = bits;
  CHECK(copy.rows() == 2 && copy.columns() == 65 && !copy.empty() && BitGrid().empty());
  CHECK(copy[{0, 1}] && copy[{1, 0}] && !copy[{0, 0}] && copy.row(1)[1] == 1);
  CHECK(copy.words().size() == 4 && copy == bits && bits.add_row().size() == 2 && copy != bits);
}

void cell_sizes() {
  const CellSizes sizes(3, 4);
  CHECK(sizes.is_uniform() && sizes.fits(9) && sizes.width(0) == 3 && sizes.height(0) == 4);
  CHECK(sizes.area(0) == 12 && sizes.down(0) == 4 && sizes.diagonal(0) == 5);
  CHECK(CellSizes().area(0) == 1 && throws<InputError>([] { return CellSizes(0, 1); }));

  const auto [semi_major, flattening] = Ellipsoid{};
  CHECK(semi_major == 6378137 && near(flattening, 1 / 298.257223563));
  const std::vector<double> edges{0.01, -0.01};
  const CellSizes earth = CellSizes::between_parallels(edges, 1);
  CHECK(!earth.is_uniform() && earth.fits(1) && !earth.fits(2) && near(earth.width(0), 111319.49));
  for (const Ellipsoid ball : {Ellipsoid{180, 0}, Ellipsoid{.semi_major = 180, .flattening = 0}})
    CHECK(near(CellSizes::between_parallels(edges, 1, ball).width(0), 3.14159265));
}

void executions() {
  const auto carry_on = [](double) { return true; };
  const auto launch = [](unsigned count, const std::function<void(unsigned)>& work) {
    for (unsigned i = 0; i < count; ++i) work(i);
  };
  const Grid<float> heights = pit<float>();
  for (const Execution& execution :
       {Execution{1, carry_on, launch},
        Execution{.threads = 1, .progress = carry_on, .launch = launch}})
    CHECK(fill(heights, {.execution = execution})[4] == 4);
  const Execution stop{.progress = [](double) { return false; }};
  CHECK(stop.threads == 0 && throws<Cancelled>([&] { return fill(heights, {.execution = stop}); }));
  CHECK(throws<std::runtime_error>([] { throw Cancelled(); }));
  CHECK(throws<std::runtime_error>([] { throw InputError("a user's own"); }));
}

void puzzles() {
  const Plan plan = parse_plan("####\n#*@.\n####");
  const auto& [open, burning, person] = plan;
  CHECK(open[{1, 3}] && burning[{1, 1}] && person == Cell{1, 2});
  CHECK(plan == Plan{open, burning, person});
  CHECK(fire({.open = open, .burning = burning, .person = person}) == 2);
  CHECK(Plan::kMaxSide == 10'000'000 && Plan::kMaxCells == 1'000'000'000);
  CHECK(throws<InputError>([] { return parse_plan("#?#"); }));

  const auto [arrival, route, cut_off, seconds] = race(plan);
  CHECK(arrival[Cell{1, 3}] == 2 && route.size() == 2 && !cut_off && seconds == 2);
  const Race lost = race(parse_plan("##*#\n#@..\n####"));
  CHECK(lost.arrival[Cell{1, 2}] == 1 && lost.route.size() == 1 && lost.cut_off == Cell{1, 2});
  CHECK(!lost.seconds);

  const std::vector<std::int64_t> columns{3, 0, 1, 4};
  CHECK(rain(columns) == 5 && rain_depths(columns) == std::vector<std::uint64_t>{0, 3, 2, 0});
  const Grid<std::int64_t> cubes = pit<std::int64_t>();
  CHECK(rain(cubes.view()) == 3 && rain(cubes, {.threads = 1}) == 3);
  CHECK(rain_depths(cubes.view())[4] == 3 && rain_depths(cubes, {.threads = 1})[4] == 3);
}

/// The library holds the code for each type, so each must still link.
template <Height T>
void fills() {
  static_assert(LevelOf<T, T> && LevelOf<double, T> && !Height<std::int64_t>);
  Grid<T> heights = pit<T>();
  const Grid<T> levels = fill(heights.view());
  CHECK(levels[4] == 4 && fill(heights)[4] == 4 && fill(heights.mutable_view())[4] == 4);
  CHECK(fill<T>(heights, {})[4] == 4 && count_stranded(heights.view(), {}) == 0);
  const auto [cells, raised, ponds, volume, deepest] =
      summarise_fill(heights.view(), levels.view());
  CHECK(cells == 9 && raised == 1 && ponds == 1 && volume == 3 && deepest == 3);

  const Grid<double> sloped = fill_with_slope(heights.view(), 0.25, {2, 2}, {});
  CHECK(sloped[4] == 4.5 && fill_with_slope(heights.view(), 0.25)[4] == 4.25);
  const FillSummary water = summarise_fill(heights.view(), sloped.view(), {2, 2}, {});
  CHECK(water.cells == 9 && water.cells_raised == 1 && water.ponds == 1);
  CHECK(water.volume == 14 && water.deepest == 3.5);

  const std::vector<SpillGraph> graphs{reduce_block(heights.view()),
                                       reduce_block(heights.view(), {})};
  const std::vector<std::vector<double>> rims = join_blocks(graphs, 2);
  CHECK(raise_block(heights.view(), rims[0])[4] == 5);
  CHECK(raise_block(heights.view(), rims[1], {})[4] == 4);
}

void fill_options() {
  const Grid<float> heights = pit<float>();
  BitGrid middle(3, 3);
  middle.set({1, 1});
  const FillOptions plain;
  CHECK(plain.neighbours == Neighbours::eight && plain.holes == Holes::drain);
  CHECK(fill(heights, {Neighbours::four, Holes::hold, {}, middle, {}})[4] == 1);
  const FillOptions holed{.neighbours = Neighbours::four,
                          .holes = Holes::hold,
                          .nodata = middle,
                          .outlets = {},
                          .execution = {}};
  CHECK(summarise_fill(heights.view(), heights.view(), {}, holed).cells == 8);

  const auto [rows, columns, neighbours, rim, basins, spills] = reduce_block(heights.view());
  CHECK(rows == 3 && columns == 3 && neighbours == Neighbours::eight && rim.size() == 12);
  const std::vector<SpillGraph> sent{{rows, columns, neighbours, rim, basins, spills},
                                     {.rows = rows,
                                      .columns = columns,
                                      .neighbours = neighbours,
                                      .heights = rim,
                                      .basins = basins,
                                      .spills = spills}};
  CHECK(join_blocks(sent, 1).size() == 2);
  const auto [first, second, height] = SpillGraph::Spill{.first = 1, .second = 2, .height = 3.5};
  CHECK(first == 1 && second == 2 && height == 3.5);
}

void floods() {
  const Grid<float> heights = pit<float>();
  const Grid<double> wide = pit<double>();
  const Grid<double> shares(3, 3, 0.5);
  const Cell middle{1, 1};
  CHECK(Flood::kMaxCells == 2'147'483'647 && FloodOptions{}.flow == Flow::steepest);
  CHECK(Flood(heights).depth(1)[middle] == 1 && Flood(wide).depth(9)[middle] == 3);
  const Flood halved(wide, {{}, {2, 2}, 0.5, Flow::lowest, 0.5, shares, {}, {}});
  CHECK(halved.ponds()[0].capacity == 6 && halved.depth(1)[middle] == 0.25);

  const Flood flood(heights, {.drainage = {.neighbours = Neighbours::four},
                              .sizes = {2, 2},
                              .height_unit = 1,
                              .flow = Flow::steepest,
                              .runoff = 0.5,
                              .runoff_by_cell = {},
                              .buildings = {},
                              .culverts = std::vector<std::vector<Cell>>{}});
  CHECK(flood.depth(2, std::vector{middle}) == std::vector{1.0F} && flood.onset(1)[middle] == 2);
  CHECK(flood.catchments()[middle] == 1 && flood.pond_cells()[0] == 0);
  CHECK(flood.pond_at(middle) == 1);

  const Pond& pond = flood.ponds().at(0);
  const auto& [area, capacity, deepest, lowest, height, spill, catchment, into, full_at] = pond;
  CHECK(area == 4 && capacity == 12 && deepest == 3 && lowest == middle && height == 4);
  CHECK(spill == Cell{1, 2} && catchment == 4 && into == 0 && full_at == 6);
  CHECK(pond.area == 4 && pond.capacity == 12 && pond.deepest == 3 && pond.deepest_point == middle);
  CHECK(pond.spill_height == 4 && pond.spill_point == spill && pond.catchment == 4);
  CHECK(pond.spills_into == 0 && pond.full_at == 6);

  const Outlet& outlet = flood.outlets().at(0);
  const auto& [cell, drained] = outlet;
  CHECK(outlet.cell == cell && outlet.catchment == drained && drained == 4);

  const WaterBalance water = flood.balance(2);
  const auto& [fallen, loss, stored, outflow, ponds, outflows] = water;
  CHECK(fallen == 72 && loss == 36 && stored == 4 && outflow == 32 && outflows.size() == 8);
  CHECK(water.rain == 72 && water.loss == 36 && water.stored == 4 && water.outflow == 32);
  const WaterBalance::InPond held = water.ponds.at(0);
  const auto [volume, spilled_in] = ponds.at(0);
  CHECK(volume == 4 && spilled_in == 0 && held.volume == 4 && held.spilled_in == 0);
  CHECK(water.outflows.at(0) == 4);
}

template <class T>
void grounds() {
  const Grid<T> twos(1, 3, 2);
  CHECK(Ground::of_speeds(twos).pace()[0] == 0.5 && Ground::of_speeds(twos, {}).rows() == 1);
  CHECK(Ground::of_costs(twos).pace()[0] == 2 && Ground::of_costs(twos, {}).columns() == 3);
}

/// A corridor of 11 cells, with a slow fire at one end and the exit at the other.
void travels() {
  const Grid<double> ones(1, 11, 1);
  Ground ground = Ground::of_speeds(ones);
  CHECK(ground.speed == 1 && ground.neighbours == Neighbours::eight && !ground.cut_corners);
  CHECK(ground.is_open({0, 0}) && ground.connectivity() == Neighbours::four);
  CHECK(Ground::kSlowestPace == 1e100);
  ground.sizes = {2, 2};
  ground.heights = ones;

  const std::vector<Source> fires{{.cell = {0, 0}, .start = 0}, {{0, 1}, 9}};
  const auto [source, start] = fires[1];
  CHECK(source == Cell{0, 1} && start == 9);
  const Grid<double> arrival = spread(ground, fires);
  CHECK(arrival[10] == 20 && spread(ground, fires, {5, {}})[3] == kInfinity);
  CHECK(spread(ground, fires, SpreadOptions{.until = 5, .execution = {}})[2] == 4);
  const std::vector<Cell> desks{{0, 4}};
  const std::vector<std::optional<Route>> routes = routes_to(ground, fires, arrival, desks);
  const auto& [cells, seconds] = routes.at(0).value();
  CHECK(cells.size() == 5 && seconds == 8);

  ground.speed = 4;
  Scene scene{.ground = ground, .hazard = arrival, .exits = {1, 11}, .edge_is_exit = false};
  scene.exits.set({0, 10});
  const Escape fields = escape(scene);
  CHECK(fields.walk_time[4] == 3 && fields.latest_departure[4] == 8);
  const auto [walk_time, latest] = escape({ground, arrival, {}, true}, {.threads = 1});
  CHECK(walk_time[4] == 0.5 && latest[4] == 8);
  CHECK(latest_departure(scene)[4] == 8 && latest_departure(scene, {.threads = 1})[4] == 8);

  static_assert(outcome_of(kInfinity, 0) == Outcome::safe && Outcome::safe == Outcome{1});
  static_assert(outcome_of(8, 7) == Outcome::escapes && Outcome::escapes == Outcome{2});
  static_assert(outcome_of(8, 8) == Outcome::too_late && Outcome::too_late == Outcome{3});
  static_assert(outcome_of(-kInfinity, 0) == Outcome::cut_off && Outcome::cut_off == Outcome{4});

  int taken = 0;
  const auto take = [&](std::size_t index, const Route& route) {
    CHECK(index == 0 && route.cells.back() == Cell{0, 10} && route.seconds == 3);
    ++taken;
  };
  safe_routes(scene, fields, desks, 1, take);
  safe_routes(scene, fields, desks, 1, take, {.threads = 1});
  CHECK(taken == 2);

  const Grid<double> halted = spread(ground, fires, {.until = 1});
  const BitGrid safe = refuges(ground, halted, 4);
  CHECK(safe[{0, 10}] && !safe[{0, 0}]);
}

// What 0.2.0 added.

using Numbers = std::vector<double>;

template <class T>
Grid<T> grid_of(std::size_t rows, std::initializer_list<T> cells) {
  Grid<T> grid(rows, cells.size() / rows);
  std::ranges::copy(cells, grid.begin());
  return grid;
}

/// A ditch that falls to the east, but for a bank of 3.
Grid<float> ditch() { return grid_of<float>(3, {9, 9, 9, 9, 9, 9, 2, 3, 1, 0, 9, 9, 9, 9, 9}); }

double first(const Table& table, std::string_view column) {
  return table.values<double>(column)[0];
}

bool has(const Findings& findings, Finding::Kind kind) {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

Geometry line(Point from, Point to) { return {{.kind = Shape::Kind::line, .rings = {{from, to}}}}; }

void more_of_the_first_headers() {
  const Grid<std::uint8_t> bytes = grid_of<std::uint8_t>(1, {0, 7, 0});
  const BitGrid bits = nonzero_cells(bytes);
  std::size_t sum = 0;
  for_each_cell(bits, [&](Cell cell) { sum += cell.column; });
  for_each_column(bits.row(0), [&](std::size_t column) { sum += column; });
  CHECK(sum == 2 && count_cells(bits) == 1 && Run{.row = 0, .begin = 1, .end = 2} == Run{0, 1, 2});
  SparseGrid<int> sparse(bits, 4);
  sparse.at({0, 1}) = 5;
  CHECK(sparse.rows() == 1 && sparse.columns() == 3 && sparse.cells() == bits);
  CHECK(sparse.values()[0] == 5 && sparse[{0, 0}] == 4 && sparse.dense()[1] == 5);

  Ground ground = Ground::of_speeds(Grid<double>(2, 3, 1).view());
  ground.neighbours = Neighbours::twenty_four;
  CHECK(near(spread(ground, std::vector<Source>{{}})[5], std::sqrt(5)));
  const Scene scene{.ground = ground, .edge_is_exit = true};
  double seconds = 0;
  safe_routes(scene, escape(scene), std::vector<Cell>{{0, 0}}, Numbers{3},
              [&](std::size_t, const Route& route) { seconds = route.seconds; });
  CHECK(seconds == 1 &&
        !Ground::of_speeds(Grid<double>(1, 3, 1).view()).walling(bits).is_open({0, 1}));

  const Grid<float> heights = pit<float>();
  const Cell middle{1, 1};
  const Execution frugal{.threads = 1, .make_room = [](const Demand& demand) {
                           if (demand.count && demand.bytes > 0 && !demand.things.empty())
                             throw Cancelled();
                         }};
  CHECK(worker_count(frugal) == 1);
  CHECK(throws<Cancelled>([&] { return Flood(heights, {.drainage = {.execution = frugal}}); }));
  const Flood flood(heights, {.diverts = {},
                              .initial_loss = 0.5,
                              .initial_loss_by_cell = {},
                              .curve_number = {},
                              .curve_number_by_cell = {},
                              .sea = {},
                              .sea_level = {}});
  CHECK(flood.flooded_area(1) == 1 && flood.onsets(1)[middle] == 1.5 && flood.flow(1)[0] == 0.5);
  CHECK(flood.flow(Numbers{1}, std::vector{middle})[0] == 0.5 && flood.submerged().empty());
  CHECK(flood.pond_count() == 1 && flood.pond(1).capacity == 3 && flood.catchment_at(middle) == 1);
}

void words() {
  using enum Finding::Kind;
  for (const Finding::Kind kind : {off_the_map,
                                   no_geometry,
                                   moved,
                                   unplaced,
                                   closed,
                                   no_effect,
                                   road_not_cut,
                                   shared_people,
                                   worse_nearby,
                                   block_stops_fire,
                                   no_hazard,
                                   edges_not_joined,
                                   distorted,
                                   unknown_heights,
                                   unlikely_heights,
                                   unknown_runoff,
                                   stranded,
                                   outlet_under_building,
                                   enclosed_buildings,
                                   courtyards,
                                   short_culverts,
                                   unlikely_rain,
                                   unlikely_intensity,
                                   hazard_mostly_zero,
                                   outside_hazard,
                                   fire_walled_in,
                                   edge_of_roads,
                                   small_refuges,
                                   no_refuge,
                                   none_on_the_map,
                                   on_a_wall,
                                   no_place,
                                   sheared,
                                   rows_off_parallels,
                                   not_on_earth,
                                   no_overlap,
                                   negative_speed,
                                   negative_cost,
                                   negative_arrival,
                                   runoff_range,
                                   unknown_classes,
                                   rain_twice,
                                   fire_on_roads,
                                   refuge_without_hazard,
                                   unknown_loss,
                                   holes_drain,
                                   holes_take_water,
                                   culvert_slid,
                                   culvert_idle,
                                   endless_rain,
                                   sea_in_nodata,
                                   sea_stops_at_nodata,
                                   buildings_in_nodata,
                                   unlisted_ponds,
                                   small_ponds,
                                   wide_cut_outs,
                                   low_floors,
                                   sea_too_low,
                                   high_floors,
                                   no_sea,
                                   loss_range,
                                   curve_number_range,
                                   unknown_weights,
                                   breached,
                                   hand_over_hollows,
                                   rotated_codes,
                                   no_streams,
                                   no_stream_near,
                                   larger_stream,
                                   shared_pour_point,
                                   pour_point_on_nodata,
                                   hand_over_cuts,
                                   idle_culverts,
                                   forks,
                                   heights_like_codes,
                                   outsize_weight,
                                   watershed_at_edge,
                                   default_roughness,
                                   unknown_roughness,
                                   water_in_buildings,
                                   gauges_on_walls,
                                   edges_on_nodata,
                                   water_at_edge,
                                   edge_holds_water,
                                   water_at_nodata,
                                   unsafe_but_shallow,
                                   water_on_nodata,
                                   sea_on_high_ground,
                                   water_resampled,
                                   narrow_sea,
                                   sudden_release,
                                   still_rising,
                                   ends_early,
                                   short_steps,
                                   step_collapsed,
                                   no_water,
                                   no_ground,
                                   inflow_on_wall,
                                   height_range,
                                   roughness_range,
                                   infiltration_range,
                                   depth_range,
                                   level_ground,
                                   calm,
                                   unknown_slopes,
                                   unknown_canopy,
                                   no_crown_fire,
                                   no_spotting,
                                   ignitions_without_fuel,
                                   protected_off_fuel,
                                   protected_enclosed,
                                   late_on_oblong_cells,
                                   protected_on_slow_fuel,
                                   hazard_cut_short,
                                   hazard_spares_roads,
                                   first_wind,
                                   first_scenario,
                                   weather_ends,
                                   trigger_at_edge,
                                   still_burning,
                                   too_wet,
                                   fire_at_bare_ground,
                                   fire_at_nodata,
                                   unknown_fuels,
                                   layer_range,
                                   layer_alone,
                                   cover_as_fraction,
                                   no_moisture,
                                   fuels_without_moisture,
                                   nothing_to_ignite,
                                   start_in_middle,
                                   crowded_exit,
                                   coarse_gates,
                                   queues_take_no_space,
                                   queues_on_drawn_roads,
                                   scattered_on_roads,
                                   what_if_without_queues,
                                   sited_without_capacities,
                                   no_more_saved,
                                   shares_fall,
                                   shares_short,
                                   far_from_roads,
                                   apart_from_exits,
                                   roads_outside_hazard,
                                   unreached_roads,
                                   default_width,
                                   open_road_flow,
                                   middle_of_area,
                                   not_scattered,
                                   hazard_off_roads,
                                   no_road_near,
                                   roads_without_speed,
                                   no_bridges,
                                   exits_reached,
                                   hazard_leaves_out,
                                   hazard_runs_late,
                                   all_under_water})
    CHECK(!name_of(kind).empty());
  const Finding finding{.kind = stranded,
                        .input = "dem",
                        .count = 2,
                        .places = {},
                        .cells = {},
                        .size = 0,
                        .heads = 0,
                        .needed = 0};
  const Vocabulary own{.flags = true,
                       .inputs = {{"dem", {.name = "a.tif", .scale = 1, .offset = 0}}},
                       .extent = "",
                       .frame = {}};
  CHECK(name_of(stranded) == "stranded" && is_warning(still_rising) && !is_warning(moved));
  CHECK(!describe(finding, own).empty() && Refusal(finding).what() == describe(finding));
  CHECK(Refusal(finding).finding().count == 2 &&
        throws<InputError>([&] { throw Refusal(finding); }));
  const Tags tags = hazard_tags({{.kind = still_burning}}, 60);
  CHECK(has(check_hazard_tags(tags), hazard_cut_short));
  CHECK(std::string_view(kHazardClassLabel) == "hazard class");
  CHECK(has(check_hazard_tags(pond_tags()), hazard_leaves_out));

  CHECK(readable(1234) == "1,234" && readable_time(45) == "45 s" && round_time(4) == 5);
  CHECK(readable_area(850) == "850 m²" && listed({"a"}) == "a" && lower_case("A") == "a");
  CHECK(counted(2, "row") == "2 rows" &&
        free_names(std::vector<std::string>{"x"}, {"X"})[0] == "x_2");

  const Column::Values cells = std::vector<Cell>{kNoCell, {0, 1}};
  const Table table{
      .columns = {Column("onset", "mm", Numbers{1, 2}), Column("point", "", cells, "")}};
  const Column& onset = table.at("onset");
  CHECK(onset.name == "onset" && onset.heading == "onset_mm" && onset.scale == 1000);
  CHECK(std::get<Numbers>(onset.values)[1] == 2 && !onset.holds_cells() && !table.find("depth"));
  CHECK(table.rows() == 2 && table.cells("point").size() == 1);
  CHECK(table.select(std::vector<std::size_t>{1}).values<double>("onset") == Numbers{2});
}

void frames() {
  const Frame frame{
      .rows = 2, .columns = 4, .transform = {{100, 10, 0, 20, 0, -10}}, .crs = "", .period = 0};
  const Window east{.first = {0, 2}, .rows = 2, .columns = 2};
  CHECK(frame.to_map({.x = 1, .y = 1}).x == 110 && frame.to_grid({110, 0}).y == 2);
  CHECK(frame.cell_at({1.5, 0.5}) == Cell{0, 1} && frame.nearest_cell({0, 0}) == Cell{1, 0});
  CHECK(frame.part(east).centre({0, 0}).x == 125 && !frame.is_south_up());
  CHECK(frame.describe_extent() == "x 100 to 140 and y 0 to 20");

  const Conversion same = [](Point point) { return point; };
  const Crs plane{.metres = 1, .ellipsoid = {}, .to_degrees = {}};
  const Spacing spacing = spacing_of(frame, plane, "dem");
  CHECK(spacing.width == 10 && spacing.height == 10 && spacing.sizes().area(0) == 100);
  CHECK(spacing.parallels.empty() && spacing.ellipsoid.semi_major > 0 &&
        near(period_of(same), 360));
  const Compass compass = compass_of(frame, plane);
  CHECK(compass.right.x == 1 && compass.down.y == -1 && compass.true_north == 0);
  CHECK(near(compass.toward(90).x, 1) && near(compass.bearing_of({0, 1}), 180));
  CHECK(!looks_like_degrees(frame) && check_frame(frame, plane).empty());
  const Geometry lane = Reprojection(frame, same, same, 0)(line({105, 15}, {135, 15}));
  CHECK(locate(lane, frame).stretches().at(0).size() == 4);

  const Grid<double> values = grid_of<double>(2, {1, 2, 3, 4, 5, 6, 7, 8});
  for (const Resampling way : {Resampling::nearest, Resampling::bilinear, Resampling::minimum}) {
    const Resampled part = resample(values, frame, frame.part(east), way);
    CHECK(part.values[0] == 3 && count_cells(part.outside) == 0);
  }
  const auto read = [](const Window& window) {
    return Grid<double>(window.rows, window.columns, 6);
  };
  CHECK(resample(read, frame, frame, Resampling::nearest, {}, "dem").values[0] == 6);
  CHECK(is_same_grid(frame, frame) && windows_under(frame, frame.part(east)).size() == 1);
}

void places() {
  Place box = place_over({0, 0}, {1, 1}, "yard");
  CHECK(box.runs.size() == 2 && box.anchor.x > 0 && !box.is_line && box.name == "yard");
  CHECK(box.where.empty() && box.source == 0U && box.heads == 1 && box.start == 0 &&
        box.fringe.empty());
  int cells = 0;
  box.for_each_cell([&](Cell) { ++cells; });
  CHECK(cells == 4 && box.parts.empty() && place_at({1, 2}).cell() == Cell{1, 2});
  box.parts = {
      Place::Part{.runs_end = 2, .fringe_end = 0, .anchor = {}, .is_line = false, .share = 1}};
  const Places all{box, line_through(std::vector<Cell>{{0, 3}, {1, 3}})};
  const BitGrid covered = cells_of(all, 2, 4);
  CHECK(count_cells(covered) == 6 && patches_of(covered).size() == 2 && !place_of(covered).source);
  CHECK(in_rows(all, 1, 1).size() == 1 && label_of(all, 0) == "yard" && label_of(all, 1) == "2");
  Findings findings;
  check_on_map({box, Place{}}, "exits", findings);
  CHECK(has(findings, Finding::Kind::off_the_map));

  const Geometry outline = outline_of(box);
  const Rasteriser whole = [](const Shape&, Cover, Cell, GridView<std::uint8_t> taken) {
    std::ranges::fill(taken, 1);
  };
  CHECK(outline.at(0).kind == Shape::Kind::area);
  for (const Cover cover : {Cover::touched, Cover::centres})
    CHECK(locate(outline, {2, 2}, cover, whole).runs.size() == 2);
  std::int32_t traced = 0;
  trace_outlines(
      1, 1, [](Cell) { return 7; }, [&](std::int32_t id, const Geometry&) { traced = id; }, {});
  CHECK(traced == 7);
  const std::vector<Cell> bend{{0, 0}, {0, 1}, {0, 2}, {1, 3}};
  CHECK(is_straight(bend[0], bend[1], bend[2]));
  CHECK((turns_of(bend) == std::vector{bend[0], bend[2], bend[3]}));
}

void terrains() {
  const Grid<float> heights = ditch();
  const Terrain terrain{.heights = heights.view(),
                        .unit = 1,
                        .offset = 100,
                        .sizes = {},
                        .nodata = {},
                        .neighbours = Neighbours::eight,
                        .holes = Holes::drain,
                        .outlets = {},
                        .buildings = {},
                        .culverts = {}};
  CHECK(terrain.rows() == 3 && terrain.columns() == 5 && terrain.height_at({1, 1}) == 102);
  const FilledTerrain filled = fill_terrain(terrain);
  const AnyView levels = view_of(filled.levels);
  std::array<float, 1> depth{};
  terrain.depths_under(levels, {1, 1}, depth);
  FillTally tally;
  tally.add(terrain, levels);
  CHECK(depth[0] == 1 && tally.summary().volume == 1 && filled.findings.empty());
  CodeTally codes;
  codes.add(terrain);
  Findings findings = codes.findings();
  check_heights(terrain, findings);
  CHECK(findings.empty() && kCommonMarkers[0] == -9999);

  const BandPlan plan = plan_bands(3, 5, sizeof(float), 8, 1, 1e9);
  BandFill bands(plan);
  bands.reduce(heights.view(), terrain.drainage());
  bands.join();
  CHECK(bands.raise(heights.view(), {})[6] == 3 && plan.side >= 8 && plan.threads == 1 &&
        plan.bytes > 0);

  const Conditioning breach{.burn = {}, .breach = 1, .breach_length = 5};
  const ConditionedTerrain cut = condition(terrain, breach);
  CHECK(needs_conditioning(terrain, breach) && std::get<Grid<float>>(cut.heights)[7] == 2);
  CHECK(cut.cuts.cells == 1 && cut.cuts.volume == 1 && cut.cuts.deepest == 1);
  CHECK(count_cells(cut.roofs) == 0 && has(cut.findings, Finding::Kind::breached));
}

void drainages() {
  const Grid<float> heights = ditch();
  const Terrain terrain{.heights = heights.view()};
  const Drainage drainage(terrain);
  const Directions& directions = drainage.directions();
  const GridView<const std::uint8_t> ways = directions.ways();
  CHECK(directions.rows() == 3 && directions.columns() == 5 &&
        directions.next({1, 1}) == Cell{1, 2});
  CHECK(ways[9] >= Directions::kLeaves && Directions::kSink == 16 && Directions::kNodata == 17);
  CHECK(Directions::kMaxCells == 2'147'483'647 && Drainage::kLeastSlope == 0.001);
  CHECK(drainage.has_heights() && drainage.deepest_fill() == 1 && drainage.level_at({1, 1}) == 3);
  CHECK(drainage.cuts().cells == 0 && drainage.deepest_cut(ways) == 0 &&
        drainage.findings().empty());
  const Accumulation area = drainage.accumulation(
      {.measure = Measure::area, .multiple = false, .weights = {}, .execution = {}});
  CHECK(area.sums[9] == 4 && area.findings.empty() && drainage.cell_counts()[9] == 4);
  CHECK(near(drainage.wetness(area.sums)[8], std::log(3)));
  DrainageTally tally;
  tally.add(ways, drainage.sizes());
  CHECK(tally.cells == 15 && tally.outlets == 12 && tally.area == 15);

  for (const Scheme scheme :
       {Scheme::esri, Scheme::taudem, Scheme::ldd, Scheme::grass, Scheme::whitebox})
    CHECK(scheme_named(kSchemeNames.at(static_cast<std::size_t>(scheme))) ==
          Codes(scheme).scheme());
  const Codes esri(Scheme::esri, {});
  const Grid<float> eastward(1, 3, 1);
  CHECK(esri.of(ways[6]) == 1 && esri.nodata() == 255 && check_compass({}).empty());
  CHECK(Drainage(esri.read(eastward.view())).cell_counts()[2] == 3);
  CHECK(!Directions(Grid<std::uint8_t>(1, 1, 4)).next({0, 0}));

  const Streams streams(drainage, 3);
  const StreamLinks links = streams.links();
  CHECK(streams.threshold() == 3 && streams.area()[8] == 3 && streams.order()[8] == 1);
  CHECK(first(links.table, "length") == 1 && links.lines.size() == 1 && streams.findings().empty());
  CHECK(streams.lengths(Numbers{2}) == Numbers{2} && streams.hand()[7] == 2);
  CHECK(has(streams.check_hand(), Finding::Kind::hand_over_hollows) &&
        streams.drainage().has_heights());
  const Watersheds sheds = streams.watersheds({place_at({1, 3})}, 0);
  CHECK(sheds.numbers[6] == 1 && first(sheds.table, "area") == 3 && sheds.unplaced.empty());
  CHECK(!has(sheds.findings, Finding::Kind::no_stream_near));

  const BlockPlace all{.first = {}, .size = {3, 5}, .map_size = {3, 5}};
  const FilledTerrain filled = fill_terrain(terrain);
  int blocks = 0;
  const BandWindows::Take take = [&](const Terrain& window, const BlockPlace& block) {
    const std::vector<FlatTile> flats = reduce_flats(window, block);
    const std::vector<FlatWays> solved =
        JoinedFlats({flats}, all.size, Neighbours::eight).in(block);
    CHECK(std::ranges::equal(block_ways(window, block, solved), ways));
    ++blocks;
  };
  BandWindows(all.size, BlockPlace::kHalo, take).add({.heights = view_of(filled.levels)});
  CHECK(blocks == 1 && block_ways(directions, all.window())[6] == ways[6]);
  const FlowGraph graph = reduce_flow(ways, all, {}, Measure::cells);
  const std::vector<Inflow> inflows = join_flow({graph}, all.size).at(0);
  CHECK(block_accumulation(ways, all, {}, Measure::cells, inflows)[9] == 4);
  CHECK(bytes_for_ways(all.size, 8, 4) > 0 && bytes_for_flow(all.size, 8) > 0);
  CHECK(JoinedFlats::kTileBytes > 0 && JoinedFlats::kCellBytes > 0);
}

void flood_studies() {
  const Storm storm = Storm::of_depths({.times = {100, 200}, .values = {0.25, 0.5}});
  CHECK(storm.total() == 0.75 && storm.peak() == 0.005 && storm.time_of(0.5) == 150);
  CHECK(Storm::of_intensities({{0, 8}, {0.5, 0}}).fallen_by(2) == 1 && !Storm::steady(1).total());
  CHECK(has(storm.check(), Finding::Kind::unlikely_intensity) && check_rain(0.06).empty());

  // A house on the rim of a pit.
  const Grid<float> heights = pit<float>();
  const Terrain terrain{.heights = heights.view(), .buildings = {place_at({0, 0})}};
  const FloodStudy study(terrain, {.rains = {},
                                   .storm = storm,
                                   .flow = Flow::steepest,
                                   .runoff = 1,
                                   .runoff_by_cell = {},
                                   .initial_loss = 0.25,
                                   .initial_loss_by_cell = {},
                                   .curve_number = {},
                                   .curve_number_by_cell = {},
                                   .sea = {},
                                   .sea_level = {},
                                   .floors = {0.125},
                                   .diverts = {},
                                   .min_depth = 0,
                                   .min_volume = 0,
                                   .execution = {}});
  const Cell middle{1, 1};
  const std::vector<std::size_t> house{0};
  CHECK(study.rains() == Numbers{0.75} && rain_name(0.75) == "750mm" && study.listed().size() == 1);
  CHECK(study.footprints().size() == 1 && study.roofs()[{0, 0}] && study.ground_at(middle) == 1);
  CHECK(first(study.ponds(), "volume_750mm") == 0.5 && first(study.catchments(), "area") == 1);
  CHECK(study.pond_at(middle) == 1 && study.catchment_at(middle) == 1 &&
        study.outflows().rows() == 8);
  CHECK(first(study.balance(0.125), "loss") == 2.25 &&
        first(study.buildings(0.125), "onset") == 0.5);
  CHECK(study.building_depths(study.rains(), house)[0] == 0.5);
  CHECK(study.building_flows(study.rains(), house)[0] == 0.5);
  CHECK(count_past(study.building_onsets(0.125), study.rains()).at(0) == 1);
  CHECK(study.check_ranking(0.125).empty() && !has(study.findings(), Finding::Kind::no_sea));
  CHECK(study.check_arrival(0.125, storm).size() == storm.check().size());
  CHECK(study.arrival(0.25, storm)[study.footprints()[0].cell()] == 150);
  const SparseGrid<double> onsets = study.model().onsets(0.25);
  CHECK(study.areas_past(onsets, study.rains()) == Numbers{1} &&
        arrival_of(onsets, storm)[middle] == 150);
  const DeepWater water = study.water(0.75, 0.25);
  CHECK(water.ids[middle] == 1 && first(water.table, "area") == 1);
  const FlowPaths paths = study.flow_paths(100);
  const CulvertFlows culverts = study.culverts();
  CHECK(paths.table.rows() + paths.lines.size() + culverts.table.rows() +
            culverts.findings.size() ==
        0);

  const Places sea{place_at({1, 2})};
  CHECK(sea_onset(terrain, sea)[middle] == 4);
  CHECK(FloodStudy(terrain, {.sea = sea, .sea_level = 4.5}).model().depth(0)[middle] == 3.5);
  CHECK(near(FloodStudy(terrain, {.curve_number = 50}).model().flow(0.3048)[8], 0.127));
}

/// Water is let go in a closed box, which has a house in its last cell.
void inundations() {
  const Grid<float> level(1, 3, 0);
  const Grid<float> water = grid_of<float>(1, {0.5, 0, 0});
  const OpenEdges closed{.top = false, .right = false, .bottom = false, .left = false};
  Inundation flood({.heights = level.view(), .buildings = {place_at({0, 2})}},
                   {.until = 600,
                    .every = 300,
                    .deeper_than = 0.1,
                    .manning = InundationOptions::kDefaultManning,
                    .manning_by_cell = {},
                    .manning_areas = {},
                    .manning_of_areas = {},
                    .open_edges = closed,
                    .storm = {},
                    .infiltration = 0,
                    .infiltration_by_cell = {},
                    .initial_loss = 0,
                    .initial_loss_by_cell = {},
                    .inflows = {},
                    .discharges = {},
                    .sea = {},
                    .sea_level = {},
                    .water = water,
                    .gauges = {place_at({0, 1})},
                    .execution = {}});
  CHECK(flood.advance() && flood.time() > 0 && !flood.is_at_record());
  flood.run();
  const Cell dry{0, 1};
  CHECK(flood.records().back() == 600 && flood.moments().back() == 600 && flood.steps() > 0);
  CHECK(std::abs(flood.depth_at(dry) - 0.25) < 0.01 && flood.speed_at(dry) < 0.1 &&
        flood.is_land(dry));
  CHECK(flood.depth()[dry] == flood.depth_at(dry) && flood.ground_at(dry) == 0);
  CHECK(flood.peak_depth()[0] == 0.5 && flood.peak_depth_at(dry) >= flood.depth_at(dry));
  CHECK(flood.peak_speed()[dry] == flood.peak_speed_at(dry) && flood.hazard_at({0, 0}) >= 2);
  CHECK(flood.hazard()[2] == kNoHazardClass && flood.arrival()[0] == 0 && flood.arrival()[1] > 0);
  CHECK(near(flood.balance().values<double>("stored").back(), 0.5) && flood.gauges().rows() >= 2);
  CHECK(first(flood.summary(), "flooded") == 1 && flood.buildings().rows() == 1);
  CHECK(flood.footprints().size() == 1 && flood.roofs()[{0, 2}] && flood.beside(0)[0] == dry);
  CHECK(!has(flood.findings(), Finding::Kind::default_roughness));
  const HazardLimits h2 = kHazardLimits[1];
  CHECK(h2.product == 0.6F && h2.depth == 0.5 && h2.speed == 2 &&
        Inundation::kMostRecords == 65535);
  CHECK(OpenEdges::named(std::vector<std::string>{"east"}).right);
}

/// Short grass in a calm, where Rothermel's model gives 4.6 ft a minute.
void wildfires() {
  const FuelModel& standard = standard_fuel_models()[0];
  const FuelModel own{.number = 14,
                      .depth = 1,
                      .extinction = 0.12,
                      .dead_heat = 8000,
                      .live_heat = 8000,
                      .load_1h = standard.load_1h,
                      .load_10h = 0,
                      .load_100h = 0,
                      .load_herb = 0,
                      .load_woody = 0,
                      .sav_1h = 3500,
                      .sav_herb = 1500,
                      .sav_woody = 1500,
                      .is_dynamic = false};
  own.check();
  const Moisture dry{
      .dead_1h = 6, .dead_10h = 7, .dead_100h = 8, .live_herb = 60, .live_woody = 90};
  dry.check();
  CHECK(Moisture::of(Numbers{6, 7, 8, 60, 90}) == dry && is_unburnable(99));

  const Grid<float> fuel = grid_of<float>(1, {1, 14, 1, 99});
  const Landscape land(LandscapeLayers{.fuel = fuel,
                                       .fuel_models = {own},
                                       .block = {},
                                       .heights = {},
                                       .slope = {},
                                       .slope_in_percent = false,
                                       .aspect = {},
                                       .canopy_cover = {},
                                       .canopy_height = {},
                                       .canopy_base = {},
                                       .canopy_density = {},
                                       .foliar_moisture = 100,
                                       .sizes = {100, 100},
                                       .compass = {},
                                       .execution = {}});
  CHECK(land.rows() == 1 && land.columns() == 4 && land.has_fuel({0, 1}) &&
        !land.is_nodata({0, 3}));
  CHECK(land.compass().true_north == 0 && has(land.findings(), Finding::Kind::level_ground));
  WildfireOptions options{.ignitions = {place_at({0, 0})},
                          .until = 36000,
                          .every = 18000,
                          .wind = {},
                          .wind_from = {},
                          .weather = {Wind{.speed = 0, .from = 270, .start = 0}},
                          .wind_height = WindHeight::twenty_feet,
                          .wind_limit = true,
                          .moisture = Moistures{{0, dry}},
                          .protect = {place_at({0, 2})},
                          .trigger = 5000,
                          .scenarios = {},
                          .behaviour = true,
                          .execution = {}};
  const Wildfire fire = wildfire(land, options);
  const FireBehaviour& head = fire.behaviour;
  CHECK(std::abs(head.rate[0] * 60 / 0.3048 - 4.6) < 0.05 && std::isnan(head.heading[0]));
  CHECK(head.flame[0] > 0 && head.intensity[0] > 0 && head.type[0] == FireType::surface);
  CHECK(head.type[3] == FireType::unburnable && FireType::torching == FireType{2} &&
        FireType::crowning == FireType{3});
  CHECK(std::abs(fire.arrival[2] * head.rate[0] - 200) < 0.1 && std::isinf(fire.arrival[3]));
  CHECK(std::abs(fire.lead_time[0] - fire.arrival[2]) < 1 && first(fire.trigger, "area") == 2e4);
  CHECK(first(fire.summary, "burnt") == 3e4 && first(fire.perimeters, "area") == 3e4);
  CHECK(fire.protect.rows() == 1 && fire.winds.size() == 1 &&
        has(fire.findings, Finding::Kind::level_ground));
  CHECK(areas_burnt(fire.arrival, land.sizes(), Numbers{1}) == Numbers{1e4});
  CHECK(options.has_ignitions() && WildfireOptions::kMostPerimeters == 1000);

  options.until = 1000;
  options.scenarios = {
      {}, Scenario{.wind = 5, .wind_from = 270, .moisture = dry, .ignitions = {}, .weight = 3}};
  for (const WindHeight height : {WindHeight::ten_metres, WindHeight::midflame}) {
    options.wind_height = height;
    CHECK(wildfire(land, options).probability[1] == 0.75);
  }
}

/// 92 people in a corridor of 1 m, which passes 0.91 a second. The last waits 100 s, and walks 10.
void evacuations() {
  const Roads roads =
      draw_roads(std::vector<Geometry>{line({0, 0}, {10, 0})}, RoadOptions{.cell = {1, 1},
                                                                           .width = 1,
                                                                           .crs = "",
                                                                           .measure = {},
                                                                           .check_size = {},
                                                                           .rasteriser = {},
                                                                           .period = 0});
  CHECK(roads.frame.rows == 1 && roads.frame.columns == 11 && kWalkingSpeed == 1.22);
  const Site site(speeds_on(roads.open).view(), SiteOptions{.cost = false,
                                                            .speed_table = {},
                                                            .speed = 1,
                                                            .sizes = {},
                                                            .neighbours = Neighbours::eight,
                                                            .cut_corners = false,
                                                            .heights = {},
                                                            .open = {},
                                                            .block = {},
                                                            .snap = 2,
                                                            .roads = false,
                                                            .road_width = {},
                                                            .execution = {}});
  CHECK(!site.is_cost() && !site.is_roads() && !site.road_width() && site.snap() == 2);
  CHECK(site.range() == std::pair(1.0, 1.0) && site.findings().empty());
  CHECK(site.blocking({place_at({0, 5})}).blocked()[{0, 5}] &&
        Site(Grid<double>(1, 1, 1).view()).ground().rows() == 1);
  const Place door = place_at({0, 10});
  Place hall = place_at({0, 0});
  hall.heads = 92;
  for (const auto role :
       {Site::Role::people, Site::Role::source, Site::Role::target, Site::Role::exit}) {
    Findings findings;
    const Placed placed = site.place({door}, "exits", findings, role);
    CHECK(placed.places.at(0).cell() == door.cell() && placed.unplaced.empty());
    CHECK(placed.houses.empty());
  }
  const SpreadStudy walk = study_spread(
      site, {hall}, SpreadStudyOptions{.to = {door}, .routes = true, .until = 60, .execution = {}});
  CHECK(first(walk.to, "arrival") == 10 && walk.routes.at(0).has_value() && walk.findings.empty());
  const Reach reach = reach_of(walk.arrival, {});
  CHECK(reach.cells == 11 && reach.area == 11 && reach.last == 10 &&
        walk.sources.places.size() == walk.targets.places.size());

  const Grid<double> hazard(1, 11, 200);
  const CrowdOptions queueing{.speeds = {},
                              .delays = {},
                              .departures = {},
                              .scatter = false,
                              .capacities = {},
                              .queues = true,
                              .add_exits = 0};
  EvacuationOptions options{
      .exits = Exits{.places = {door}, .edge = false, .unreached = false, .refuge = {}},
      .hazard = hazard,
      .outside_hazard = {},
      .fire = {},
      .fire_speed = {},
      .delay = 0,
      .people = {hall},
      .routes = true,
      .execution = {},
      .hazard_tags = {},
      .hazard_areas = {},
      .crowd = queueing,
      .rank = {place_at({0, 5})},
      .candidates = {},
      .only_turns = false};
  const Evacuation out = evacuate(site, options);
  const Crowd& crowd = out.crowd;
  const std::size_t escapes = index_of(Outcome::escapes);
  CHECK(near(crowd.clearance, 110) && !crowd.is_uniform && crowd.isolated + crowd.turned_away == 0);
  CHECK(near(first(crowd.queues, "longest_wait"), 100) && crowd.long_queues() == 1);
  CHECK(first(crowd.ranking, "people_lost") == 92 && crowd.heads_out.values.back() == 92 &&
        crowd.groups.rows() > 0);
  CHECK(out.heads_by_outcome[escapes] == 92 && out.heads_unplaced == 0 && out.unplaced.empty());
  CHECK(out.people.values<std::string>("outcome")[0] == name_of(Outcome::escapes) &&
        out.routes.at(0).has_value());
  CHECK(first(out.exits, "people") == 92 && out.exits_by_stretch.rows() == 1 &&
        out.exits_placed.size() == 1);
  CHECK(out.load[5] == 92 && out.refuges == 0 && out.delay == 0 && out.fire.size() == 0);
  CHECK(out.outcome_at({0, 0}) == 2 && out.areas()[escapes] == 11 &&
        out.speed_needed(Numbers{0.01, 1})[0] == 1);
  CHECK(has(out.findings, Finding::Kind::queues_take_no_space) && kMostTravellers == 50'000'000);
  const DepartureBins bins(Numbers{0, 195});
  const DepartureBins::Totals areas = bins.areas(out.scene.ground, out.fields.latest_departure);
  CHECK(areas.at(1) == ByOutcome{0, 5, 6, 0} && bins.bin_of(190) == 2);
  CHECK(bins.totals(Numbers(bins.size(), 1)).size() == 2 && arrival_over({door}, 1, 11)[10] == 0);

  options.delay = 195;
  options.crowd = {.add_exits = 1};
  CHECK(first(evacuate(site, options).crowd.new_exits, "people_saved") == 92);
}

/// Ten cars join a lane, one every 2 s, and drive 1 km over a bridge at 10 m/s.
void networks() {
  const Road span{.geometry = line({0, 0}, {1000, 0}),
                  .name = "span",
                  .speed = 10,
                  .lanes = {1, 0},
                  .width = 3,
                  .level = 0,
                  .is_bridge = true,
                  .has_frontage = true};
  const Network network({span}, NetworkOptions{.by = By::car,
                                               .speed = {},
                                               .join = 1,
                                               .snap = 250,
                                               .width = {},
                                               .lane_flow = 0.5,
                                               .per_car = 2,
                                               .crs = "",
                                               .measure = {},
                                               .period = 0});
  CHECK(network.length() == 1000 && network.speeds() == std::pair(10.0, 10.0));
  CHECK(network.roads().at(0).name == "span" && network.options().by == By::car);
  CHECK(network.frame().columns > 0 && network.sizes().is_uniform());
  CHECK(is_open_to(By::foot, "steps") && near(usual_speed("motorway"), 100 / 3.6));

  const MapPlace home{.geometry = {{Shape::Kind::point, {{{0, 0}}}}},
                      .name = "home",
                      .where = "",
                      .source = 0,
                      .heads = 20,
                      .start = 0};
  NetworkEvacuationOptions options{.exits = MapPlaces{map_place_at({1000, 0}, "town")},
                                   .unreached = false,
                                   .hazard = {},
                                   .hazard_frame = {},
                                   .to_hazard = {},
                                   .hazard_tags = {},
                                   .hazard_areas = {},
                                   .delay = 0,
                                   .people = {home},
                                   .crowd = {.queues = true},
                                   .block = {},
                                   .rank = {},
                                   .rank_bridges = true,
                                   .candidates = {},
                                   .routes = true,
                                   .execution = {}};
  const NetworkEvacuation out = evacuate(network, options);
  const RoadPiece& piece = out.pieces.at(0);
  CHECK(near(out.crowd.clearance, 118) && first(out.crowd.ranking, "people_lost") == 20);
  CHECK(piece.road == 0 && piece.metres == 1000 && piece.line.size() == piece.walk_time.size());
  CHECK(piece.latest_departure.at(0) == kInfinity && first(out.roads, "walk_time") == 100);
  CHECK(out.metres_by_outcome[0] == 1000 && out.heads_by_outcome[0] == 20 &&
        out.heads_unplaced == 0);
  CHECK(out.delay == 0 && !out.has_hazard && out.closed.empty() && out.unplaced.empty());
  CHECK(first(out.people, "people_out") == 20 && out.routes.at(0).back().x == 1000);
  CHECK(first(out.exits, "people") == 20 && out.exits_placed.size() == 1);
  CHECK(has(out.findings, Finding::Kind::no_hazard));

  options.block = {map_place_at({500, 0})};
  options.crowd = {.add_exits = 1};
  CHECK(first(evacuate(network, options).crowd.new_exits, "people_saved") == 20);
}

}  // namespace

int main() {
  grids();
  cell_sizes();
  executions();
  puzzles();
  fills<std::int8_t>();
  fills<std::uint8_t>();
  fills<std::int16_t>();
  fills<std::uint16_t>();
  fills<std::int32_t>();
  fills<std::uint32_t>();
  fills<float>();
  fills<double>();
  fill_options();
  floods();
  grounds<float>();
  grounds<double>();
  travels();
  more_of_the_first_headers();
  words();
  frames();
  places();
  terrains();
  drainages();
  flood_studies();
  inundations();
  wildfires();
  evacuations();
  networks();
  return failures == 0 ? 0 : 1;
}
