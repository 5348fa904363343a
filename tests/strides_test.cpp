#include "mulbul/error.hpp"
#include "mulbul/fill.hpp"
#include "src/travel/walker.hpp"
#include "tests/grounds.hpp"
#include "tests/twins/stencil.hpp"

namespace mulbul::test {
namespace {

using detail::Heading;
using twin::kNever;

TEST(Stencil, ACalmNeedsTwentyFourStepsAndAWindMore) {
  EXPECT_EQ(detail::fit_stencil(30, 30).size(), 24U);
  for (int degrees = 0; degrees < 360; degrees += 7) {
    const std::size_t steps =
        detail::fit_stencil(30, 30, {std::sqrt(63.0 / 64), degrees * M_PI / 180}).size();
    EXPECT_GT(steps, 30U);
    EXPECT_LT(steps, 80U);
  }
}

TEST(Stencil, EachStepCrossesTheCellsThatItsLineDoes) {
  constexpr Cell kMiddle{20, 20};
  for (int down = -16; down <= 16; ++down) {
    for (int right = -16; right <= 16; ++right) {
      if (std::gcd(down, right) != 1) continue;
      const detail::Step step({down, right});
      const std::vector touched = twin::cells_touched(kMiddle, step.way.from(kMiddle));
      ASSERT_EQ(step.crossed.size() + step.touched.size(), touched.size());
      const auto share_of = [&](detail::Direction way) {
        const auto found = std::ranges::find(touched, way.from(kMiddle), &twin::Touch::cell);
        return found == touched.end() ? -1 : found->share;
      };
      for (const auto& [cell, share] : step.crossed) EXPECT_NEAR(share, share_of(cell), 1e-12);
      for (const detail::Direction cell : step.touched) EXPECT_EQ(share_of(cell), 0);
    }
  }
}

/// A small scene with 24 neighbours, under a front with gaps.
struct StridingScene {
  StridingScene(Dice& dice, std::size_t most)
      : site(dice, dice.between<std::size_t>(1, most), dice.between<std::size_t>(1, most)),
        hazard(site.heights.rows(), site.heights.columns()),
        scene{site.ground, hazard, BitGrid(hazard.rows(), hazard.columns()), dice.chance(0.3)} {
    scene.ground.neighbours = Neighbours::twenty_four;
    const double pace = dice.real(0.5, 6);
    for (const Cell cell : twin::all_cells(hazard))
      hazard[cell] =
          dice.chance(0.3) ? NAN : pace * std::hypot(cell.row, cell.column) + dice.real(0, 20);
    for (int exits = dice.between(1, 4); exits > 0; --exits) scene.exits.set(site.open_cell(dice));
  }

  template <class Offer>
  [[nodiscard]] Grid<double> search(const std::vector<Source>& seeds, Heading heading,
                                    const Offer& offered) const {
    const detail::Walker walker(scene.ground);
    return twin::by_heap<double>(
        hazard.rows(), hazard.columns(), seeds, [&](double value, Cell from, const auto& offer) {
          walker.for_each_step(from, heading, [&](Cell to, std::size_t, double seconds) {
            offer(to, offered(value, from, to, seconds));
          });
        });
  }

  RandomGround site;
  Grid<double> hazard;
  Scene scene;
};

RC_GTEST_PROP(Strides, EachCellCountsForItsShareAndAnyWallBarsIt, ()) {
  Dice dice = draw_dice();
  StridingScene random(dice, 12);
  Ground& ground = random.scene.ground;
  ground.heights = {};
  ground.sizes = {3, 2};
  const detail::Walker walker(ground);
  for (const Cell from : twin::all_cells(ground)) {
    for (const detail::Direction way : walker.ways().subspan(8)) {
      if (!detail::contains(ground, way.from(from))) continue;
      double pace = 0;
      for (const auto& [cell, share] : twin::cells_touched(from, way.from(from)))
        pace += ground.is_open(cell) ? share * ground.pace()[cell] : kNever;
      const double expected = pace * std::hypot(3 * way.right, 2 * way.down) / ground.speed;
      const double found = walker.step_or_stride(from, way, Heading::outward);
      RC_ASSERT(found == expected || std::abs(found - expected) < 1e-12 * found);
    }
  }
}

RC_GTEST_PROP(Strides, TheFieldsMatchTheHeap, ()) {
  Dice dice = draw_dice();
  const StridingScene random(dice, 70);
  const Scene& scene = random.scene;
  const auto sum = [](double value, Cell, Cell, double seconds) { return value + seconds; };
  const std::vector<Source> sources{{random.site.open_cell(dice)},
                                    {random.site.open_cell(dice), 7}};
  const Grid<double> arrival = random.search(sources, Heading::outward, sum);
  std::vector<Source> exits = twin::exits_of(scene);
  const Grid<double> walk = random.search(exits, Heading::homeward, sum);
  for (Source& exit : exits) exit.start = -twin::hazard_at(scene, exit.cell);
  Grid<double> latest = random.search(
      exits, Heading::homeward, [&](double negated, Cell end, Cell start, double seconds) {
        return std::max(std::max(negated, -twin::deadline(random.scene, start, end)) + seconds,
                        -twin::hazard_at(scene, start));
      });
  for (double& time : latest) time = 0.0 - time;
  const Execution execution = on_threads(dice.one_of({1U, 2U, 8U}));
  on_every_target([&] {
    RC_ASSERT(same_bits(spread(scene.ground, sources, {.execution = execution}), arrival));
    RC_ASSERT(same_bits(latest_departure(scene, execution), latest));
  });
  RC_ASSERT(same_bits(escape(scene, execution).walk_time, walk));
}

RC_GTEST_PROP(Strides, EachRouteLeapsNoHazardAndIsTheFastest, ()) {
  Dice dice = draw_dice();
  const StridingScene random(dice, 24);
  const Scene& scene = random.scene;
  const detail::Walker walker(scene.ground);
  const Escape fields = escape(scene);
  std::vector<Cell> starts(20);
  for (Cell& start : starts) start = random.site.open_cell(dice);
  std::vector<std::optional<Route>> routes(starts.size());
  safe_routes(scene, fields, starts, 0,
              [&](std::size_t i, Route route) { routes[i] = std::move(route); });
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Grid<double> arrival = random.search(
        {{starts[i]}}, Heading::outward, [&](double now, Cell from, Cell to, double seconds) {
          return now + seconds < twin::deadline(random.scene, from, to) ? now + seconds : kNever;
        });
    double soonest = kNever;
    for (const auto& [exit, seconds] : twin::exits_of(scene))
      soonest = std::min(soonest, arrival[exit] + seconds);
    RC_ASSERT(routes[i].has_value() == (soonest != kNever));
    const Route route = routes[i].value_or(Route{{}, kNever});
    RC_ASSERT(route.seconds == soonest || std::abs(route.seconds - soonest) <= 1e-9 * soonest);
    double time = 0;
    for (std::size_t k = 1; k < route.cells.size(); ++k) {
      const Cell from = route.cells[k - 1];
      time +=
          walker.step_or_stride(from, detail::way_between(from, route.cells[k]), Heading::outward);
      RC_ASSERT(time * (1 - 1e-9) < twin::deadline(random.scene, from, route.cells[k]));
    }
  }
}

TEST(Strides, AStraightWalkIsHardlyLengthened) {
  for (const double slope : {0.0, 0.05}) {
    Grid<double> heights(81, 81);
    for (const Cell cell : twin::all_cells(heights))
      heights[cell] = slope * static_cast<double>(cell.column);
    Ground ground = Ground::of_speeds(Grid<float>(81, 81, 1).view());
    ground.neighbours = Neighbours::twenty_four;
    ground.heights = heights;
    const std::array source{Source{{40, 40}}};
    const Grid<double> arrival = spread(ground, source);
    for (const Cell cell : twin::all_cells(arrival)) {
      const detail::Direction way = detail::way_between({40, 40}, cell);
      const double metres = std::hypot(way.down, way.right);
      if (metres == 0) continue;
      const double straight =
          metres * std::exp(3.5 * (std::abs(slope * way.right / metres + 0.05) - 0.05));
      ASSERT_GE(arrival[cell], straight * (1 - 1e-12));
      ASSERT_LE(arrival[cell], straight * (slope == 0 ? 1.014 : 1.02));
    }
    const Route route = routes_to(ground, source, arrival, std::array{Cell{50, 70}})[0].value();
    EXPECT_EQ(route.cells.size(), 11U);
  }
}

TEST(Strides, NoneLeapsADitchForFree) {
  Grid<double> heights(30, 9, 0);
  for (std::size_t row = 0; row < 30; ++row) heights[Cell{row, 4}] = -1;
  Ground ground = Ground::of_speeds(Grid<float>(30, 9, 1).view());
  ground.neighbours = Neighbours::twenty_four;
  ground.heights = heights;
  EXPECT_GT(spread(ground, std::array{Source{{0, 3}}})[(Cell{1, 6})], 15);
}

TEST(Strides, WaterHasNoUseForThem) {
  EXPECT_THROW(
      std::ignore = fill(Grid<float>(3, 3, 0).view(), {.neighbours = Neighbours::twenty_four}),
      InputError);
}

}  // namespace
}  // namespace mulbul::test
