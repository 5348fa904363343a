#include "mulbul/spread.hpp"

#include "mulbul/error.hpp"
#include "tests/grounds.hpp"

namespace mulbul::test {
namespace {

using twin::kNever;
constexpr std::array<Source, 1> kTopLeft{};

std::vector<Source> random_sources(Dice& dice, const RandomGround& site) {
  std::vector<Source> sources(dice.one_of<std::size_t>({1, 1, 3, 60}));
  for (Source& source : sources)
    source = {site.open_cell(dice), dice.one_of({0.0, 0.0, 7.5, -3.0})};
  return sources;
}

RC_GTEST_PROP(Spread, MatchesTheHeap, ()) {
  Dice dice = draw_dice();
  const std::size_t rows = awkward_side(dice);
  const RandomGround site(dice, rows, awkward_side(dice));
  const std::vector<Source> sources = random_sources(dice, site);
  const double until = dice.one_of({kNever, kNever, 40.0});
  Grid<double> expected = twin::spread(site.ground, sources);
  std::ranges::replace_if(
      expected, [&](double time) { return time > until; }, kNever);
  in_every_way([&](const Execution& execution) {
    RC_ASSERT(same_bits(spread(site.ground, sources, {until, execution}), expected));
  });
}

RC_GTEST_PROP(Spread, ARouteTakesExactlyTheArrival, ()) {
  Dice dice = draw_dice();
  const std::size_t rows = awkward_side(dice);
  const RandomGround site(dice, rows, awkward_side(dice));
  const std::vector<Source> sources = random_sources(dice, site);
  const Grid<double> arrival = spread(site.ground, sources);
  const std::vector targets{site.open_cell(dice), site.open_cell(dice), site.open_cell(dice)};
  const auto routes = routes_to(site.ground, sources, arrival, targets);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    RC_ASSERT(routes[i].has_value() == (arrival[targets[i]] != kNever));
    if (!routes[i]) continue;
    const std::vector<Cell>& cells = routes[i]->cells;
    RC_ASSERT(std::ranges::any_of(
        sources, [&](Source s) { return s.cell == cells[0] && s.start == arrival[s.cell]; }));
    RC_ASSERT(cells.back() == targets[i]);
    RC_ASSERT(times_along(site.ground, cells, arrival[cells[0]]).back() == arrival[targets[i]]);
  }
}

TEST(Spread, ADiagonalNeedsBothCellsBesideItOpen) {
  const auto far_corner = [](const Grid<double>& speeds, bool cut_corners) {
    Ground ground = Ground::of_speeds(speeds.view());
    ground.cut_corners = cut_corners;
    return spread(ground, kTopLeft)[Cell{1, 1}];
  };
  EXPECT_EQ(far_corner(grid_of<double>({{1, 0}, {0, 1}}), false), kNever);
  EXPECT_EQ(far_corner(grid_of<double>({{1, 0}, {0, 1}}), true), std::sqrt(2));
  EXPECT_EQ(far_corner(grid_of<double>({{1, 1}, {0, 1}}), false), 2);
  EXPECT_EQ(far_corner(grid_of<double>({{1, 1}, {0, 1}}), true), std::sqrt(2));
}

TEST(Spread, ACostOfZeroIsFreeAndARouteCrossesIt) {
  const Ground ground = Ground::of_costs(grid_of<float>({{2, 0, 0, 2}}).view());
  const Grid<double> cost = spread(ground, kTopLeft);
  EXPECT_EQ(row_of(cost, 0), (std::vector<double>{0, 1, 1, 2}));
  EXPECT_EQ(routes_to(ground, kTopLeft, cost, std::vector{Cell{0, 3}})[0].value().cells.size(), 4U);
}

TEST(Spread, OblongCells) {
  Ground ground = Ground::of_speeds(Grid<float>(2, 2, 1).view());
  ground.sizes = {3, 4};
  EXPECT_TRUE(same_bits(spread(ground, kTopLeft), grid_of<double>({{0, 3}, {4, 5}})));
}

TEST(Spread, UphillIsSlowerAndAGentleDescentFaster) {
  const auto heights = grid_of<double>({{0, 0.1, 0.05}});
  Ground ground = Ground::of_speeds(Grid<float>(1, 3, 1).view());
  ground.heights = heights;
  const Grid<double> arrival = spread(ground, kTopLeft);
  EXPECT_NEAR(arrival[1], 1.41907, 1e-5);
  EXPECT_NEAR(arrival[2] - arrival[1], 0.83946, 1e-5);
}

TEST(Spread, RefusesWhatItCannotAnswer) {
  EXPECT_THROW(std::ignore = Ground::of_speeds(grid_of<float>({{1, -1}}).view()), InputError);
  EXPECT_THROW(std::ignore = Ground::of_costs(grid_of<float>({{1, -1}}).view()), InputError);
  Ground ground = Ground::of_speeds(grid_of<float>({{-0.0, 1}}).view());
  EXPECT_THROW(std::ignore = spread(ground, kTopLeft), InputError);
  EXPECT_THROW(std::ignore = spread(ground, std::vector{Source{{1, 1}}}), InputError);
  ground.speed = 0;
  EXPECT_THROW(std::ignore = spread(ground, std::vector{Source{{0, 1}}}), InputError);
}

}  // namespace
}  // namespace mulbul::test
