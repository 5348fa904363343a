#include "mulbul/escape.hpp"

#include <map>

#include "mulbul/plan_text.hpp"
#include "src/grid/regions.hpp"
#include "src/routes/route_search.hpp"
#include "tests/grounds.hpp"
#include "tests/plans.hpp"
#include "tests/twins/stencil.hpp"

namespace mulbul::test {
namespace {

using twin::kNever;

/// The hazard is a front from one corner, with gaps where it never comes, and at times noise.
struct RandomScene {
  RandomScene(Dice& dice, std::size_t rows, std::size_t columns)
      : site(dice, rows, columns),
        hazard(rows, columns),
        scene{site.ground, hazard, BitGrid(rows, columns), dice.chance(0.3)} {
    const double pace = dice.real(0.5, 6);
    const double noise = dice.one_of({0.0, 20.0});
    const double spared = dice.one_of({0.0, 0.1, 0.9});
    for (const Cell cell : twin::all_cells(hazard)) {
      hazard[cell] = dice.chance(spared)
                         ? dice.one_of({kNever, double{NAN}})
                         : pace * std::hypot(cell.row, cell.column) + dice.real(0, noise);
    }
    if (dice.chance(0.1)) scene.hazard = {};
    for (int exits = dice.between(0, 6); exits > 0; --exits) scene.exits.set(site.open_cell(dice));
  }

  RandomGround site;
  Grid<double> hazard;
  Scene scene;
};

RC_GTEST_PROP(Escape, MatchesTheHeap, ()) {
  Dice dice = draw_dice();
  const std::size_t rows = awkward_side(dice);
  const RandomScene random(dice, rows, awkward_side(dice));
  const Escape expected = twin::escape(random.scene);
  in_every_way([&](const Execution& execution) {
    const Escape found = escape(random.scene, execution);
    RC_ASSERT(same_bits(found.walk_time, expected.walk_time));
    RC_ASSERT(same_bits(found.latest_departure, expected.latest_departure));
  });
}

RC_GTEST_PROP(Escape, LeavingJustBeforeTheLatestDepartureIsSafeAndJustAfterIsNot, ()) {
  Dice dice = draw_dice();
  const auto rows = dice.between<std::size_t>(1, 40);
  const RandomScene random(dice, rows, dice.between<std::size_t>(1, 40));
  const Grid<double> latest = latest_departure(random.scene);
  for (int tries = 0; tries < 10; ++tries) {
    const Cell start = random.site.open_cell(dice);
    const double time = std::clamp(latest[start], -1e9, 1e9);
    const double margin = 1e-9 * (std::abs(time) + 100);
    RC_ASSERT((twin::time_out(random.scene, start, time - margin) != kNever) ==
              (latest[start] != -kNever));
    RC_ASSERT((twin::time_out(random.scene, start, time + margin) != kNever) ==
              (latest[start] == kNever));
  }
}

std::map<std::size_t, Route> routes_of(const Scene& scene, const Escape& fields,
                                       const std::vector<Cell>& starts, double delay,
                                       unsigned threads) {
  std::map<std::size_t, Route> routes;
  safe_routes(
      scene, fields, starts, delay,
      [&](std::size_t i, Route route) { RC_ASSERT(routes.emplace(i, std::move(route)).second); },
      on_threads(threads));
  return routes;
}

RC_GTEST_PROP(Escape, EachRouteIsSafeUnbrokenAndTheFastest, ()) {
  Dice dice = draw_dice();
  const auto rows = dice.between<std::size_t>(1, 45);
  const RandomScene random(dice, rows, dice.between<std::size_t>(1, 45));
  const Scene& scene = random.scene;
  const Escape fields = escape(scene);
  const double delay = dice.one_of({0.0, 5.0});
  std::vector<Cell> starts(40);
  for (Cell& start : starts) start = random.site.open_cell(dice);

  const auto routes = routes_of(scene, fields, starts, delay, 1);
  const auto threaded = routes_of(scene, fields, starts, delay, 8);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    RC_ASSERT(routes.contains(i) == (fields.latest_departure[starts[i]] > delay));
    if (!routes.contains(i)) continue;
    const Route& route = routes.at(i);
    RC_ASSERT(route.cells == threaded.at(i).cells);
    RC_ASSERT(route.cells[0] == starts[i]);
    const std::vector<double> times = times_along(scene.ground, route.cells, delay);
    for (std::size_t k = 0; k < times.size(); ++k)
      RC_ASSERT(times[k] * (1 - 1e-9) < twin::hazard_at(scene, route.cells[k]));
    const double out = twin::time_out(scene, route.cells.back(), times.back());
    RC_ASSERT(std::abs(out - delay - route.seconds) <= 1e-9 * out);
    RC_ASSERT(std::abs(out - twin::time_out(scene, starts[i], delay)) <= 1e-9 * out);
  }
}

/// A fire that grows from the middle, with an exit on one side and people all around.
struct RingedFire {
  RingedFire(Dice& dice, std::size_t rows, std::size_t columns)
      : site(dice, rows, columns),
        hazard(rows, columns),
        scene{site.ground, hazard, BitGrid(rows, columns), dice.chance(0.1)} {
    if (dice.chance(0.6)) open_up(dice);
    if (dice.chance(0.25)) scene.ground.neighbours = Neighbours::twenty_four;
    const Cell middle{rows / 2, columns / 2};
    const Cell exit = nearest_open({rows / 2, columns / 16});
    scene.exits.set(exit);
    if (dice.chance(0.3)) scene.exits.set(site.open_cell(dice));

    const Grid<double> walk = spread(scene.ground, std::vector<Source>{{nearest_open(middle)}});
    const double crossing = walk[exit] == kNever ? 100 : walk[exit] + 1;
    const double slowness = dice.real(2, 6);
    const double head_start = dice.real(0, 0.8) * crossing;
    const double spared = dice.one_of({0.0, 0.0, 0.2});
    for (const Cell cell : twin::all_cells(hazard))
      hazard[cell] = dice.chance(spared) ? NAN : slowness * walk[cell] - head_start;
    latest_delay = dice.one_of({0.0, 0.3}) * crossing;
  }

  /// With no walls; if its speed is even, whole bands of routes tie.
  void open_up(Dice& dice) {
    const double swell = dice.one_of({0.0, 0.3});
    Grid<double> speeds(hazard.rows(), hazard.columns());
    for (const Cell cell : twin::all_cells(speeds)) {
      speeds[cell] = 1 + swell * std::sin(static_cast<double>(cell.row) / 9) *
                             std::cos(static_cast<double>(cell.column) / 13);
    }
    Ground open = Ground::of_speeds(speeds.view());
    open.sizes = scene.ground.sizes;
    open.neighbours = scene.ground.neighbours;
    open.heights = scene.ground.heights;
    scene.ground = open;
  }

  [[nodiscard]] Cell nearest_open(Cell cell) const {
    std::size_t index = hazard.view().index_of(cell);
    while (!scene.ground.is_open(hazard.view().cell_at(index))) --index;
    return hazard.view().cell_at(index);
  }

  /// Of those who get out.
  [[nodiscard]] std::vector<detail::Person> people(Dice& dice, const Escape& fields,
                                                   std::size_t tries) const {
    std::vector<detail::Person> found;
    for (; tries > 0; --tries) {
      const detail::Person person{found.size(), site.open_cell(dice),
                                  latest_delay * dice.real(0, 1)};
      if (fields.latest_departure[person.start] > person.delay) found.push_back(person);
    }
    return found;
  }

  /// As `twin::time_out`, which takes no strides.
  [[nodiscard]] double time_out(const detail::Person& person) const {
    if (scene.ground.neighbours != Neighbours::twenty_four)
      return twin::time_out(scene, person.start, person.delay);
    const detail::Walker walker(scene.ground);
    Grid<double> offered(hazard.rows(), hazard.columns(), kNever);
    const Grid<double> arrival = twin::by_heap<double>(
        hazard.rows(), hazard.columns(), std::vector<Source>{{person.start, person.delay}},
        [&](double now, Cell from, const auto& offer) {
          walker.for_each_step(from, detail::Heading::outward,
                               [&](Cell to, std::size_t, double seconds) {
                                 const double then = now + seconds;
                                 if (then < offered[to] && then < twin::deadline(scene, from, to))
                                   offer(to, offered[to] = then);
                               });
        });
    double soonest = kNever;
    for (const auto& [exit, seconds] : twin::exits_of(scene))
      soonest = std::min(soonest, arrival[exit] + seconds);
    return soonest;
  }

  void check_safe_and_unbroken(const detail::Person& person, const Route& route) const {
    const detail::Walker walker(scene.ground);
    RC_ASSERT(route.cells.front() == person.start);
    double seconds = 0;
    for (std::size_t k = 1; k < route.cells.size(); ++k) {
      const detail::Direction way = detail::way_between(route.cells[k - 1], route.cells[k]);
      RC_ASSERT(std::ranges::count(walker.ways(), way) == 1);
      seconds += walker.step_or_stride(route.cells[k - 1], way, detail::Heading::outward);
      RC_ASSERT((person.delay + seconds) * (1 - 1e-9) <
                twin::deadline(scene, route.cells[k - 1], route.cells[k]));
    }
    RC_ASSERT(route.seconds == seconds + detail::exit_time(scene, walker, route.cells.back()));
  }

  void check_fastest(const detail::Person& person, const Route& route) const {
    const double out = time_out(person);
    RC_ASSERT(std::abs(out - person.delay - route.seconds) <= 1e-9 * out);
  }

  RandomGround site;
  Grid<double> hazard;
  Scene scene;
  double latest_delay = 0;
};

RC_GTEST_PROP(Escape, RoutesAroundAFireAreTheFastestFromEachOnesDelay, ()) {
  Dice dice = draw_dice();
  const auto rows = dice.between<std::size_t>(30, 130);
  const RingedFire fire(dice, rows, dice.between<std::size_t>(30, 130));
  const Escape fields = escape(fire.scene);
  const std::vector people = fire.people(dice, fields, 60);
  std::vector<Cell> starts;
  std::vector<double> delays;
  for (const detail::Person& person : people) {
    starts.push_back(person.start);
    delays.push_back(person.delay);
  }
  const auto routes_on = [&](unsigned threads) {
    std::vector<Route> routes(people.size());
    safe_routes(
        fire.scene, fields, starts, delays,
        [&](std::size_t i, Route route) { routes[i] = std::move(route); }, on_threads(threads));
    return routes;
  };
  const std::vector routes = routes_on(1);
  const std::vector threaded = routes_on(dice.one_of({2U, 8U}));
  int detours = 0;
  for (const detail::Person& person : people) {
    const Route& route = routes[person.number];
    RC_ASSERT(route.cells == threaded[person.number].cells);
    fire.check_safe_and_unbroken(person, route);
    // A safe route that is as short as any needs no search to confirm it.
    if (route.seconds > fields.walk_time[person.start] * (1 + 1e-12) && ++detours <= 4)
      fire.check_fastest(person, route);
  }
}

RC_GTEST_PROP(Escape, ClosingsPartPeopleByWhenTheyGetOutAndCostNoneTheirFastestRoute, ()) {
  Dice dice = draw_dice();
  const auto rows = dice.between<std::size_t>(30, 130);
  const RingedFire fire(dice, rows, dice.between<std::size_t>(30, 130));
  const Escape fields = escape(fire.scene);
  const detail::Walker walker(fire.scene.ground);
  const detail::TiledScene tiled(fire.scene, fields, walker, {});
  std::vector people = fire.people(dice, fields, 40);
  if (people.empty()) return;

  // The one who is nearest to the fire is followed through three closings.
  const detail::Person followed = std::ranges::min(people, {}, [&](const detail::Person& person) {
    return fields.latest_departure[person.start] - person.delay;
  });
  const double out = fire.time_out(followed);
  detail::Bracket bracket;
  detail::RouteSearch search(tiled);
  for (const double spread : {0.3, 0.03, 0.003}) {
    const double time = (out + 1e-3) * (1 + dice.real(-spread, spread));
    const detail::Cut cut = detail::close_exits(tiled, time, people, bracket.made.get(), [] {});
    const bool in_time = out < time;
    std::vector<detail::Person> alike;
    for (std::size_t i = 0; i < people.size(); ++i) {
      if ((cut.latest[i] > people[i].delay) == in_time) alike.push_back(people[i]);
    }
    people = alike;
    RC_ASSERT(std::ranges::count(people, followed.number, &detail::Person::number) == 1);
    (in_time ? bracket.made : bracket.missed) = cut.closing;
    const Route route = search.find(followed, bracket);
    fire.check_safe_and_unbroken(followed, route);
    RC_ASSERT(std::abs(out - followed.delay - route.seconds) <= 1e-9 * out);
  }
  const std::vector expected = search.find(followed, bracket).cells;
  on_every_target([&] { RC_ASSERT(search.find(followed, bracket).cells == expected); });
}

// There are enough of them to be halved. Every time is whole, so many would tie with the fire.
TEST(Escape, ACrowdBehindAFireGetsItsFastestRoutesOnAnyThreads) {
  constexpr std::size_t kSide = 280;
  const Grid<float> speeds(kSide, kSide, 1);
  Scene scene{Ground::of_speeds(speeds.view()), {}, BitGrid(kSide, kSide)};
  scene.ground.neighbours = Neighbours::four;
  scene.exits.set({kSide / 2, 0});
  Grid<double> hazard = spread(scene.ground, std::vector<Source>{{{kSide / 2, kSide / 2}}});
  for (double& time : hazard) time = 4 * time - 100;
  scene.hazard = hazard;
  const Escape fields = escape(scene);
  std::vector<Cell> starts;
  std::vector<double> delays;
  for (std::size_t i = 0; i < 600; ++i) {
    starts.push_back({kSide / 2 - 30 + i * 7 % 61, kSide - 1 - i * 11 % 83});
    delays.push_back(static_cast<double>(i % 17));
  }
  std::array<std::vector<Route>, 2> routes;
  for (std::size_t way = 0; way < routes.size(); ++way) {
    routes[way].resize(starts.size(), {{}, kNever});
    safe_routes(
        scene, fields, starts, delays,
        [&](std::size_t i, Route route) { routes[way][i] = std::move(route); },
        on_threads(way == 0 ? 1 : 8));
  }
  for (std::size_t i = 0; i < starts.size(); ++i) {
    ASSERT_EQ(routes[0][i].cells, routes[1][i].cells);
    if (i % 40 != 0) continue;
    EXPECT_EQ(delays[i] + routes[0][i].seconds, twin::time_out(scene, starts[i], delays[i]));
  }
}

/// A text plan, with both speeds at one cell a second.
struct PlanScene {
  explicit PlanScene(const Plan& plan) : scene{ground_of(plan)} {
    std::vector<Source> fires;
    for_each_cell(plan.burning, [&](Cell cell) { fires.push_back({cell}); });
    hazard = spread(scene.ground, fires);
    scene.hazard = hazard;
    scene.edge_is_exit = true;
  }

  static Ground ground_of(const Plan& plan) {
    Grid<float> speeds(plan.open.rows(), plan.open.columns(), 0);
    for_each_cell(plan.open, [&](Cell cell) { speeds[cell] = 1; });
    Ground ground = Ground::of_speeds(speeds.view());
    ground.neighbours = Neighbours::four;
    return ground;
  }

  Scene scene;
  Grid<double> hazard;
};

RC_GTEST_PROP(Escape, OnATextPlanItAnswersAsFireDoes, ()) {
  Dice dice = draw_dice();
  for (int round = 0; round < 10; ++round) {
    const Plan plan = parse_plan(as_text(random_plan(dice)));
    const PlanScene text(plan);
    const auto routes = routes_of(text.scene, escape(text.scene), {plan.person}, 0, 1);
    RC_ASSERT((routes.empty() ? -1 : routes.at(0).seconds) ==
              static_cast<double>(fire(plan).value_or(-1)));
  }
}

TEST(Escape, TheStartMayIgniteAsItIsLeftButATieIsLost) {
  EXPECT_EQ(row_of(latest_departure(PlanScene(parse_plan("####\n*@..\n####")).scene)),
            (std::vector<double>{0, 1, 2, 3}));
  const double tied = latest_departure(PlanScene(parse_plan("##*#\n#@..\n####")).scene)[Cell{1, 1}];
  EXPECT_EQ(tied, 0);
  EXPECT_EQ(outcome_of(tied, 0), Outcome::too_late);
}

TEST(Escape, ARefugeIsAnUnreachedPatchThatIsLargeEnough) {
  Ground ground = Ground::of_speeds(grid_of<float>({{1, 1, 1, 1, 0}}).view());
  ground.sizes = {2, 5};
  const auto hazard = grid_of<double>({{kNever, NAN, 5, kNever, kNever}});
  EXPECT_EQ(refuges(ground, hazard, 10).row(0)[0], 0b01011U);
  EXPECT_EQ(refuges(ground, hazard, 20).row(0)[0], 0b00011U);
}

}  // namespace
}  // namespace mulbul::test
