#include <numeric>

#include "mulbul/network_evacuation.hpp"
#include "tests/studies.hpp"

namespace mulbul::test {
namespace {

Geometry line_of(std::vector<Point> points) { return {{Shape::Kind::line, {std::move(points)}}}; }

MapPlace box_of(Point least, Point most) {
  return {{{Shape::Kind::area, {{least, {most.x, least.y}, most, {least.x, most.y}, least}}}}};
}

double first_of(const NetworkEvacuation& study, const char* column, std::size_t row = 0) {
  return study.people.values<double>(column)[row];
}

/// Streets between points of a lattice, some one-way, under a hazard on cells that suit none.
struct Streets {
  static constexpr std::size_t kSide = 5;
  static constexpr double kCell = 13;
  struct Street {
    std::size_t from, to;
    double speed;
  };

  explicit Streets(Dice& dice) : hazard(20, 20) {
    for (std::size_t i = 0; i < kSide * kSide; ++i) {
      const auto near = [&](std::size_t step) {
        return 20 + 50 * static_cast<double>(step) + dice.real(-9, 9);
      };
      corners.push_back({near(i % kSide), near(i / kSide)});
    }
    for (std::size_t from = 0; from < corners.size(); ++from) {
      for (const std::size_t to : {from + 1, from + kSide}) {
        if (to >= corners.size() || (to == from + 1 && to % kSide == 0) ||
            (from > 0 && dice.chance(0.15)))
          continue;
        const auto lanes = dice.one_of<std::array<double, 2>>({{1, 1}, {1, 1}, {2, 0}, {0, 1}});
        const double speed = dice.one_of({2.0, 3.0, 7.0});
        roads.push_back(
            {.geometry = line_of({corners[from], corners[to]}), .speed = speed, .lanes = lanes});
        if (lanes[0] > 0) streets.push_back({from, to, speed});
        if (lanes[1] > 0) streets.push_back({to, from, speed});
      }
    }
    for (double& time : hazard) time = dice.chance(0.7) ? NAN : dice.real(20, 200);
    options.hazard = hazard;
    options.hazard_frame = {20, 20, {{0, kCell, 0, 0, 0, kCell}}};
    options.delay = dice.real(0, 40);
    exits = {any_corner(dice), any_corner(dice)};
    for (const std::size_t exit : exits) options.exits.push_back(map_place_at(corners[exit]));
    for (int i = 0; i < 8; ++i) {
      options.people.push_back(map_place_at(corners[homes.emplace_back(any_corner(dice))]));
      options.people.back().heads = dice.between(1, 5);
    }
  }

  std::size_t any_corner(Dice& dice) const {
    return streets[dice.between<std::size_t>(0, streets.size() - 1)].from;
  }

  /// The latest that one may enter it, by cutting it to each cell in turn.
  [[nodiscard]] double deadline(const Street& street) const {
    const Point from = corners[street.from];
    const Point to = corners[street.to];
    double latest = INFINITY;
    for (std::size_t i = 0; i < hazard.size(); ++i) {
      const Cell cell = hazard.view().cell_at(i);
      const auto shares = [](std::size_t index, double start, double end) {
        const double side = kCell * static_cast<double>(index);
        return std::minmax(
            {(side - start) / (end - start), (side + kCell - start) / (end - start)});
      };
      const auto [left, right] = shares(cell.column, from.x, to.x);
      const auto [top, bottom] = shares(cell.row, from.y, to.y);
      const double leave = std::min({right, bottom, 1.0});
      if (std::max({left, top, 0.0}) < leave)
        latest = std::fmin(latest, hazard[i] - leave * seconds(street));
    }
    return latest;
  }

  [[nodiscard]] double seconds(const Street& street) const {
    return std::hypot(corners[street.to].x - corners[street.from].x,
                      corners[street.to].y - corners[street.from].y) /
           street.speed;
  }

  /// Forwards, by trying every street until nothing improves.
  [[nodiscard]] double time_out(std::size_t home, double time,
                                const std::vector<double>& deadlines) const {
    const Cell cell{static_cast<std::size_t>(corners[home].y / kCell),
                    static_cast<std::size_t>(corners[home].x / kCell)};
    if (time >= hazard[cell]) return INFINITY;
    std::vector<double> arrivals(corners.size(), INFINITY);
    arrivals[home] = time;
    for (std::size_t round = 0; round < corners.size(); ++round) {
      for (std::size_t i = 0; i < streets.size(); ++i) {
        const auto [from, to, speed] = streets[i];
        if (arrivals[from] < deadlines[i])
          arrivals[to] = std::min(arrivals[to], arrivals[from] + seconds(streets[i]));
      }
    }
    return std::min(arrivals[exits[0]], arrivals[exits[1]]);
  }

  [[nodiscard]] NetworkEvacuation run() const { return evacuate(Network(roads, how), options); }

  std::vector<Point> corners;
  std::vector<Street> streets;
  std::vector<Road> roads;
  std::vector<std::size_t> exits, homes;
  Grid<double> hazard;
  NetworkOptions how{.by = By::car};
  NetworkEvacuationOptions options;
};

RC_GTEST_PROP(Network, HasTheTimesAndLatestDeparturesOfAForwardSearch, ()) {
  Dice dice = draw_dice();
  const Streets town(dice);
  const NetworkEvacuation study = town.run();
  std::vector<double> deadlines(town.streets.size());
  std::ranges::transform(town.streets, deadlines.begin(),
                         [&](const auto& street) { return town.deadline(street); });
  double metres_driven = 0;
  for (std::size_t row = 0; row < town.homes.size(); ++row) {
    const auto time_out = [&](double time) {
      return town.time_out(town.homes[row], time, deadlines);
    };
    const double latest = first_of(study, "latest_departure", row);
    RC_ASSERT(latest == -INFINITY || std::isfinite(time_out(std::min(latest - 1e-6, 1e6))));
    RC_ASSERT(latest == INFINITY || std::isinf(time_out(std::max(latest + 1e-6, -1e6))));
    const double travel = time_out(study.delay) - study.delay;
    RC_ASSERT((std::isinf(travel) ? study.routes[row].empty()
                                  : std::abs(first_of(study, "travel", row) - travel) < 1e-9));
    const std::vector<Point>& route = study.routes[row];
    for (std::size_t i = 1; i < route.size(); ++i)
      metres_driven += town.options.people[row].heads *
                       std::hypot(route[i].x - route[i - 1].x, route[i].y - route[i - 1].y);
  }
  for (std::size_t row = 0; row < study.pieces.size(); ++row) {
    metres_driven -= study.roads.values<double>("people")[row] * study.pieces[row].metres;
    const std::string& outcome = study.roads.values<std::string>("outcome")[row];
    const auto [least, most] = std::ranges::minmax(study.pieces[row].latest_departure);
    RC_ASSERT(outcome != "escapes" || least > study.delay - 1e-6);
    RC_ASSERT(outcome != "too_late" || most < study.delay + 1e-6);
  }
  RC_ASSERT(std::abs(metres_driven) < 1e-6);
  const ByOutcome& metres = study.metres_by_outcome;
  RC_ASSERT(std::abs(std::reduce(metres.begin(), metres.end()) -
                     Network(town.roads, town.how).length()) < 1e-4);
}

RC_GTEST_PROP(WhatIfs, OnANetworkEqualALoopOfWholeRuns, ()) {
  Dice dice = draw_dice();
  Streets town(dice);
  if (dice.chance(0.3)) town.options.crowd.departures = {{0, 60}, {0, 1}};
  const NetworkEvacuationOptions plain = town.options;
  for (int i = 0; i < 3; ++i) {
    town.options.rank.push_back(
        {town.roads[dice.between<std::size_t>(0, town.roads.size() - 1)].geometry,
         std::to_string(i)});
    town.options.candidates.push_back(map_place_at({dice.real(0, 250), dice.real(0, 250)}));
  }
  town.options.crowd.add_exits = 1;
  const NetworkEvacuationOptions asked = town.options;
  const NetworkEvacuation study = town.run();
  double most_saved = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    town.options = plain;
    town.options.block = {
        asked.rank[std::stoul(study.crowd.ranking.values<std::string>("name")[row])]};
    RC_ASSERT(study.crowd.ranking.values<double>("people_lost")[row] ==
              heads_out_of(study) - heads_out_of(town.run()));
    town.options = plain;
    town.options.exits.push_back(asked.candidates[row]);
    most_saved = std::max(most_saved, heads_out_of(town.run()) - heads_out_of(study));
  }
  const auto saved = study.crowd.new_exits.values<double>("people_saved");
  RC_ASSERT(most_saved == (saved.empty() ? 0 : saved[0]));

  town.options = plain;
  town.options.crowd.add_exits = 1;
  const Table anywhere = town.run().crowd.new_exits;
  if (anywhere.rows() == 0) return;
  town.options = plain;
  town.options.exits.push_back(
      map_place_at({anywhere.values<double>("x")[0], anywhere.values<double>("y")[0]}));
  RC_ASSERT(heads_out_of(town.run()) - heads_out_of(study) ==
            anywhere.values<double>("people_saved")[0]);
}

RC_GTEST_PROP(Queues, OnANetworkChangeNothingIfLanesAreEndless, ()) {
  Dice dice = draw_dice();
  Streets town(dice);
  const NetworkEvacuation free = town.run();
  town.options.crowd.queues = true;
  town.how.lane_flow = 1e12;
  const NetworkEvacuation queued = town.run();
  RC_ASSERT(queued.heads_by_outcome == free.heads_by_outcome);
  RC_ASSERT(queued.crowd.heads_out.times == free.crowd.heads_out.times);
}

/// From the west end of the first road to the north end of the second, at 1 m/s; NaN if cut off.
double turn_north(Road second, NetworkOptions how = {}) {
  how.speed = 1;
  const Point exit = second.geometry[0].rings[0].back();
  return first_of(evacuate(Network({{line_of({{0, 0}, {100, 0}})}, std::move(second)}, how),
                           {.exits = {map_place_at(exit)}, .people = {map_place_at({0, 0})}}),
                  "travel");
}

TEST(Network, JoinsEndsButNotCrossings) {
  EXPECT_EQ(turn_north({line_of({{40, 0}, {40, 30}})}), 70);
  EXPECT_EQ(turn_north({line_of({{40, 0.5}, {40, 30}})}), 70);
  EXPECT_TRUE(std::isnan(turn_north({line_of({{40, 2}, {40, 30}})})));
  EXPECT_EQ(turn_north({line_of({{40, 2}, {40, 30}})}, {.join = 2}), 70);
  EXPECT_TRUE(std::isnan(turn_north({line_of({{40, -30}, {40, 30}})})));
  EXPECT_TRUE(std::isnan(turn_north({.geometry = line_of({{40, 0.5}, {40, 30}}), .level = 1})));
  EXPECT_EQ(turn_north({.geometry = line_of({{100, 0.5}, {100, 30}}), .level = 1}), 130);
  EXPECT_EQ(turn_north({line_of({{100, -30}, {100, 0}, {100, 30}})}), 130);
}

TEST(Network, ChargesTheWalkToTheRoadAndMeetsTheHazardOnIt) {
  const Network road({{.geometry = line_of({{0, 0}, {1000, 0}}), .speed = 10}}, {.by = By::car});
  NetworkEvacuationOptions options{.exits = {map_place_at({1000, 0})},
                                   .hazard_areas = {box_of({490, 20}, {510, 30})},
                                   .people = {map_place_at({500, 60})},
                                   .crowd = {.speeds = {2}}};
  options.hazard_areas[0].start = 100;
  const NetworkEvacuation study = evacuate(road, options);
  EXPECT_DOUBLE_EQ(first_of(study, "travel"), 30 + 50);
  EXPECT_DOUBLE_EQ(first_of(study, "latest_departure"), 100 - 20);
  EXPECT_EQ(first_of(study, "moved"), 60);
  options.delay = 90;
  EXPECT_EQ(evacuate(road, options).crowd.isolated, 1);
}

TEST(Network, LetsNobodyThroughTheCornerOfAThinFront) {
  const Grid<double> hazard = grid_of<double>({{NAN, 5}, {5, NAN}});
  const std::vector<Road> through{{line_of({{1, 1}, {19, 19}})}};
  const std::vector<Road> meeting{{line_of({{1, 1}, {10, 10}})}, {line_of({{19, 19}, {10, 10}})}};
  for (const std::vector<Road>& roads : {through, meeting}) {
    const NetworkEvacuation study =
        evacuate(Network(roads, {.speed = 1}), {.exits = {map_place_at({19, 19})},
                                                .hazard = hazard,
                                                .hazard_frame = {2, 2, {{0, 10, 0, 0, 0, 10}}},
                                                .people = {map_place_at({1, 1})}});
    EXPECT_NEAR(first_of(study, "latest_departure"), 5 - std::hypot(9, 9), 1e-5);
  }
}

TEST(Network, MakesNoWayPastARoadThatIsShorterThanTheJoin) {
  for (const double gap : {0.0, 0.3}) {
    const Network town({{line_of({{0, 0}, {50 - gap, 0}})},
                        {.geometry = line_of({{50, 0}, {58, 0}}), .is_bridge = true},
                        {.geometry = line_of({{58, 0}, {50, 0}}), .is_bridge = true},
                        {line_of({{58 + gap, 0}, {100, 0}})}},
                       {.join = 10});
    const NetworkEvacuation study = evacuate(town, {.exits = {map_place_at({100, 0})},
                                                    .people = {map_place_at({0, 0})},
                                                    .rank_bridges = true});
    ASSERT_EQ(study.crowd.ranking.rows(), 1);
    EXPECT_EQ(study.crowd.ranking.values<double>("people_lost")[0], 1);
  }
}

TEST(Network, WalksToAnExitsOutlineAndNotThroughABlock) {
  const Network road({{line_of({{0, 0}, {100, 0}})}}, {.speed = 1});
  const MapPlace ridge{{{Shape::Kind::area,
                         {{{0, 90},
                           {200, 90},
                           {200, -90},
                           {0, -90},
                           {0, -80},
                           {150, -80},
                           {150, 80},
                           {0, 80},
                           {0, 90}}}}}};
  NetworkEvacuationOptions options{.exits = {ridge}, .people = {map_place_at({0, 0})}};
  EXPECT_NEAR(first_of(evacuate(road, options), "travel"), 150, 0.1);
  options.block = {box_of({120, -20}, {130, 20})};
  EXPECT_EQ(heads_out_of(evacuate(road, options)), 0);
}

TEST(Network, MapsARefugeAsSafeBetweenTwoFloods) {
  const NetworkEvacuation study =
      evacuate(Network({{line_of({{0, 0}, {1000, 0}})}}),
               {.unreached = true,
                .hazard_areas = {box_of({0, -5}, {100, 5}), box_of({900, -5}, {1000, 5})}});
  EXPECT_EQ(study.metres_by_outcome, (ByOutcome{800, 0, 200, 0}));
}

TEST(Network, KeepsPeopleOffAnOverpassAndItsEndsOpenWhenItIsClosed) {
  const Network town(
      {{line_of({{0, 0}, {100, 0}})},
       {.geometry = line_of({{50, 0}, {50, 90}}), .is_bridge = true, .has_frontage = false}},
      {.speed = 1});
  const NetworkEvacuation study =
      evacuate(town, {.exits = {map_place_at({100, 0})},
                      .people = {map_place_at({40, 30}), map_place_at({50, 90})},
                      .block = {{line_of({{50, 0}, {50, 90}})}}});
  EXPECT_EQ(first_of(study, "travel"), 30 + 60);
  EXPECT_EQ(study.heads_by_outcome[index_of(Outcome::cut_off)], 1);
  EXPECT_EQ(study.closed, std::vector<std::size_t>{1});
}

TEST(Network, AdmitsCarsByTheLaneAndWalkersByTheWidth) {
  const std::vector<Road> roads{
      {.geometry = line_of({{0, 0}, {100, 0}}), .speed = 10, .lanes = {3, 1}, .width = 9},
      {.geometry = line_of({{100, 0}, {200, 0}}), .speed = 10, .lanes = {2, 0}, .width = 2.3}};
  NetworkEvacuationOptions options{.exits = {map_place_at({200, 0})},
                                   .people = {map_place_at({0, 0})},
                                   .crowd = {.queues = true}};
  options.people[0].heads = 201;
  const NetworkEvacuation cars = evacuate(Network(roads, {.by = By::car}), options);
  EXPECT_NEAR(cars.crowd.clearance, 20 + 100 / (2 * 0.5), 1e-6);
  EXPECT_NEAR(evacuate(Network(roads, {.speed = 1}), options).crowd.clearance,
              200 + 200 / (1.3 * 2), 1e-6);
}

TEST(Network, QueuesCarsAtTheirOwnPlaceAndAtTheEndOfTheRoad) {
  const Network road({{.geometry = line_of({{0, 0}, {100, 0}}), .speed = 10}},
                     {.by = By::car, .per_car = 1});
  for (const double x : {50.0, 100.0}) {
    NetworkEvacuationOptions options{.exits = {map_place_at({100, 0})},
                                     .hazard_areas = {box_of({0, 30}, {200, 90})},
                                     .people = {map_place_at({x, 30.5})},
                                     .crowd = {.queues = true}};
    options.hazard_areas[0].start = 101;
    options.people[0].heads = 500;
    EXPECT_EQ(heads_out_of(evacuate(road, options)), 51);  // one every 2 s
  }
}

TEST(Network, SendsPeopleOnPastAFullShelter) {
  NetworkEvacuationOptions options{.exits = {map_place_at({10, 0}), map_place_at({100, 0})},
                                   .people = {box_of({-1, -1}, {10, 1})},
                                   .crowd = {.scatter = true, .capacities = {4, 5}}};
  options.people[0].heads = 10;
  const NetworkEvacuation study =
      evacuate(Network({{line_of({{0, 0}, {100, 0}})}}, {.speed = 1}), options);
  EXPECT_EQ(study.crowd.turned_away, 1);
  EXPECT_EQ(study.exits.values<double>("people")[1], 5);
  EXPECT_EQ(first_of(study, "people_out"), 9);
  EXPECT_EQ(study.people.values<std::string>("outcome")[0], "too_late");
}

}  // namespace
}  // namespace mulbul::test
