// Moving water against its plain twin, and what it promises of any input.
#include "tests/twins/inundation.hpp"

#include "tests/inundations.hpp"

namespace mulbul::test {
namespace {

/// Rough ground with walls, and some of each source of water.
struct Catchment {
  Grid<float> ground, manning, infiltration, water;
  Terrain terrain;
  InundationOptions options;
};

Catchment draw_catchment(Dice& dice, bool has_holes) {
  const auto rows = dice.one_of<std::size_t>({1, 2, 7, 40, 150});
  const auto columns = dice.one_of<std::size_t>({1, 15, 16, 17, 47, 70});
  const auto any_cell = [&] {
    return Cell{dice.between<std::size_t>(0, rows - 1), dice.between<std::size_t>(0, columns - 1)};
  };
  const double roughness = dice.one_of({0.0, 0.1, 1.0});
  const double tilt = dice.real(-0.05, 0.05);
  const Cell source = any_cell();
  Catchment made;
  made.ground = made_of(rows, columns, [&](double row, double column) {
    return 100 + tilt * (row - column) + dice.real(0, roughness);
  });
  for (int holes = has_holes ? 20 : 0; holes > 0; --holes) {
    if (const Cell cell = any_cell(); cell != source) made.ground[cell] = NAN;
  }
  made.manning = made_of(rows, columns, [&](double, double) { return dice.real(0.01, 0.1); });
  made.infiltration = made_of(rows, columns, [&](double, double) { return dice.real(0, 2e-3); });
  made.water = Grid<float>(rows, columns, 0);
  made.water[source] = 1;
  for (int pools = dice.one_of({0, 3, 400}); pools > 0; --pools)
    made.water[any_cell()] = static_cast<float>(dice.real(0, 1));
  made.terrain = {.heights = made.ground.view(), .sizes = {2, dice.one_of({2.0, 3.0})}};
  made.options = {.manning_by_cell = made.manning, .water = made.water};
  if (dice.chance(0.5)) made.options.open_edges = kClosed;
  if (dice.chance(0.3)) made.options.storm = Storm::steady(dice.real(1e-4, 1e-3));
  if (dice.chance(0.3)) made.options.infiltration_by_cell = made.infiltration;
  if (const Cell cell = any_cell();
      dice.chance(0.3) && cell != source && !std::isnan(made.ground[cell])) {
    made.options.sea = {place_at(cell)};
    made.options.sea_level = steady(made.ground[cell] + 0.5);
  }
  return made;
}

RC_GTEST_PROP(Inundation, TheKernelFollowsItsTwin, ()) {
  Dice dice = draw_dice();
  const bool has_holes = dice.chance(0.5);
  Catchment made = draw_catchment(dice, has_holes);
  // Nodata at an open edge drains, and beside the sea it is sea; the twin has only walls.
  if (has_holes) {
    made.options.open_edges = kClosed;
    made.options.sea = {};
    made.options.sea_level = {};
  }
  constexpr double kStep = 0.01;  // so short that each moment is one step
  made.options.until = 200 * kStep;
  Inundation run(made.terrain, made.options);

  twin::ShallowWater plain{static_cast<int>(made.ground.rows()),
                           static_cast<int>(made.ground.columns()), 2, made.terrain.sizes.height(0),
                           made.options.open_edges.top};
  const auto cell_at = [](int row, int column) {
    return Cell{static_cast<std::size_t>(row), static_cast<std::size_t>(column)};
  };
  plain.each(0, [&](int r, int c) {
    const Cell cell = cell_at(r, c);
    if (std::isnan(made.ground[cell])) return;
    plain.ground(r, c) = made.ground[cell];
    plain.depth(r, c) = run.depth_at(cell);
    plain.manning(r, c) = made.manning[cell];
    plain.supply(r, c) = made.options.storm ? made.options.storm->peak() : 0;
    plain.infiltration(r, c) =
        made.options.infiltration_by_cell.size() > 0 ? made.infiltration[cell] : 0;
    if (!run.is_land(cell)) plain.sea_level(r, c) = made.ground[cell] + 0.5;
  });
  for (int step = 0; step < 60; ++step) {
    run.advance();
    plain.step(kStep);
  }
  RC_ASSERT(run.steps() == 60U);
  plain.each(0, [&](int r, int c) {
    if (std::isnan(plain.ground(r, c))) return;
    // Rounding may tip a face over one of the scheme's thresholds a step sooner.
    RC_ASSERT(std::abs(run.depth_at(cell_at(r, c)) - plain.depth(r, c)) < 5e-4);
  });
}

RC_GTEST_PROP(Inundation, TheBitsAreTheSameEverywhereAndNoWaterIsLost, ()) {
  Dice dice = draw_dice();
  Catchment made = draw_catchment(dice, true);
  made.options.every = 4;
  made.options.until = 400;
  const auto run_a_while = [&] {
    Inundation run(made.terrain, made.options);
    while (!run.is_at_record()) run.advance();
    return run;
  };
  const Inundation first = run_a_while();
  for (const float depth : first.depth()) RC_ASSERT(!(depth < 0));
  RC_ASSERT(mass_error(first) < 1e-5);
  in_every_way([&](const Execution& execution) {
    made.options.execution = execution;
    const Inundation other = run_a_while();
    RC_ASSERT(same_bits(first.depth(), other.depth()));
    RC_ASSERT(same_bits(first.peak_speed(), other.peak_speed()));
    RC_ASSERT(same_bits(first.arrival(), other.arrival()));
    RC_ASSERT(first.balance().values<double>("error") == other.balance().values<double>("error"));
  });
}

TEST(Inundation, SkippingDryGroundChangesNoBit) {
  const Grid<float> ground = made_of(150, 200, [](double row, double column) {
    return 20 - 0.05 * column + 0.3 * std::sin(row / 5) * std::cos(column / 7);
  });
  Grid<float> water(150, 200, 0);
  water[{70, 31}] = water[{8, 160}] = 30;
  InundationOptions options{.until = 60, .manning = 0, .initial_loss = 1, .water = water};
  const Inundation skipping = run_on({ground.view()}, options);
  options.storm = Storm::steady(1e-12);  // all of it is lost, but every cell is worked on
  const Inundation whole = run_on({ground.view()}, options);
  EXPECT_TRUE(same_bits(skipping.depth(), whole.depth()));
  EXPECT_TRUE(same_bits(skipping.peak_speed(), whole.peak_speed()));
  EXPECT_GT(std::ranges::count(skipping.peak_depth(), 0), 5000);
}

TEST(Inundation, WorkersMayStartInAnyOrder) {
  const Grid<float> ground = made_of(120, 120, [](double row, double) { return row / 10; });
  InundationOptions options{.until = 10, .manning = 0.03, .storm = Storm::steady(1e-4)};
  const Inundation plain = run_on({ground.view()}, options);
  options.execution = {.threads = 3, .launch = [](unsigned count, const auto& work) {
                         while (count > 0) work(--count);
                       }};
  EXPECT_TRUE(same_bits(plain.depth(), run_on({ground.view()}, options).depth()));
}

TEST(Inundation, ItStopsWhenToldTo) {
  const Grid<float> ground(4, 4, 0);
  InundationOptions options{.until = 100, .storm = Storm::steady(1e-5)};
  options.execution.progress = [](double share) { return share < 0.5; };
  Inundation run({ground.view()}, options);
  EXPECT_THROW(run.run(), Cancelled);
  EXPECT_EQ(run.time(), 50);
}

TEST(Inundation, RoofsShedTheirRainLessTheirLoss) {
  const Grid<float> ground(9, 9, 5);
  Grid<float> loss(9, 9, 0.004F);
  loss[{4, 4}] = 0.001F;
  const Inundation run =
      run_on({.heights = ground.view(), .buildings = {place_over({3, 3}, {5, 5})}},
             {.until = 600,
              .open_edges = kClosed,
              .storm = Storm::steady(1e-4, 100),
              .initial_loss_by_cell = loss});
  EXPECT_NEAR(volume(run, "rain"), 0.81, 1e-9);
  EXPECT_NEAR(volume(run, "loss"), 72 * 0.004 + 9 * 0.001, 1e-7);
  EXPECT_LT(mass_error(run), 1e-6);
  EXPECT_TRUE(std::isnan(run.depth_at({4, 4})));
  EXPECT_EQ(run.hazard_at({4, 4}), kNoHazardClass);
}

TEST(Inundation, RainArrivesWhenItHasFallenLessWhatSoaksIn) {
  const Grid<float> ground(3, 3, 0);
  const Inundation run = run_on(
      {ground.view()}, {.until = 3000, .storm = Storm::steady(1e-4, 2000), .infiltration = 2e-5});
  EXPECT_NEAR((run.arrival()[{1, 1}]), 1250, 0.01);
  EXPECT_NEAR(run.peak_depth_at({1, 1}), 0.16, 1e-6);
  EXPECT_NEAR(run.depth_at({1, 1}), 0.14, 1e-6);
  EXPECT_NEAR(volume(run, "loss"), 9 * 0.06, 1e-6);
}

TEST(Inundation, NoBuildingIsARefugeAmidTheWater) {
  const Grid<float> ground(7, 7, 0);
  const Terrain terrain{.heights = ground.view(),
                        .buildings = {place_over({2, 2}, {4, 4}), place_at({3, 3})}};
  const Inundation run = run_on(terrain, {.until = 200,
                                          .open_edges = kClosed,
                                          .inflows = {place_at({0, 0})},
                                          .discharges = {steady(0.12)}});
  const Table buildings = run.buildings();
  for (const std::size_t i : {0, 1}) {
    EXPECT_NEAR(buildings.values<float>("peak_depth")[i], 0.6, 0.02);
    EXPECT_EQ(buildings.values<float>("hazard")[i], 3);
    EXPECT_EQ(buildings.values<float>("arrival")[i], (run.arrival()[{3, 3}]));
  }
  EXPECT_NEAR((run.arrival()[{3, 3}]), 33, 10);
}

TEST(Inundation, ATideFillsAndDrainsAShoreThatIsBesideNodata) {
  const Grid<float> ground =
      made_of(3, 30, [](double, double column) { return column < 5 ? NAN : column / 10 - 1; });
  const Inundation run =
      run_on({ground.view()}, {.until = 4000,
                               .manning = 0.03,
                               .open_edges = kClosed,
                               .sea = {place_at({1, 0})},
                               .sea_level = Series{{0, 1999, 4000}, {-0.25, 1, -1}}});
  EXPECT_NEAR(volume(run, "start"), 3 * (0.25 + 0.15 + 0.05), 1e-6);
  EXPECT_NEAR(run.peak_depth_at({1, 15}), 0.5, 0.01);
  EXPECT_EQ((run.arrival()[{1, 0}]), 0);
  EXPECT_EQ((run.arrival()[{1, 25}]), INFINITY);
  EXPECT_LT(volume(run, "stored"), 0.01);
  EXPECT_LT(mass_error(run), 1e-5);
}

TEST(Inundation, TheSeaStartsOnlyWhereItReaches) {
  const auto ground = grid_of<float>({{-2, -1, 3, -1}});
  const Inundation run({ground.view()},
                       {.until = 1, .sea = {place_at({0, 0})}, .sea_level = steady(1)});
  EXPECT_EQ(row_of(run.depth(), 0), (std::vector<float>{3, 2, 0, 0}));
}

TEST(Inundation, NodataDrainsOnlyWhereItReachesOpenEdges) {
  const auto outflow = [](Cell hole, OpenEdges edges) {
    Grid<float> ground =
        made_of(9, 9, [](double row, double column) { return std::hypot(row - 4, column - 4); });
    for (std::size_t column = hole.column; column <= 4; ++column) ground[{4, column}] = NAN;
    return volume(
        run_on({ground.view()}, {.until = 100, .open_edges = edges, .storm = Storm::steady(1e-4)}),
        "outflow");
  };
  EXPECT_GT(outflow({4, 0}, {}), 0.5);
  EXPECT_EQ(outflow({4, 3}, {}), 0);
  EXPECT_EQ(outflow({4, 0}, {.top = false}), 0);
}

TEST(Inundation, EdgesAreNamedByTheCompass) {
  const std::vector<std::string> names{"North", "east"};
  const auto sides = [&](std::array<double, 6> transform) {
    const OpenEdges open = OpenEdges::named(names, {.transform = transform});
    return std::array{open.top, open.right, open.bottom, open.left};
  };
  EXPECT_EQ(sides({0, 1, 0, 0, 0, -1}), (std::array{true, true, false, false}));
  EXPECT_EQ(sides({0, 1, 0, 0, 0, 1}), (std::array{false, true, true, false}));
  EXPECT_EQ(sides({0, 0, 1, 0, -1, 0}), (std::array{false, false, true, true}));
}

TEST(Inundation, WaterIsKeptOnCellsThatNarrowTowardThePole) {
  std::vector<double> edges(41);
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = 89.995 - 1e-4 * static_cast<double>(i);
  const Grid<float> ground = made_of(40, 5, [](double row, double) { return row / 10; });
  const Inundation run =
      run_on({.heights = ground.view(), .sizes = CellSizes::between_parallels(edges, 1)},
             {.until = 3000, .open_edges = kClosed, .storm = Storm::steady(1e-4, 1000)});
  EXPECT_LT(mass_error(run), 1e-6);
  EXPECT_NEAR(run.depth_at({0, 2}) - run.depth_at({3, 2}), 0.3, 0.02);
}

TEST(Inundation, ASpikeThatCollapsesTheStepIsNamed) {
  Grid<float> ground(20, 20, 0);
  ground[{12, 7}] = -32768;
  const Grid<float> water(20, 20, 2);
  try {
    run_on({ground.view()}, {.until = 600, .manning = 0.01, .open_edges = kClosed, .water = water});
    FAIL();
  } catch (const Refusal& refusal) {
    EXPECT_EQ(refusal.finding().kind, Kind::step_collapsed);
    const auto [row, column] = refusal.finding().cells.at(0);
    EXPECT_LE(std::hypot(static_cast<double>(row) - 12, static_cast<double>(column) - 7), 1);
  }
}

TEST(Inundation, WhatMayBeTooHopefulIsFound) {
  const Grid<float> ground = made_of(5, 60, [](double, double column) { return -column / 100; });
  const Grid<float> water =
      made_of(5, 60, [](double, double column) { return column < 5 ? 1 : 0; });
  InundationOptions options{.until = 5, .manning = 0.03, .water = water};
  EXPECT_EQ(kinds_of(run_on({ground.view()}, options).findings()),
            (std::vector{Kind::sudden_release, Kind::unsafe_but_shallow, Kind::still_rising}));
  options = {.until = 2000,
             .manning = 0.03,
             .open_edges = {false, true, false, false},
             .inflows = {place_at({2, 0})},
             .discharges = {steady(1)}};
  EXPECT_EQ(kinds_of(run_on({ground.view()}, options).findings()), std::vector<Kind>());
  options.discharges = {{{0, 2000, 3000}, {1, 1, 5}}};
  EXPECT_EQ(kinds_of(run_on({ground.view()}, options).findings()), std::vector{Kind::ends_early});
}

TEST(Inundation, AWaveThatIsStillAtSeaIsStillRising) {
  const Grid<float> ground =
      made_of(1, 200, [](double, double column) { return column < 190 ? -10 : 1; });
  const Inundation run = run_on({.heights = ground.view(), .sizes = {20, 20}},
                                {.until = 300,
                                 .open_edges = kClosed,
                                 .sea = {place_at({0, 0})},
                                 .sea_level = Series{{0, 30, 60}, {0, 2, 0}}});
  EXPECT_EQ(run.summary().values<double>("flooded")[0], 0);
  EXPECT_TRUE(has(run.findings(), Kind::still_rising));
}

TEST(Inundation, ARiverThatLeavesByItsUpstreamEdgeIsFound) {
  const Grid<float> ground = made_of(1, 60, [](double, double column) { return -column / 1000; });
  InundationOptions options{
      .until = 600, .inflows = {place_at({0, 1})}, .discharges = {steady(0.1)}};
  EXPECT_TRUE(has(run_on({ground.view()}, options).findings(), Kind::water_at_edge));
  options.open_edges.left = false;
  EXPECT_FALSE(has(run_on({ground.view()}, options).findings(), Kind::water_at_edge));
}

TEST(Inundation, ARiverThatSpillsOverTheEdgeBelowItsInletIsFound) {
  const Grid<float> ground = made_of(
      6, 60, [](double row, double column) { return -column / 10 - (column < 8 ? row / 5 : 0); });
  InundationOptions options{
      .until = 60, .inflows = {place_at({1, 1})}, .discharges = {steady(0.01)}};
  EXPECT_TRUE(has(run_on({ground.view()}, options).findings(), Kind::water_at_edge));
  options.open_edges = {false, true, false, false};
  EXPECT_FALSE(has(run_on({ground.view()}, options).findings(), Kind::water_at_edge));
}

TEST(Inundation, LevelsThatAreGivenAsDepthsAreFound) {
  const Grid<float> ground(3, 3, 20);
  Grid<float> water(3, 3, 20);
  const InundationOptions options{.until = 1, .water = water};
  EXPECT_TRUE(has(run_on({ground.view()}, options).findings(), Kind::all_under_water));
  water[8] = 0;
  EXPECT_FALSE(has(run_on({ground.view()}, options).findings(), Kind::all_under_water));
}

TEST(Inundation, ASurgeThatAnOpenEdgeDrainsIsFound) {
  const Grid<float> ground =
      made_of(9, 20, [](double row, double column) { return column == 19 ? 9 : row / 100; });
  InundationOptions options{.until = 300,
                            .sea = {place_over({0, 0}, {8, 0}), place_at({4, 19})},
                            .sea_level = Series{{0, 60}, {-1, 1}}};
  const Inundation open = run_on({ground.view()}, options);
  EXPECT_TRUE(has(open.findings(), Kind::water_at_edge));
  EXPECT_TRUE(has(open.findings(), Kind::sea_on_high_ground));
  options.open_edges = {false, true, false, false};
  EXPECT_FALSE(has(run_on({ground.view()}, options).findings(), Kind::water_at_edge));
}

TEST(Inundation, AStillSeaStaysStillBetweenOpenEdges) {
  const Grid<float> ground =
      made_of(20, 30, [](double row, double column) { return column / 4 + row / 8 - 6; });
  const Inundation run = run_on(
      {ground.view()}, {.until = 60, .sea = {place_over({0, 0}, {19, 0})}, .sea_level = steady(0)});
  EXPECT_EQ(std::ranges::max(run.peak_speed()), 0);
  EXPECT_FALSE(has(run.findings(), Kind::narrow_sea));
}

TEST(Inundation, ASeaOfOneCellIsStableAndIsFound) {
  const Grid<float> ground(30, 30, -5);
  const Inundation run =
      run_on({.heights = ground.view(), .sizes = {10, 10}}, {.until = 600,
                                                             .open_edges = kClosed,
                                                             .sea = {place_at({15, 15})},
                                                             .sea_level = Series{{0, 30}, {0, 4}}});
  EXPECT_LT(std::ranges::max(run.peak_speed()), 20);
  EXPECT_NEAR(run.peak_depth_at({3, 3}), 9, 1);
  EXPECT_TRUE(has(run.findings(), Kind::narrow_sea));
}

TEST(Inundation, ALevelEdgeThatPondsWaterIsFound) {
  const Grid<float> ground =
      made_of(1, 30, [](double, double column) { return std::max(20 - column, 0.0) / 10; });
  const Inundation run = run_on(
      {ground.view()},
      {.until = 900, .manning = 0.1, .inflows = {place_at({0, 0})}, .discharges = {steady(0.1)}});
  EXPECT_TRUE(has(run.findings(), Kind::edge_holds_water));
}

TEST(Inundation, AHoleInTheFloodIsFoundAndIsNoRefuge) {
  Grid<float> ground(7, 7, 0);
  ground[{3, 3}] = NAN;
  const Grid<float> water(7, 7, 1);
  const Inundation run =
      run_on({ground.view()}, {.until = 1, .open_edges = kClosed, .water = water});
  EXPECT_TRUE(has(run.findings(), Kind::water_on_nodata));
  EXPECT_TRUE(has(run.findings(), Kind::water_at_nodata));
  EXPECT_EQ((run.arrival()[{3, 3}]), 0);
}

TEST(Inundation, ASheetTooFastToStandInIsFoundThoughItNeverArrives) {
  const Grid<float> ground = made_of(1, 200, [](double, double column) { return -column / 5; });
  const Grid<float> water(1, 200, 0.08F);
  const Inundation run = run_on({ground.view()}, {.until = 9, .manning = 0.02, .water = water});
  EXPECT_EQ(run.hazard_at({0, 150}), 6);
  EXPECT_TRUE(has(run.findings(), Kind::unsafe_but_shallow));
}

}  // namespace
}  // namespace mulbul::test
