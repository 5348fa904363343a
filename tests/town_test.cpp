#include <numbers>

#include "mulbul/flood_study.hpp"
#include "mulbul/outlines.hpp"
#include "src/grid/regions.hpp"
#include "tests/floods.hpp"
#include "tests/studies.hpp"
#include "tests/twins/town.hpp"

namespace mulbul::test {
namespace {

Place place_where(std::size_t side, const std::function<bool(Cell)>& is_in) {
  BitGrid cells(side, side);
  for (const Cell cell : twin::all_cells(cells)) {
    if (is_in(cell)) cells.set(cell);
  }
  return place_of(cells);
}

/// How far a cell is from the middle of 41 by 41, along an angle.
double along(Cell cell, double angle) {
  return (static_cast<double>(cell.column) - 20.3) * std::cos(angle) +
         (static_cast<double>(cell.row) - 20.2) * std::sin(angle);
}

Grid<float> plane(double slope, double angle) {
  Grid<float> heights(41, 41);
  for (const Cell cell : twin::all_cells(heights))
    heights[cell] = static_cast<float>(300 - slope * along(cell, angle));
  return heights;
}

RC_GTEST_PROP(Town, AConvexHouseOnAPlaneIsDryAtEveryAngle, ()) {
  Dice dice = draw_dice();
  for (int round = 0; round < 10; ++round) {
    const double turn = dice.real(0, std::numbers::pi);
    const double length = dice.real(2, 12);
    const double width = dice.real(2, 8);
    const bool is_round = dice.chance(0.2);
    const Place house = place_where(41, [&](Cell cell) {
      const double x = along(cell, turn) / length;
      const double y = along(cell, turn + std::numbers::pi / 2) / width;
      return (is_round ? std::hypot(x, y) : std::max(std::abs(x), std::abs(y))) < 1;
    });
    Grid<float> heights =
        plane(dice.one_of({0.01, 0.1, 0.6}), dice.chance(0.3) ? turn : dice.real(0, 7));
    if (dice.chance(0.3)) house.for_each_cell([&](Cell cell) { heights[cell] = NAN; });
    const FloodStudy study({.heights = heights.view(),
                            .sizes = {1, dice.one_of({1.0, 1.4})},
                            .neighbours = dice.one_of({Neighbours::four, Neighbours::eight}),
                            .buildings = {house}},
                           {.rains = {1}, .execution = {.threads = 1}});
    const Table table = study.buildings(0);
    RC_ASSERT(std::isinf(table.values<double>("onset")[0]));
    RC_ASSERT(table.values<float>("depth_1000mm")[0] == 0.0F);
    RC_ASSERT(table.values<double>("flow_1000mm")[0] > 10.0);
    RC_ASSERT(study.findings().empty());
    RC_ASSERT(std::isinf(study.arrival(0, Storm::steady(1))[house.cell()]));
  }
}

TEST(Town, APocketOrABlindAlleyThatFacesUphillIsReached) {
  const Grid<float> heights = plane(0.1, 0);
  for (const std::size_t width : {1, 6}) {
    const Place house = place_where(41, [&](Cell cell) {
      const bool is_gap = cell.row - 18 < width && cell.column < 20;
      return cell.row - 15 < 12 && cell.column - 15 < 8 && !is_gap;
    });
    const Table table =
        FloodStudy({.heights = heights.view(), .buildings = {house}}, {.rains = {1}})
            .buildings(0.1);
    EXPECT_NEAR(table.values<float>("depth_1000mm")[0], 0.5, 0.11);
    EXPECT_EQ(table.values<double>("rank")[0], 1);
  }
}

TEST(Town, ABuildingCutOutOfAPondDoesNotDrainItAndItsFloorPutsOffItsOnset) {
  const Grid<double> heights = between<double>(9, {9, 1, 1, NAN, 1, 9});
  const Terrain terrain{.heights = heights.view(), .buildings = {place_at({1, 3})}};
  const auto onset = [&](double floor) {
    return FloodStudy(terrain, {.floors = {floor}}).building_onsets(0.25)[0];
  };
  // The roof sheds to the left, where three cells' rain stands on two.
  EXPECT_DOUBLE_EQ(onset(0), 0.25 * 2 / 3);
  EXPECT_DOUBLE_EQ(onset(0.5), 0.75 * 2 / 3);
  EXPECT_EQ(onset(9), INFINITY);
  EXPECT_TRUE(has(FloodStudy(terrain, {.floors = {9}}).findings(), Finding::Kind::high_floors));
  const FloodStudy unlisted(terrain, {.min_volume = 99});
  EXPECT_EQ(unlisted.building_onsets(0.25)[0], INFINITY);
  EXPECT_EQ(unlisted.check_ranking(0.25).at(0).size, 8);
}

TEST(Town, ACutOutWiderThanItsFootprintIsNoMoat) {
  Grid<float> heights(15, 15, 1);
  for_each_cell(detail::edge_cells(15, 15), [&](Cell cell) { heights[cell] = 2; });
  place_over({4, 4}, {10, 10}).for_each_cell([&](Cell cell) { heights[cell] = NAN; });
  for (const Holes holes : {Holes::drain, Holes::hold}) {
    const FloodStudy study(
        {.heights = heights.view(), .holes = holes, .buildings = {place_over({6, 6}, {8, 8})}},
        {.rains = {2}});
    EXPECT_EQ(study.buildings(0.1).values<float>("depth_2000mm")[0], 1);
    EXPECT_EQ(study.findings().at(0).count, 7 * 7 - 3 * 3);
  }
  const FloodStudy lake({.heights = heights.view(), .buildings = {place_at({4, 4})}});
  EXPECT_TRUE(has(lake.findings(), Finding::Kind::holes_drain));
}

TEST(Town, SmallPondsThatLeadTheRankingAndFloorsFarDownAreNoted) {
  Grid<float> heights(5, 40, 1);
  Terrain terrain{.heights = heights.view()};
  for (std::size_t column = 2; column < 38; column += 3) {
    heights[{2, column}] = 0.5;
    terrain.buildings.push_back(place_at({1, column}));
  }
  EXPECT_EQ(FloodStudy(terrain).check_ranking(0.1).at(0).count, 10);
  EXPECT_FALSE(
      has(FloodStudy(terrain, {.min_volume = 1}).check_ranking(0.1), Finding::Kind::small_ponds));
  EXPECT_TRUE(has(FloodStudy(terrain, {.floors = {-9999}}).findings(), Finding::Kind::low_floors));
}

TEST(Town, ADitchOrAWellAlongAWallIsNoStairStep) {
  for (const bool is_cut_out : {false, true}) {
    Grid<float> heights = plane(0.01, 0);
    const Place house = place_over({10, 10}, {20, 20});
    for (std::size_t column = 12; column < 19; ++column) heights[{9, column}] -= 1;
    if (is_cut_out) {
      house.for_each_cell([&](Cell cell) { heights[cell] = NAN; });
    } else {  // it runs on under a wing
      for (std::size_t column = 19; column < 41; ++column) heights[{9, column}] -= 1;
    }
    const FloodStudy study({.heights = heights.view(), .buildings = {house, place_at({9, 19})}},
                           {.rains = {9}});
    EXPECT_GT(study.buildings(0.1).values<float>("depth_9000mm")[0], 0.9);
  }
}

/// A basin of 7 by 7 cells, 1 m deep.
Grid<double> walled_basin() {
  Grid<double> heights(9, 9, 1);
  for_each_cell(detail::edge_cells(9, 9), [&](Cell cell) { heights[cell] = 2; });
  return heights;
}

TEST(Town, ABuildingAmidOthersHasTheWorstWaterBesideItsBlock) {
  const Grid<double> heights = walled_basin();
  Place wings = place_at({4, 4});  // the other is on the basin's corner, beside no water
  wings.runs.push_back({0, 0, 1});
  wings.parts = {{.runs_end = 1}, {.runs_end = 2}};
  const Place middle = place_at({4, 4});
  const FloodStudy study({.heights = heights.view(),
                          .neighbours = Neighbours::four,
                          .buildings = {middle, middle, middle, wings, place_over({3, 3}, {5, 5})}},
                         {.rains = {9}, .floors = {0, 0, 0.25, 0, 0}});
  const Table table = study.buildings(0.25);
  const std::vector<double> onsets = study.building_onsets(0.25);
  for (std::size_t i = 0; i < onsets.size(); ++i) {
    // The rain on 49 cells stands on 40.
    EXPECT_NEAR(onsets[i], (i == 2 ? 0.5 : 0.25) * 40 / 49, 1e-12);
    EXPECT_EQ(table.values<float>("depth_9000mm")[i], 1);
    EXPECT_EQ(table.values<double>("pond")[i], 1);
  }
  EXPECT_TRUE(has(study.findings(), Finding::Kind::enclosed_buildings));
}

TEST(Town, TheArrivalInABuildingOrAHeldHoleIsTheEarliestBesideIt) {
  Grid<double> heights = walled_basin();
  heights[{1, 1}] = heights[{2, 2}] = 1.5;
  heights[{6, 2}] = NAN;
  const FloodStudy study({.heights = heights.view(),
                          .holes = Holes::hold,
                          .buildings = {place_at({4, 5}), place_over({3, 4}, {5, 6})}},
                         {.floors = {5}, .min_volume = 99});
  const SparseGrid<double> arrival = study.arrival(0.25, Storm::steady(0.001));
  const double beside = study.model().onset(0.25)[{4, 3}] / 0.001;
  ASSERT_LT(beside, 250);
  for (const Cell cell : {Cell{4, 3}, Cell{3, 4}, Cell{4, 5}, Cell{6, 2}})
    EXPECT_DOUBLE_EQ(arrival[cell], beside);
  EXPECT_GT((arrival[{2, 2}]), beside);
  EXPECT_EQ((arrival[{0, 4}]), INFINITY);
}

TEST(Town, ABuildingWithNoGroundBesideItIsUnknownUnlessItIsInTheSea) {
  Grid<double> heights(9, 9, 1);
  for (const Cell cell : twin::all_cells(heights)) heights[cell] = cell.column < 4 ? NAN : 1;
  const Terrain terrain{
      .heights = heights.view(),
      .buildings = {place_at({4, 1}), place_at({4, 6}), place_over({3, 5}, {5, 7})}};
  const FloodStudy dry(terrain);
  EXPECT_TRUE(std::isnan(dry.building_onsets(0.1)[0]));
  EXPECT_TRUE(has(dry.findings(), Finding::Kind::buildings_in_nodata));
  const FloodStudy wet(terrain, {.sea = {place_at({0, 0})}, .sea_level = 3});
  EXPECT_EQ(wet.building_onsets(0.1), std::vector<double>(3, -INFINITY));
  EXPECT_EQ(wet.buildings(0.1).values<float>("depth_0mm")[1], 2);
  EXPECT_EQ((wet.model().onset(0.1)[{0, 0}]), 0);
}

RC_GTEST_PROP(Town, TheSeaComesByTheLowestPath, ()) {
  Dice dice = draw_dice();
  RandomFlood random(dice, dice.between<std::size_t>(1, 70), dice.between<std::size_t>(1, 70),
                     true);
  FloodOptions& options = random.options;
  options.sea = random_cells(dice, random.wide.rows(), random.wide.columns(), 0.002, 0);
  options.sea.set({0, 0});
  options.diverts = {};
  Terrain terrain{.heights = random.heights.view(),
                  .nodata = options.drainage.nodata,
                  .neighbours = options.drainage.neighbours,
                  .buildings = {place_of(options.buildings)}};
  for (const std::vector<Cell>& line : options.culverts) {
    if (line.size() > 1) terrain.culverts.push_back(line_through(line));
  }
  options.buildings = FloodStudy(terrain, {.sea = {place_of(options.sea)}}).roofs();
  const Grid<double> expected = twin::Town(random.wide, options).sea_onset();
  in_every_way([&](const Execution& execution) {
    const Grid<float> onset = sea_onset(terrain, {place_of(options.sea)}, execution);
    for (std::size_t i = 0; i < onset.size(); ++i)
      RC_ASSERT(onset[i] == expected[i] || (std::isnan(onset[i]) && std::isnan(expected[i])));
  });
}

TEST(Town, ACulvertPassesAllThatComesEvenOnceItsTwoHollowsHaveMerged) {
  // Its upper mouth is no pit, and the pond at its lower one spills higher than either.
  const Grid<double> heights = between<double>(9, {9, 1, 2, 8, 0, 3, 2});
  const Terrain terrain{.heights = heights.view(),
                        .culverts = {line_through(std::array{Cell{1, 4}, Cell{1, 2}})}};
  const CulvertFlows flows = FloodStudy(terrain, {.rains = {0.25, 10}}).culverts();
  EXPECT_EQ(flows.table.values<Cell>("inlet_point")[0], (Cell{1, 2}));
  EXPECT_EQ(flows.table.values<double>("passed_250mm")[0], 0);
  EXPECT_NEAR(flows.table.values<double>("passed_10000mm")[0], 2 * 10 - 3, 1e-9);
  EXPECT_TRUE(
      has(FloodStudy(terrain, {.rains = {0.25}}).culverts().findings, Finding::Kind::culvert_idle));
}

TEST(Storm, GivesTheTimeOfEachRainfallUntilItEnds) {
  const Storm rates = Storm::of_intensities({{10, 20, 30, 40}, {1, 0, 2, 0}});
  const Storm depths = Storm::of_depths({{10, 20, 30, 40}, {0, 10, 0, 20}});
  for (const Storm& storm : {rates, depths}) {
    EXPECT_EQ(storm.total(), 30);
    EXPECT_EQ(storm.peak(), 2);
    EXPECT_EQ(storm.time_of(5), 15);
    EXPECT_EQ(storm.time_of(20), 35);
    EXPECT_EQ(storm.time_of(30), INFINITY);
  }
  EXPECT_EQ(Storm::steady(2).time_of(1e6), 5e5);
  EXPECT_EQ(Storm::steady(2, 3).time_of(7), INFINITY);
  EXPECT_THROW(std::ignore = Storm::of_intensities({{0, 1}, {1, 1}}), InputError);
  EXPECT_THROW(std::ignore = Storm::of_depths({{1, 1}, {1, 1}}), InputError);
}

/// By the crossings of a ray from the cell's centre.
bool is_inside(const Shape& area, Cell cell) {
  bool inside = false;
  for (const std::vector<Point>& ring : area.rings) {
    for (std::size_t i = 1; i < ring.size(); ++i) {
      const auto row = static_cast<double>(cell.row);
      inside ^= ring[i].x > static_cast<double>(cell.column) &&
                (ring[i].y > row) != (ring[i - 1].y > row);
    }
  }
  return inside;
}

RC_GTEST_PROP(Outlines, EachAreaHoldsCellsThatJoinSideToSideAndNoRingTouchesItself, ()) {
  Dice dice = draw_dice();
  Grid<std::int32_t> ids(dice.between<std::size_t>(1, 20), dice.between<std::size_t>(1, 20));
  for (const double most = dice.real(0.3, 0.9); std::int32_t & id : ids)
    id = dice.chance(most) ? 2 : dice.between(0, 3);
  Grid<int> area_of(ids.rows(), ids.columns(), 0);
  int count = 0;
  const auto take = [&](std::int32_t id, const Geometry& areas) {
    for (const Shape& area : areas) {
      ++count;
      for (const std::vector<Point>& ring : area.rings) {
        std::set<std::pair<double, double>> corners;
        for (const Point at : ring) corners.emplace(at.x, at.y);
        RC_ASSERT(corners.size() + 1 == ring.size());
      }
      for (const Cell cell : twin::all_cells(ids)) {
        if (is_inside(area, cell))
          RC_ASSERT(ids[cell] == id && std::exchange(area_of[cell], count) == 0);
      }
    }
  };
  trace_outlines(
      ids.rows(), ids.columns(), [&](Cell cell) { return ids[cell]; }, take);
  for (const Cell cell : twin::all_cells(ids)) {
    RC_ASSERT((area_of[cell] > 0) == (ids[cell] > 0));
    for (const Cell next : twin::neighbours_of(ids, cell, Neighbours::four))
      RC_ASSERT((ids[next] == ids[cell]) == (area_of[next] == area_of[cell]));
  }
}

}  // namespace
}  // namespace mulbul::test
