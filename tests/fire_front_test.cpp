#include <iostream>

#include "src/wildfire/paces.hpp"
#include "src/wildfire/protect.hpp"
#include "tests/fires.hpp"
#include "tests/terrains.hpp"
#include "tests/twins/heap.hpp"
#include "tests/twins/stencil.hpp"

namespace mulbul::test {
namespace {

/// Patchy fuel, hills, a forest, and ground that does not burn. The first cell has fuel.
Landscape random_landscape(Dice& dice, std::size_t rows, std::size_t columns) {
  const auto layer = [&](const auto& value_of) {
    Grid<float> cells(rows, columns);
    std::ranges::transform(random_surface(dice, rows, columns), cells.begin(),
                           [&](double share) { return static_cast<float>(value_of(share)); });
    return cells;
  };
  const double bare = dice.one_of({0.8, 0.88, 2.0});
  Grid<float> fuel = layer([&](double share) {
    return share > bare  ? dice.one_of({98.0, double{NAN}})
           : share < 0.3 ? 1
           : share < 0.6 ? 145
                         : 165;
  });
  fuel[0] = 102;
  const Grid<float> heights = layer([](double share) { return 3 * share; });
  const Grid<float> cover = layer([](double share) { return share < 0.5 ? 0 : 60; });
  const Grid<float> top(rows, columns, 15);
  const Grid<float> base(rows, columns, 1);
  const Grid<float> density(rows, columns, 0.2F);
  return Landscape({.fuel = fuel,
                    .heights = heights,
                    .canopy_cover = cover,
                    .canopy_height = top,
                    .canopy_base = base,
                    .canopy_density = density,
                    .sizes = random_sizes(dice, rows)});
}

Landscape random_landscape(Dice& dice) {
  const auto side = [&] { return dice.one_of<std::size_t>({1, 2, 7, 31, 32, 33, 48, 70}); };
  const std::size_t rows = side();
  return random_landscape(dice, rows, side());
}

Cell random_fuel(Dice& dice, const Landscape& land) {
  for (auto index = dice.between<std::size_t>(0, land.rows() * land.columns() - 1);; --index) {
    if (const Cell cell{index / land.columns(), index % land.columns()}; land.has_fuel(cell))
      return cell;
  }
}

WildfireOptions random_fire(Dice& dice, const Landscape& land) {
  WildfireOptions options{
      .ignitions = {place_at(random_fuel(dice, land)), place_at(random_fuel(dice, land))},
      .wind = dice.one_of({0.0, 4.0, 9.0, 25.0}),
      .wind_from = dice.real(0, 360),
      .moisture = {{0, kDry}},
      .behaviour = false};
  options.ignitions[1].start = dice.one_of({0.0, 30.0});
  return options;
}

detail::Behaviour behaviour_of(const Landscape& land, const WildfireOptions& options) {
  const double speed = options.wind.value();
  return {land.land(),
          {options.moisture, options.wind_height, options.wind_limit},
          {speed, speed == 0 ? 0 : options.wind_from.value()}};
}

/// One cell at a time, rounding as the vectors do.
float seconds_of(detail::Paces& paces, Cell from, const detail::Step& step) {
  paces.make_ready(from);
  const auto x = static_cast<float>(step.way.right);
  const auto y = static_cast<float>(step.way.down);
  float sum = 0;
  for (const auto& [cell, share] : step.crossed) {
    const auto [xx, xy, yy, drift] = paces.at(cell.from(from));
    if (std::isinf(xx)) return INFINITY;
    sum += static_cast<float>(share) * (std::sqrt(xx * (x * x) + xy * (x * y) + yy * (y * y)) -
                                        (drift.right * x + drift.down * y));
  }
  for (const detail::Direction cell : step.touched)
    sum += std::isinf(paces.at(cell.from(from)).xx) ? INFINITY : 0;
  return sum;
}

Grid<float> fire_by_heap(const Landscape& land, detail::Paces& paces, const Places& places) {
  std::vector<Source> sources;
  for (const Place& place : places) sources.push_back({place.cell(), place.start});
  return twin::by_heap<float>(
      land.rows(), land.columns(), sources, [&](float time, Cell from, const auto& offer) {
        for (const detail::Step& step : paces.stencil()) {
          if (detail::contains(land, step.way.from(from)))
            offer(step.way.from(from), time + seconds_of(paces, from, step));
        }
      });
}

RC_GTEST_PROP(FireFront, MatchesTheHeap, ()) {
  Dice dice = draw_dice();
  const Landscape land = random_landscape(dice);
  WildfireOptions options = random_fire(dice, land);
  options.until = dice.one_of<double>({INFINITY, INFINITY, 100});
  options.protect = {place_at(random_fuel(dice, land))};
  const detail::Behaviour behaviour = behaviour_of(land, options);
  detail::Paces forward(behaviour, false);
  detail::Paces back(behaviour, true);
  Grid<float> arrival = fire_by_heap(land, forward, options.ignitions);
  for (float& time : arrival) time = time > options.until ? INFINITY : time;
  Wildfire unlit;
  Places targets;
  for (const Cell cell : detail::fuel_at(options.protect, land.land(), {}, unlit))
    targets.push_back(place_at(cell));
  const Grid<float> lead = fire_by_heap(land, back, targets);
  in_every_way([&](const Execution& execution) {
    options.execution = execution;
    const Wildfire fire = wildfire(land, options);
    RC_ASSERT(same_bits(fire.arrival, arrival));
    RC_ASSERT(same_bits(fire.lead_time, lead));
  });
}

/// In three dimensions and in doubles, for a step that lies all in one cell.
double seconds_in(const detail::HeadFire& fire, detail::Vector rise, double right, double down) {
  const auto lifted = [&](double x, double y) {
    return std::array{x, y, rise.right * x + rise.down * y};
  };
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const std::array step = lifted(right, down);
  const std::array head = lifted(fire.heading.right, fire.heading.down);
  const double e = std::sqrt(1 - 1 / std::pow(fire.length_to_breadth, 2));
  const double along = e == 0 ? 0 : dot(step, head) / std::sqrt(dot(head, head));
  return (std::sqrt(dot(step, step)) - e * along) / (fire.rate * (1 - e));
}

RC_GTEST_PROP(FireFront, AStepTakesEachCellsEllipseForItsShare, ()) {
  Dice dice = draw_dice();
  const Landscape land = random_landscape(dice, 20, 20);
  const detail::Behaviour behaviour = behaviour_of(land, random_fire(dice, land));
  detail::Paces paces(behaviour, false);
  const Cell from = random_fuel(dice, land);
  for (const detail::Step& step : paces.stencil()) {
    if (!detail::contains(land, step.way.from(from))) continue;
    double expected = 0;
    for (const auto& [cell, share] : twin::cells_touched(from, step.way.from(from))) {
      expected += !land.has_fuel(cell)
                      ? INFINITY
                      : share * seconds_in(behaviour.at(cell.row * 20 + cell.column),
                                           land.land().rise[cell],
                                           step.way.right * land.sizes().width(cell.row),
                                           step.way.down * land.sizes().height(cell.row));
    }
    const double found = seconds_of(paces, from, step);
    RC_ASSERT(found == expected || std::abs(found - expected) < 1e-4 * found);
  }
}

RC_GTEST_PROP(FireFront, TheLeadTimeIsTheArrivalOfAFireFromThere, ()) {
  Dice dice = draw_dice();
  const Landscape land = random_landscape(dice);
  WildfireOptions options = random_fire(dice, land);
  options.ignitions.pop_back();
  options.protect = {place_at(random_fuel(dice, land))};
  const Wildfire fire = wildfire(land, options);
  const float lead = fire.lead_time[options.ignitions[0].cell()];
  const float arrival = fire.protect.values<float>("arrival")[0];
  RC_ASSERT(lead == arrival || std::abs(lead - arrival) <= 1e-4 * lead);
}

RC_GTEST_PROP(FireFront, NoFireCrossesABreakOneCellWide, ()) {
  Dice dice = draw_dice();
  Grid<float> fuel(40, 40, 1);
  const double slant = dice.real(-1, 1);  // its cells may touch only at their corners
  const auto column_at = [&](std::size_t row) {
    return static_cast<std::size_t>(20 + slant * (static_cast<double>(row) - 20) * 0.95);
  };
  for (std::size_t row = 0; row < 40; ++row) fuel[Cell{row, column_at(row)}] = 91;
  WildfireOptions options = in_flames(dice.real(0, 20), dice.real(180, 360));
  options.ignitions = {place_at({20, 0})};
  const Wildfire fire = wildfire(Landscape({.fuel = fuel}), options);
  for (const Cell cell : twin::all_cells(fuel))
    RC_ASSERT(std::isinf(fire.arrival[cell]) == (cell.column >= column_at(cell.row)));
  RC_ASSERT(has(fire.findings, Kind::fire_at_bare_ground));
}

/// The least and the most that arrivals are of the ellipse's, from 20 cells out.
std::pair<double, double> against_the_ellipse(const EvenLand& even, WildfireOptions options) {
  constexpr Cell kMiddle{60, 60};
  const Landscape land = even.of(121, 121);
  options.ignitions = {place_at(kMiddle)};
  options.behaviour = false;
  const Wildfire fire = wildfire(land, options);
  const detail::HeadFire head = behaviour_of(land, options).at(0);
  std::vector<double> ratios;
  for (const Cell cell : twin::all_cells(land)) {
    const detail::Direction way = detail::way_between(kMiddle, cell);
    if (std::hypot(way.down, way.right) < 20) continue;
    ratios.push_back(fire.arrival[cell] / seconds_in(head, land.land().rise[0],
                                                     way.right * even.sizes.width(0),
                                                     way.down * even.sizes.height(0)));
  }
  const auto [least, most] = std::ranges::minmax(ratios);
  return {least, most};
}

TEST(FireFront, InEvenFuelItIsNeverEarlyAndHardlyLate) {
  // These winds give a length of 1, 2, 4 and 8 times the breadth.
  for (const auto& [mph, bound] :
       {std::pair(0.0, 1.02), {7.11, 1.02}, {13.11, 1.02}, {20, 1.065}}) {
    double worst = 0;
    for (int angle = 0; angle < 18; ++angle) {
      const auto [least, most] =
          against_the_ellipse({}, in_flames(mph, std::fmod(angle * 92.5, 360)));
      EXPECT_GT(least, 1 - 1e-4);
      worst = std::max(worst, most);
    }
    std::cout << mph << " mph: up to " << 100 * (worst - 1) << "% late\n";
    EXPECT_LE(worst, bound);
  }
  const auto [least, most] = against_the_ellipse({.sizes = {20, 35}}, in_flames(10, 200));
  EXPECT_GT(least, 1 - 1e-4);
  EXPECT_LE(most, 1.02);
}

TEST(FireFront, OnASlopeItIsNeverEarly) {
  for (const auto& [slope, mph, bound] : {std::tuple(30.0F, 0.0, 1.025),
                                          {30, 8, 1.025},
                                          {60, 0, 1.04},
                                          {60, 8, 1.04},
                                          {100, 0, 1.05},
                                          {100, 10, 1.07}}) {
    double worst = 0;
    for (const float aspect : {10.0F, 75.0F, 150.0F, 260.0F, 305.0F}) {
      const auto [least, most] = against_the_ellipse({102, slope, aspect}, in_flames(mph, 250));
      EXPECT_GT(least, 1 - 1e-4);
      worst = std::max(worst, most);
    }
    std::cout << slope << "% at " << mph << " mph: up to " << 100 * (worst - 1) << "% late\n";
    EXPECT_LE(worst, bound);
  }
}

TEST(FireFront, TheHeadRunsDownwindHoweverTheGridLies) {
  const auto fire_in = [](double from, Compass compass = {}) {
    WildfireOptions options = in_flames(5, from);
    options.ignitions = {place_at({40, 40})};
    return wildfire(EvenLand{.compass = compass}.of(81, 81), options);
  };
  const Wildfire east = fire_in(270);
  EXPECT_EQ(east.behaviour.heading[0], 90);
  const double head = 11.662 / 60;
  const double e =
      std::sqrt(1 - 1 / std::pow(0.936 * std::exp(0.5735) + 0.461 * std::exp(-0.346) - 0.397, 2));
  EXPECT_NEAR(1200 / east.arrival[(Cell{40, 80})], head, 1e-3 * head);
  EXPECT_NEAR(1200 / east.arrival[(Cell{0, 40})], head * (1 - e), 1e-4 * head);
  EXPECT_NEAR(1200 / east.arrival[(Cell{40, 0})], head * (1 - e) / (1 + e), 1e-4 * head);
  const Wildfire south = fire_in(0);
  const Wildfire west = fire_in(90);
  const Wildfire north = fire_in(180);
  const Wildfire south_up = fire_in(180, {.down = {0, 1}});
  const Wildfire turned = fire_in(260, {.true_north = 10});
  EXPECT_EQ(south_up.behaviour.heading[0], 0);
  for (const auto& [row, column] : twin::all_cells(east.arrival)) {
    const float time = east.arrival[Cell{row, column}];
    ASSERT_EQ(south.arrival[(Cell{column, row})], time);
    ASSERT_EQ(west.arrival[(Cell{row, 80 - column})], time);
    ASSERT_EQ(north.arrival[(Cell{80 - column, row})], time);
    ASSERT_EQ(south_up.arrival[(Cell{column, row})], time);
    ASSERT_EQ(turned.arrival[(Cell{row, column})], time);
  }
}

/// The shares of the sum of each wind's ellipse that burn inside it, and outside it.
std::pair<double, double> against_the_sum(float fuel, const std::vector<Wind>& winds,
                                          double until) {
  constexpr Cell kMiddle{100, 100};
  const Landscape land = EvenLand{fuel}.of(201, 201);
  WildfireOptions options = in_flames(0, 0);
  std::vector<double> reach(360);  // of the sum, in each direction
  for (std::size_t i = 0; i < winds.size(); ++i) {
    options.wind = winds[i].speed;
    options.wind_from = winds[i].from;
    const detail::HeadFire fire = behaviour_of(land, options).at(0);
    const double e = std::sqrt(1 - 1 / std::pow(fire.length_to_breadth, 2));
    const double half = fire.rate *
                        ((i + 1 < winds.size() ? winds[i + 1].start : until) - winds[i].start) /
                        (1 + e) / 30;
    for (std::size_t k = 0; k < reach.size(); ++k) {
      const double angle = static_cast<double>(k) * M_PI / 180;
      const double along =
          std::cos(angle) * fire.heading.right + std::sin(angle) * fire.heading.down;
      reach[k] += half * (e * along + std::sqrt(1 - e * e * (1 - along * along)));
    }
  }
  const Wildfire fire = wildfire(land, {.ignitions = {place_at(kMiddle)},
                                        .until = until,
                                        .weather = winds,
                                        .wind_height = WindHeight::midflame,
                                        .wind_limit = false,
                                        .moisture = options.moisture,
                                        .behaviour = false});
  std::vector<std::pair<double, double>> ways;
  for (std::size_t k = 0; k < reach.size(); ++k)
    ways.emplace_back(std::cos(static_cast<double>(k) * M_PI / 180),
                      std::sin(static_cast<double>(k) * M_PI / 180));
  double inside = 0;
  double burnt = 0;
  double outside = 0;
  for (const Cell cell : twin::all_cells(land)) {
    const detail::Direction way = detail::way_between(kMiddle, cell);
    std::size_t k = 0;
    while (k < reach.size() &&
           way.right * ways[k].first + way.down * ways[k].second <= reach[k] + 1e-3)
      ++k;
    inside += k == reach.size() ? 1 : 0;
    if (std::isinf(fire.arrival[cell])) continue;
    ++(k == reach.size() ? burnt : outside);
  }
  return {burnt / inside, outside / inside};
}

TEST(FireFront, InAChangingWindItBurnsTheSumOfTheEllipses) {
  const auto swinging = [](int count, double each, double mph, double swing) {
    std::vector<Wind> winds(count);
    for (int i = 0; i < count; ++i)
      winds[i] = {mph * kMph, 250 + (i % 2 == 0 ? swing : -swing), each * i};
    return winds;
  };
  std::vector<Wind> veering(12);
  for (int i = 0; i < 12; ++i) veering[i] = {(4 + i % 3) * kMph, 200.0 + 10 * i, 1200.0 * i};
  for (const auto& [fuel, winds, until] :
       std::initializer_list<std::tuple<float, std::vector<Wind>, double>>{
           {102, {{8 * kMph, 270}, {8 * kMph, 0, 5400}}, 10800},
           {102, {{12 * kMph, 235}, {0, 0, 3000}, {6 * kMph, 100, 9000}}, 16000},
           {102, veering, 14400},
           {102, swinging(100, 60, 8, 30), 6000},
           {102, swinging(16, 200, 14, 15), 3200},
           {10, swinging(40, 600, 8, 30), 24000},
           {183, swinging(48, 3600, 8, 30), 172800}}) {
    const auto [inside, outside] = against_the_sum(fuel, winds, until);
    std::cout << winds.size() << " winds: " << 100 * inside << "% of the area, and "
              << 100 * outside << "% outside it\n";
    EXPECT_GT(inside, 0.95);
    EXPECT_LT(outside, 0.02);
  }
}

RC_GTEST_PROP(FireFront, AChangeOfWindThatChangesNothingLosesNoStep, ()) {
  Dice dice = draw_dice();
  const Landscape land = random_landscape(dice, 35, 20);
  WildfireOptions options = random_fire(dice, land);
  const Grid<float> steady = wildfire(land, options).arrival;
  for (int i = 0; i < 4; ++i)
    options.weather.push_back(
        {options.wind.value() * (1 + 1e-12 * i), options.wind_from.value(), 17.0 * i * i});
  options.wind = options.wind_from = std::nullopt;
  const Grid<float> changing = wildfire(land, options).arrival;
  for (std::size_t i = 0; i < steady.size(); ++i)
    RC_ASSERT(changing[i] == steady[i] || std::abs(changing[i] - steady[i]) <= 1e-4 * steady[i]);
  options.execution = on_threads(8);
  RC_ASSERT(same_bits(wildfire(land, options).arrival, changing));
}

RC_GTEST_PROP(FireScenarios, AreTheLoopOfWholeRuns, ()) {
  Dice dice = draw_dice();
  const Landscape land = random_landscape(dice, 20, 34);
  WildfireOptions options = random_fire(dice, land);
  options.until = 60;
  options.protect = {place_at(random_fuel(dice, land))};
  Grid<float> arrival(20, 34, INFINITY);
  Grid<float> lead(20, 34, INFINITY);
  Grid<double> burnt(20, 34, 0);
  double total = 0;
  std::vector<Scenario> scenarios(dice.between<std::size_t>(1, 4));
  for (Scenario& scenario : scenarios) {
    WildfireOptions alone = options;
    if (dice.chance(0.5)) alone.wind = scenario.wind = dice.real(0, 12);
    if (dice.chance(0.5)) alone.wind_from = scenario.wind_from = dice.real(0, 360);
    if (dice.chance(0.5)) alone.moisture[0] = scenario.moisture.emplace(kModerate);
    if (dice.chance(0.5))
      alone.ignitions = scenario.ignitions = {place_at(random_fuel(dice, land))};
    total += scenario.weight = dice.real(0.1, 3);
    const Wildfire fire = wildfire(land, alone);
    for (std::size_t i = 0; i < burnt.size(); ++i) {
      arrival[i] = std::min(arrival[i], fire.arrival[i]);
      lead[i] = std::min(lead[i], fire.lead_time[i]);
      burnt[i] += std::isinf(fire.arrival[i]) ? 0 : scenario.weight;
    }
  }
  options.scenarios = scenarios;
  options.execution = on_threads(1);
  const Wildfire fire = wildfire(land, options);
  RC_ASSERT(same_bits(fire.arrival, arrival) && same_bits(fire.lead_time, lead));
  for (const Cell cell : twin::all_cells(land))
    RC_ASSERT(land.is_nodata(cell) ||
              std::abs(fire.probability[cell] - burnt[cell] / total) < 1e-6);
  options.execution = on_threads(3);
  RC_ASSERT(same_bits(wildfire(land, options).probability, fire.probability));
}

TEST(FireFront, ALawnInATownHidesNoFireAtItsEdge) {
  Grid<float> fuel(31, 31, 102);
  place_over({10, 10}, {20, 20}).for_each_cell([&](Cell cell) { fuel[cell] = 91; });
  fuel[Cell{15, 16}] = 102;
  WildfireOptions options = in_flames(5, 270);
  options.ignitions = {place_at({15, 0})};
  options.protect = {place_at({15, 16}), place_at({14, 16}), place_over({12, 12}, {18, 18})};
  const Wildfire fire = wildfire(Landscape({.fuel = fuel, .sizes = {30, 30}}), options);
  for (const float time : fire.protect.values<float>("arrival"))
    EXPECT_EQ(time, (fire.arrival[Cell{15, 9}]));
  EXPECT_FALSE(has(fire.findings, Kind::protected_enclosed));
  place_over({12, 12}, {18, 18}).for_each_cell([&](Cell cell) { fuel[cell] = 102; });
  EXPECT_TRUE(has(wildfire(Landscape({.fuel = fuel, .sizes = {30, 30}}), options).findings,
                  Kind::protected_enclosed));
}

TEST(FireFront, CrownsThatBurnDelayNoCell) {
  for (const float slope : {0.0F, 50.0F}) {
    WildfireOptions options{.ignitions = {place_at({30, 30})},
                            .wind = 20 * kMph,
                            .wind_from = 200,
                            .moisture = {{0, kDry}}};
    const Wildfire below = wildfire(EvenLand{145, slope, 270, {60, 15, 1, 0}}.of(61, 61), options);
    const Wildfire above =
        wildfire(EvenLand{145, slope, 270, {60, 15, 1, 0.3}}.of(61, 61), options);
    ASSERT_GT(above.behaviour.rate[0], below.behaviour.rate[0]);
    for (std::size_t i = 0; i < above.arrival.size(); ++i)
      ASSERT_LE(above.arrival[i], 1.02 * below.arrival[i]);
  }
}

TEST(FireFront, OblongCellsThatMakeANarrowFireLateAreToldOf) {
  const auto is_told = [](CellSizes sizes, double mph) {
    WildfireOptions options = in_flames(mph, 271);
    options.ignitions = {place_at({0, 0})};
    return has(wildfire(EvenLand{.sizes = std::move(sizes)}.of(1, 1), options).findings,
               Kind::late_on_oblong_cells);
  };
  EXPECT_TRUE(is_told({10, 30}, 20));
  EXPECT_FALSE(is_told({10, 30}, 5));
  EXPECT_FALSE(is_told({30, 30}, 20));
}

TEST(FireFront, AHomeOnBareGroundIsReachedWithTheNearestFuel) {
  WildfireOptions options = in_flames(5, 270);
  options.ignitions = {place_at({0, 0})};
  options.protect = {place_at({0, 8})};
  options.trigger = 320;
  const Wildfire fire =
      wildfire(EvenLand{.block = {place_over({0, 5}, {0, 9})}}.of(1, 10), options);
  EXPECT_EQ(fire.lead_time[4], 0);
  EXPECT_EQ(fire.protect.values<float>("arrival")[0], fire.arrival[4]);
  EXPECT_EQ(fire.trigger.values<double>("area")[0], 3 * 900);
  EXPECT_TRUE(has(fire.findings, Kind::protected_off_fuel));
}

}  // namespace
}  // namespace mulbul::test
