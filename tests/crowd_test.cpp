#include <numeric>

#include "mulbul/evacuation.hpp"
#include "src/crowd/allot.hpp"
#include "src/crowd/queues.hpp"
#include "src/evacuation/gates.hpp"
#include "src/grid/rising_queue.hpp"
#include "tests/grounds.hpp"
#include "tests/studies.hpp"
#include "tests/twins/crowd.hpp"

namespace mulbul::test {
namespace {

RC_GTEST_PROP(RisingQueue, GivesTheOrderOfASet, ()) {
  Dice dice = draw_dice();
  detail::RisingQueue queue(dice.one_of<std::size_t>({1, 64}));
  std::multiset<std::pair<double, std::size_t>> plain;
  const double scale = dice.one_of({1e-9, 1.0, 1e6});
  const bool has_ties = dice.chance(0.5);
  double now = dice.real(-50, 50) * scale;
  for (int step = 0; step < 3000; ++step) {
    if (plain.empty() || dice.chance(step < 1500 ? 0.7 : 0.3)) {
      const double time =
          has_ties ? std::round(now) + dice.between(-1, 3) : now + scale * dice.real(-0.1, 9);
      const auto item = dice.between<std::size_t>(0, 99);
      queue.push(time, item);
      plain.emplace(time, item);
      continue;
    }
    const auto [time, item] = queue.pop();
    RC_ASSERT(std::pair(time, item) == plain.extract(plain.begin()).value());
    RC_ASSERT(queue.empty() == plain.empty());
    now = time;
  }
}

RC_GTEST_PROP(Queues, EqualAPlainSimulation, ()) {
  Dice dice = draw_dice();
  std::vector<detail::Gate> gates(7);
  for (detail::Gate& gate : gates) gate.headway = dice.one_of({0.25, 1.0, 3.0});
  const Execution execution;
  detail::RouteTree tree(execution);
  std::vector<std::vector<detail::Leg>> routes(dice.between(1, 40));
  std::vector<detail::Traveller> travellers;
  std::vector<detail::Passage> passages;
  std::vector<double> clocks;
  std::vector<double> unhindered;
  for (std::vector<detail::Leg>& route : routes) {
    double clock = clocks.emplace_back(dice.between(0, 6));
    // Gates are passed in either order, so that streams meet. Each route is safe if nobody waits.
    for (detail::Index i = 0, turn = dice.one_of({0U, 7U}); i < 7; ++i) {
      if (i < 6 && dice.chance(0.4)) continue;
      const detail::Index gate = turn == 0 ? i : 6 - i;
      const double seconds = dice.one_of({0.5, 1.0});
      const double hazard = (clock += seconds) + dice.one_of({0.25, 4.0, 1e9, 1e9, 1e9});
      const double here = route.empty() ? clock + 2 : route.back().deadline;
      route.push_back({gate, detail::Leg::Kind::step, gate, seconds, here, hazard});
    }
    travellers.push_back({.start = {}, .delay = clocks.back()});
    passages.push_back({tree.add(route)});
    unhindered.push_back(clock);
  }
  detail::queue_up(tree, gates, travellers, passages, execution);
  const std::vector<double> expected = twin::times_out(routes, clocks, gates);
  for (std::size_t i = 0; i < routes.size(); ++i) {
    RC_ASSERT(passages[i].is_caught == std::isnan(expected[i]));
    RC_ASSERT(passages[i].is_caught || unhindered[i] + passages[i].waited == expected[i]);
  }
}

RC_GTEST_PROP(Capacities, ShelterTheMostWithTheLeastTravel, ()) {
  Dice dice = draw_dice();
  std::vector<double> capacities(dice.between(1, 4));
  for (double& capacity : capacities) capacity = dice.one_of<double>({0, 1, 2, 3, 5, INFINITY});
  std::vector<double> heads(dice.between(1, 7));
  for (double& count : heads) count = dice.between(0, 3);
  Grid<double> seconds(heads.size(), capacities.size());
  for (double& time : seconds) time = dice.chance(0.3) ? INFINITY : dice.between(0, 20);
  Grid<double> each(static_cast<std::size_t>(std::reduce(heads.begin(), heads.end())),
                    capacities.size());
  for (std::size_t party = 0, row = 0; party < heads.size(); ++party) {
    for (int i = 0; i < heads[party]; ++i)
      std::ranges::copy(seconds.row(party), each.row(row++).begin());
  }
  std::pair<int, double> cost;
  std::vector<double> room = capacities;
  for (const auto [party, shelter, count] : detail::allot(heads, capacities, seconds, {})) {
    if (shelter == capacities.size()) {
      cost.first += static_cast<int>(count);
    } else {
      cost.second += count * seconds[Cell{party, shelter}];
      RC_ASSERT((room[shelter] -= count) >= 0);
    }
  }
  RC_ASSERT(cost == twin::best_shelters(each, capacities));
}

/// Small, with walls, a front from one side, and people of every kind.
struct Hamlet {
  explicit Hamlet(Dice& dice)
      : speeds(dice.between<std::size_t>(3, 8), dice.between<std::size_t>(3, 9)),
        hazard(speeds.rows(), speeds.columns()) {
    for (float& speed : speeds) speed = dice.chance(0.2) ? 0 : dice.one_of({1.0F, 0.7F});
    speeds[0] = 1;
    for (std::size_t i = 0; i < hazard.size(); ++i)
      hazard[i] =
          dice.chance(0.2) ? NAN : dice.real(1, 9) + static_cast<double>(i % hazard.columns());
    how.neighbours = dice.one_of({Neighbours::four, Neighbours::eight, Neighbours::twenty_four});
    options.exits.places = {place_at(open_cell(dice)), place_at(open_cell(dice))};
    options.exits.edge = dice.chance(0.1);
    options.hazard = hazard;
    options.delay = dice.real(0, 3);
    for (int i = dice.between(1, 8); i > 0; --i) {
      options.people.push_back(place_at(open_cell(dice)));
      options.people.back().heads = dice.between(1, 9);
      options.people.back().source.reset();
      options.crowd.speeds.push_back(dice.one_of<double>({NAN, NAN, 0.6, 1.5}));
      options.crowd.delays.push_back(dice.one_of<double>({NAN, 0, 4.5}));
    }
    if (dice.chance(0.3)) options.crowd.departures = {{0, 5.5}, {0.1, 1}};
  }

  Cell open_cell(Dice& dice) const {
    auto index = dice.between<std::size_t>(0, speeds.size() - 1);
    while (speeds[index] == 0) --index;
    return speeds.view().cell_at(index);
  }
  [[nodiscard]] Evacuation run() const { return evacuate(Site(speeds.view(), how), options); }

  Grid<float> speeds;
  Grid<double> hazard;
  SiteOptions how;
  EvacuationOptions options;
};

RC_GTEST_PROP(Gates, AreTheShortestRunsFromWallToWall, ()) {
  Dice dice = draw_dice();
  const Evacuation study = Hamlet(dice).run();
  RC_PRE(!study.scene.edge_is_exit);
  const detail::Gates gates(study.scene, true);
  for (const Cell cell : twin::all_cells(study.scene.ground)) {
    if (!study.scene.ground.is_open(cell) || study.scene.exits[cell]) continue;
    const double width =
        gates.at(cell) == detail::kNone ? INFINITY : gates.list()[gates.at(cell)].width;
    RC_ASSERT(width == twin::gate_width(study.scene.ground, study.scene.exits, cell));
  }
}

RC_GTEST_PROP(People, WithTheirOwnSpeedAndDelayFareAsEachWouldAlone, ()) {
  Dice dice = draw_dice();
  Hamlet town(dice);
  town.options.crowd.departures = {};
  const Evacuation all = town.run();
  const EvacuationOptions given = town.options;
  Grid<double> load(all.load.rows(), all.load.columns(), 0);
  for (std::size_t row = 0; row < given.people.size(); ++row) {
    town.options.crowd = {};
    town.options.people = {given.people[row]};
    town.how.speed = std::isnan(given.crowd.speeds[row]) ? 1 : given.crowd.speeds[row];
    town.options.delay =
        std::isnan(given.crowd.delays[row]) ? given.delay : given.crowd.delays[row];
    const Evacuation alone = town.run();
    const auto value = [](const Evacuation& study, const char* name, std::size_t at) {
      return std::fmax(study.people.values<double>(name)[at], -1e9);
    };
    RC_ASSERT(value(all, "margin", row) == value(alone, "margin", 0));
    RC_ASSERT(std::abs(value(all, "travel", row) - value(alone, "travel", 0)) < 1e-9);
    if (value(alone, "margin", 0) > -1e9)
      RC_ASSERT((value(alone, "speed_needed", 0) < town.how.speed) == (heads_out_of(alone) > 0));
    if (!all.routes[row]) continue;
    for (const Cell cell : all.routes[row]->cells) load[cell] += given.people[row].heads;
  }
  // A longer step also loads the cells that it crosses.
  RC_ASSERT((town.how.neighbours == Neighbours::twenty_four
                 ? std::ranges::equal(load, all.load, std::less_equal())
                 : same_bits(load, all.load)));
}

RC_GTEST_PROP(Queues, KeepEveryHeadAndGetNobodyOutSooner, ()) {
  Dice dice = draw_dice();
  Hamlet town(dice);
  town.options.crowd.scatter = true;  // for the column out_at
  const Evacuation free = town.run();
  town.options.crowd.queues = true;
  const Evacuation queued = town.run();
  const auto total = [](const auto& heads) { return std::reduce(heads.begin(), heads.end()); };
  RC_ASSERT(total(queued.heads_by_outcome) == total(free.heads_by_outcome));
  RC_ASSERT(total(queued.exits.values<double>("people")) == heads_out_of(queued));
  for (std::size_t row = 0; row < free.people.rows(); ++row) {
    const auto value = [&](const Evacuation& study, const char* name) {
      return study.people.values<double>(name)[row];
    };
    RC_ASSERT(value(queued, "people_out") <= value(free, "people_out"));
    if (value(queued, "people_out") == value(free, "people_out"))
      RC_ASSERT(!(value(queued, "out_at") < value(free, "out_at")));
  }
  town.options.execution = on_threads(8);
  const Evacuation threaded = town.run();
  RC_ASSERT(threaded.crowd.heads_out.values == queued.crowd.heads_out.values);
  RC_ASSERT(same_bits(threaded.load, queued.load));

  // The same steps, between gates that are a billion times as wide.
  town.how.sizes = {1e9, 1e9};
  town.how.speed = 1e9;
  for (double& speed : town.options.crowd.speeds) speed *= 1e9;
  const Evacuation wide = town.run();
  RC_ASSERT(wide.heads_by_outcome == free.heads_by_outcome);
  RC_ASSERT(!(std::abs(wide.crowd.clearance - free.crowd.clearance) > 1e-6));
}

RC_GTEST_PROP(WhatIfs, OnAGridEqualALoopOfWholeRuns, ()) {
  Dice dice = draw_dice();
  Hamlet town(dice);
  const EvacuationOptions plain = town.options;
  const Places closures{place_at(town.open_cell(dice), "0"), place_at(town.open_cell(dice), "1")};
  town.options.rank = closures;
  town.options.crowd.add_exits = 2;
  const Evacuation study = town.run();
  town.options = plain;
  for (std::size_t row = 0; row < 2; ++row) {
    town.how.block = {closures[std::stoul(study.crowd.ranking.values<std::string>("name")[row])]};
    RC_ASSERT(study.crowd.ranking.values<double>("people_lost")[row] ==
              heads_out_of(study) - heads_out_of(town.run()));
  }
  town.how.block = {};
  for (std::size_t row = 0; row < 2; ++row) {
    const double before = heads_out_of(town.run());
    std::pair<double, Cell> best;
    town.options.exits.places.emplace_back();
    for (const Cell cell : twin::all_cells(study.scene.ground)) {
      if (town.speeds[cell] == 0) continue;
      town.options.exits.places.back() = place_at(cell);
      const double saved = heads_out_of(town.run()) - before;
      if (saved > best.first) best = {saved, cell};
    }
    RC_ASSERT((best.first > 0) == (row < study.crowd.new_exits.rows()));
    if (best.first == 0) break;
    RC_ASSERT(study.crowd.new_exits.values<double>("people_saved")[row] == best.first);
    RC_ASSERT(study.crowd.new_exits.values<Cell>("point")[row] == best.second);
    town.options.exits.places.back() = place_at(best.second);
  }
}

/// A room inside walls of one cell, with doors of 1 m in its long walls at those metres.
Evacuation empty_room(double cell, Point size, double heads, const std::vector<Point>& doors,
                      bool queues = true) {
  const auto cells = [&](double metres) {
    return static_cast<std::size_t>(std::lround(metres / cell));
  };
  Grid<float> floor(cells(size.y) + 2, cells(size.x) + 2, 0);
  EvacuationOptions options{.people = {place_over({1, 1}, {cells(size.y), cells(size.x)})},
                            .crowd = {.scatter = true, .queues = queues}};
  options.people[0].heads = heads;
  for (const Point door : doors) {
    const std::size_t row = door.y == 0 ? 0 : floor.rows() - 1;
    options.exits.places.push_back(place_over({row, cells(door.x) + 1}, {row, cells(door.x + 1)}));
  }
  for (const Places& open : {options.people, options.exits.places}) {
    for (const Place& place : open) place.for_each_cell([&](Cell at) { floor[at] = 1; });
  }
  return evacuate(Site(floor.view(), {.sizes = {cell, cell}}), options);
}

class Benchmarks : public testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Cells, Benchmarks, testing::Values(0.1, 0.2, 0.25, 0.5, 1.0));

TEST_P(Benchmarks, OfImoAndRimeaHoldToFivePerCent) {
  const double cell = GetParam();
  const auto length = static_cast<std::size_t>(std::lround(40 / cell));
  const Grid<float> corridor(length / 20, length + 1, 1);
  const Evacuation walk =
      evacuate(Site(corridor.view(), {.sizes = {cell, cell}}),
               {.exits = {{place_over({0, length}, {corridor.rows() - 1, length})}},
                .people = {place_at({0, 0})},
                .crowd = {.queues = true}});
  EXPECT_NEAR(walk.crowd.clearance, 40, 1e-9);

  const std::array<std::pair<double, Evacuation>, 3> rooms{
      {{110, empty_room(cell, {8, 5}, 100, {{3, 0}})},
       {275, empty_room(cell, {30, 20}, 1000, {{7, 0}, {22, 0}, {7, 20}, {22, 20}})},
       {549, empty_room(cell, {30, 20}, 1000, {{7, 0}, {22, 0}})}}};
  for (const auto& [by_hand, study] : rooms) {
    EXPECT_NEAR(study.crowd.clearance, by_hand, 0.05 * by_hand);
    EXPECT_NEAR(study.crowd.queues.values<double>("width")[0], 1, 1e-9);
    EXPECT_EQ(has(study.findings, Finding::Kind::coarse_gates), cell > 0.25);
    RecordProperty(std::to_string(std::lround(by_hand)), std::to_string(study.crowd.clearance));
  }
}

TEST(Queues, AreMissedAloudWhenLeftOut) {
  EXPECT_TRUE(
      has(empty_room(0.5, {8, 5}, 100, {{3, 0}}, false).findings, Finding::Kind::crowded_exit));
  EXPECT_FALSE(
      has(empty_room(0.5, {8, 5}, 2, {{3, 0}}, false).findings, Finding::Kind::crowded_exit));
}

TEST(Queues, HoldACrowdAtACrackThatItsStepsWouldSkip) {
  for (const Neighbours neighbours : {Neighbours::eight, Neighbours::twenty_four}) {
    Grid<float> floor(41, 41, 1);
    for (std::size_t row = 0; row < 41; ++row) floor[Cell{row, 20}] = row == 20 ? 1 : 0;
    EvacuationOptions options{.exits = {{place_over({0, 40}, {40, 40})}},
                              .people = {place_at({10, 5})},
                              .crowd = {.queues = true}};
    options.people[0].heads = 300;
    const Site site(floor.view(), {.sizes = {0.1, 0.1}, .neighbours = neighbours});
    EXPECT_NEAR(evacuate(site, options).crowd.clearance, 299 / (1.3 * 0.05), 10);
  }
}

TEST(Queues, KeepADoorAsNarrowWhenItsExitReachesIntoTheYard) {
  Grid<float> floor(30, 30, 1);
  for (std::size_t column = 0; column < 30; ++column)
    floor[Cell{20, column}] = column / 4 == 3 ? 1 : 0;
  EvacuationOptions options{.exits = {{place_over({20, 2}, {21, 26})}},
                            .people = {place_at({10, 14})},
                            .crowd = {.queues = true}};
  options.people[0].heads = 200;
  const Grid<double> hazard(30, 30, 230);
  options.hazard = hazard;
  const Evacuation study = evacuate(Site(floor.view(), {.sizes = {0.25, 0.25}}), options);
  EXPECT_NEAR(study.crowd.clearance, 2.5 + 199 / 0.91, 1e-6);
  EXPECT_NEAR(study.people.values<double>("margin")[0], 230 - study.crowd.clearance, 1e-6);
}

TEST(WhatIfs, CloseAWayToPeopleButNotToTheFire) {
  const Grid<float> floor(1, 9, 1);
  const Evacuation study = evacuate(Site(floor.view()), {.exits = {{place_at({0, 8})}},
                                                         .fire = {place_at({0, 0})},
                                                         .fire_speed = 9,
                                                         .people = {place_at({0, 4})},
                                                         .rank = {place_at({0, 2})}});
  EXPECT_EQ(study.crowd.ranking.values<double>("people_lost")[0], 0);
}

TEST(Departures, OfSmallHouseholdsFollowTheCurveToItsEnd) {
  const Grid<float> floor(1, 2, 1);
  const Grid<double> hazard(1, 2, 901);
  const Evacuation study =
      evacuate(Site(floor.view()), {.exits = {{place_at({0, 1})}},
                                    .hazard = hazard,
                                    .people = Places(1000, place_at({0, 0})),
                                    .crowd = {.departures = {{0, 1000}, {0, 1}}}});
  EXPECT_NEAR(heads_out_of(study), 900, 2);
}

}  // namespace
}  // namespace mulbul::test
