// Places on the ground: their parts, their moves off walls, and closures.
#include <cmath>

#include "mulbul/evacuation.hpp"
#include "mulbul/flood_study.hpp"
#include "mulbul/roads.hpp"
#include "mulbul/spread_study.hpp"
#include "tests/studies.hpp"

namespace mulbul::test {
namespace {

using Role = Site::Role;

Shape point(double x, double y) { return {Shape::Kind::point, {{{x, y}}}}; }
Shape line(Point from, Point to) { return {Shape::Kind::line, {{from, to}}}; }

/// A row of text for each of the grid's, with "x" for the places' cells.
std::string drawn(const Places& places, const Site& site) {
  const BitGrid cells = cells_of(places, site.ground().rows(), site.ground().columns());
  std::string text;
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    for (std::size_t column = 0; column < cells.columns(); ++column)
      text += cells[{row, column}] ? 'x' : site.ground().is_open({row, column}) ? '.' : '#';
    text += '/';
  }
  return text;
}

Grid<float> speeds_of(const std::vector<std::string>& rows) {
  Grid<float> speeds(rows.size(), rows[0].size());
  for (std::size_t i = 0; i < speeds.size(); ++i)
    speeds[i] = rows[i / speeds.columns()][i % speeds.columns()] == '#' ? 0 : 1;
  return speeds;
}

std::string placed(const std::vector<std::string>& rows, const Place& place, Role role) {
  const Site site(speeds_of(rows).view());
  Findings findings;
  return drawn(site.place({place}, "some", findings, role).places, site);
}

TEST(Places, OneOffTheGridIsRefusedAndNotRead) {
  const Grid<float> ones(2, 3, 1);
  const Places outside{place_at({0, 3})};
  EXPECT_THROW((void)Site(ones.view(), {.block = outside}), InputError);
  EXPECT_THROW((void)study_spread(Site(ones.view()), outside), InputError);
  EXPECT_THROW((void)evacuate(Site(ones.view()), {.exits = {outside}}), InputError);
  EXPECT_THROW((void)fill_terrain({.heights = ones.view(), .outlets = outside}), InputError);
  EXPECT_THROW((void)FloodStudy({.heights = ones.view(), .buildings = outside}), InputError);
  EXPECT_THROW((void)FloodStudy({.heights = ones.view(), .culverts = outside}), InputError);
}

RC_GTEST_PROP(Places, OneOnAWallMovesToTheNearestOpenCellInReach, (unsigned seed)) {
  std::mt19937 random(seed);
  Grid<float> speeds(1 + random() % 12, 1 + random() % 12);
  for (float& speed : speeds) speed = random() % 9 == 0 ? 1 : 0;
  const Cell given = speeds.view().cell_at(random() % speeds.size());
  const auto metres_to = [&](Cell cell) {
    return std::hypot(2 * (static_cast<double>(cell.column) - static_cast<double>(given.column)),
                      3 * (static_cast<double>(cell.row) - static_cast<double>(given.row)));
  };
  double nearest = INFINITY;
  for (std::size_t i = 0; i < speeds.size(); ++i)
    nearest = speeds[i] > 0 ? std::min(nearest, metres_to(speeds.view().cell_at(i))) : nearest;

  Place place = place_at(given);
  place.source.reset();
  Findings findings;
  const Placed placed =
      Site(speeds.view(), {.sizes = {2, 3}, .snap = 7}).place({place}, "people", findings);
  RC_ASSERT(placed.places[0].runs.empty() == (nearest > 7));
  RC_ASSERT(nearest > 7 || metres_to(placed.places[0].cell()) == nearest);
  RC_ASSERT(findings.empty() == (nearest == 0));
}

RC_GTEST_PROP(Places, TheSnapThatIsSaidToPlaceAllIsTheLeastThatDoes, (unsigned seed)) {
  std::mt19937 random(seed);
  Grid<float> speeds(1 + random() % 30, 1 + random() % 30, 0);
  Places people;
  for (int i = 0; i < 20; ++i)
    people.push_back(place_at(speeds.view().cell_at(random() % speeds.size())));
  speeds[people[0].cell()] = speeds[random() % speeds.size()] = 1;
  const auto unplaced = [&](double snap) {
    Findings findings;
    (void)Site(speeds.view(), {.sizes = {2, 3}, .snap = snap}).place(people, "people", findings);
    return findings.empty() || findings.back().kind != Kind::unplaced ? Finding{} : findings.back();
  };
  const Finding found = unplaced(0);
  RC_ASSERT(found.heads == static_cast<double>(found.count));
  RC_ASSERT(unplaced(found.needed).count == 0U);
  RC_ASSERT(found.count == 0U || unplaced(found.needed * 0.999).count > 0U);
}

RC_GTEST_PROP(Places, EachPartActsAsItWouldAlone, (unsigned seed)) {
  std::mt19937 random(seed);
  const Frame frame{4 + random() % 20, 4 + random() % 20};
  Grid<float> speeds(frame.rows, frame.columns);
  for (float& speed : speeds) speed = random() % 3 == 0 ? 1 : 0;
  const auto anywhere = [&] {
    return Point{static_cast<double>(random() % (frame.columns + 4)) - 1.7,
                 static_cast<double>(random() % (frame.rows + 4)) - 1.7};
  };
  Geometry parts;
  Places alone;
  for (int i = 0; i < 3; ++i) {
    const Point from = anywhere();
    parts.push_back(random() % 2 == 0 ? point(from.x, from.y) : line(from, anywhere()));
    alone.emplace_back(locate({parts.back()}, frame)).source.reset();
  }
  Places together{locate(parts, frame)};
  together[0].source.reset();

  const Site site(speeds.view());
  for (const Role role : {Role::people, Role::source, Role::target, Role::exit}) {
    Findings one;
    Findings other;
    RC_ASSERT(drawn(site.place(together, "some", one, role).places, site) ==
              drawn(site.place(alone, "some", other, role).places, site));
    RC_ASSERT(kinds_of(one) == kinds_of(other));
  }
  RC_ASSERT(drawn({}, Site(speeds.view(), {.block = together, .roads = true})) ==
            drawn({}, Site(speeds.view(), {.block = alone, .roads = true})));
}

RC_GTEST_PROP(Places, ALineTakesTheSameCellsHoweverFarItsEnd, (unsigned seed)) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> share(0, 1);
  const Frame frame{7, 9};
  const Point start{9 * share(random), 7 * share(random)};
  const Point way{share(random) - 0.5, share(random) - 0.5};
  const auto cells_at = [&](double far, bool is_reversed) {
    const Point end{start.x + far * way.x, start.y + far * way.y};
    std::vector<Cell> cells =
        locate({is_reversed ? line(end, start) : line(start, end)}, frame).stretches().at(0);
    if (is_reversed) std::ranges::reverse(cells);
    return cells;
  };
  const double far = std::pow(10, 6 + 300 * share(random));
  RC_ASSERT(cells_at(far, false) == cells_at(1e5, false));
  RC_ASSERT(cells_at(far, true) == cells_at(1e5, false));
}

TEST(Places, ALineOrAnAreaOnWallsKeepsItsExtent) {
  const std::vector<std::string> verge{".......", "#######", "#######"};
  const Frame frame{3, 7};
  for (const Role role : {Role::source, Role::target, Role::exit}) {
    for (const Place& place :
         {place_over({1, 1}, {2, 5}), locate({line({1.5, 2.5}, {5.5, 1.5})}, frame),
          locate({line({1.5, -1.5}, {5.5, -1.5})}, frame)})
      EXPECT_EQ(placed(verge, place, role), ".xxxxx./#######/#######/");
  }
}

TEST(Places, OnePartlyOnWallsErrsOnTheSafeSide) {
  const std::vector<std::string> lane{"........", ".#######"};
  const Place along = line_through(std::array{Cell{1, 0}, Cell{1, 7}});
  EXPECT_EQ(placed(lane, along, Role::source), "..xxxxxx/x#######/");
  EXPECT_EQ(placed(lane, along, Role::exit), "....xxxx/x#######/");
  EXPECT_EQ(placed(lane, place_over({1, 0}, {1, 7}), Role::exit), "......../x#######/");
}

TEST(Places, OneThatOverlapsAWallDoesNotLeakThroughIt) {
  for (const Role role : {Role::source, Role::exit}) {
    EXPECT_EQ(placed({"..##..", "..##.."}, place_over({0, 0}, {1, 3}), role), "xx##../xx##../");
  }
}

TEST(Places, AnExitThatEndsInAThickWallOpensNoWayFromItsFarSide) {
  EXPECT_EQ(placed({"..#####.."}, line_through(std::array{Cell{0, 0}, Cell{0, 6}}), Role::exit),
            "xx#####../");
}

TEST(Places, APointInAWallMovesToItsNearerSide) {
  const Frame frame{1, 3, {{0, 1, 0, 1, 0, -1}}};
  for (const Role role : {Role::people, Role::source, Role::exit}) {
    EXPECT_EQ(placed({".#."}, locate({point(1.1, 0.5)}, frame), role), "x#./");
    EXPECT_EQ(placed({".#."}, locate({point(1.9, 0.5)}, frame), role), ".#x/");
  }
}

TEST(Places, AnAreaOfPeopleWithWorseGroundAndABlockThatHoldsAFireAreNoted) {
  const Grid<float> corridor(1, 12, 1);
  const Evacuation study = evacuate(Site(corridor.view(), {.block = {place_at({0, 2})}}),
                                    {.exits = {{place_at({0, 11})}},
                                     .fire = {place_at({0, 0})},
                                     .fire_speed = 1,
                                     .people = {place_over({0, 1}, {0, 9})}});
  EXPECT_EQ(study.heads_by_outcome, (ByOutcome{1, 0, 0, 0}));
  EXPECT_EQ(kinds_of(study.findings), (std::vector{Kind::block_stops_fire, Kind::worse_nearby}));
}

TEST(Places, PeopleWhoAreMovedMustLeaveTheirOwnPlaceInTime) {
  const Grid<float> ground = speeds_of({"...###."});
  const auto row_for = [&](const Place& home, std::size_t wet, double delay, bool roads = false) {
    Grid<double> hazard(1, 7, INFINITY);
    hazard[wet] = 10;
    const Evacuation study =
        evacuate(Site(ground.view(), {.roads = roads}), {.exits = {{place_at({0, 0})}},
                                                         .hazard = hazard,
                                                         .delay = delay,
                                                         .people = {home},
                                                         .crowd = {.add_exits = 1}});
    EXPECT_EQ(study.crowd.new_exits.rows(), 0);
    EXPECT_EQ(study.routes[0].has_value(), study.heads_by_outcome[2] == 0);
    return std::pair(column_of<std::string>(study.people, "outcome")[0],
                     study.people.values<double>("latest_departure")[0]);
  };
  using Row = std::pair<std::string, double>;
  for (const bool roads : {false, true}) {
    EXPECT_EQ(row_for(place_at({0, 3}), 3, 9, roads), Row("escapes", 10));
    EXPECT_EQ(row_for(place_at({0, 3}), 3, 10, roads), Row("too_late", 10));
    EXPECT_EQ(row_for(place_at({0, 3}), 6, 10, roads), Row("safe", INFINITY));
  }
  // A house is reached from its far side too.
  EXPECT_EQ(row_for(place_over({0, 3}, {0, 5}), 6, 10), Row("too_late", 10));
}

TEST(Places, ARouteEndsAtTheNearestOfThoseReachedTogether) {
  const Grid<float> free(1, 9, 0);
  const Place both = locate({point(8, 0), point(3, 0)}, {1, 9});
  const SpreadStudy study =
      study_spread(Site(free.view(), {.cost = true}), {place_at({0, 0})}, {.to = {both}});
  EXPECT_EQ(study.routes[0]->cells.size(), 4);
  EXPECT_EQ(study.to.cells("point")[0], (Cell{0, 3}));
}

TEST(Places, PartsShareTheirPeopleAndTheRowIsTheWorstOff) {
  const Grid<float> corridor = speeds_of({".....#..######"});
  Place homes = locate({point(1, 0), point(3, 0), point(7, 0), point(13, 0)}, {1, 14});
  homes.heads = 20;
  const Evacuation study = evacuate(
      Site(corridor.view()), {.exits = {{place_at({0, 0})}}, .people = {homes, place_at({0, 2})}});
  EXPECT_EQ(study.heads_by_outcome, (ByOutcome{11, 0, 0, 5}));
  EXPECT_EQ(study.heads_unplaced, 5);
  EXPECT_EQ(column_of<std::string>(study.people, "outcome"),
            (std::vector<std::string>{"cut_off", "safe"}));
  EXPECT_EQ(study.routes[1]->seconds, 2);
  EXPECT_EQ(study.exits.values<double>("people")[0], 11);
  EXPECT_EQ(kinds_of(study.findings), (std::vector{Kind::unplaced, Kind::shared_people,
                                                   Kind::crowded_exit, Kind::no_hazard}));
  EXPECT_EQ(locate({line({0, 0}, {1, 0}), line({2, 0}, {5, 0})}, {1, 9}).parts[1].share, 0.75);
}

TEST(Places, CulvertsInOneFeatureHaveTheirOwnMouths) {
  const Grid<float> heights = between<float>(9, {9, 1, 9, 2, 9, 0});
  const Frame frame{3, 6};
  const Geometry pipes{line({1.5, 1.5}, {3.5, 1.5}), line({3.5, 1.5}, {5.5, 1.5})};
  const auto stored = [&](Places culverts) {
    return FloodStudy({.heights = heights.view(), .culverts = std::move(culverts)})
        .model()
        .balance(1)
        .stored;
  };
  EXPECT_EQ(stored({locate(pipes, frame)}),
            stored({locate({pipes[0]}, frame), locate({pipes[1]}, frame)}));
}

struct Closure {
  bool is_cut;
  std::vector<Kind> kinds;
};

/// On a road along x, with a side road at its start that keeps the verge on the grid.
Closure close_with(const Shape& shape, const CellSizes& cell = {5, 5}) {
  const auto [map, open] = draw_roads(
      std::vector<Geometry>{{line({0, 0}, {1000, 0})}, {line({0, 0}, {0, 100})}}, {.cell = cell});
  const Site site(speeds_on(open).view(),
                  {.sizes = cell, .block = {locate({shape}, map)}, .roads = true});
  const SpreadStudy study =
      study_spread(site, {locate({point(1, 1)}, map)}, {.to = {locate({point(900, 1)}, map)}});
  return {!study.routes[0], kinds_of(site.findings())};
}

TEST(Closures, ANearMissCutsTheRoadOrSaysThatItDoesNot) {
  for (int y = -20; y < 50; ++y) {
    const Closure by_point = close_with(point(250, y));
    EXPECT_EQ(by_point.is_cut, y <= 22) << y;
    EXPECT_TRUE(by_point.is_cut || by_point.kinds == std::vector{Kind::no_effect}) << y;
  }
  for (int y = -7; y < 30; ++y) {
    for (const Shape& shape :
         {line({200, 1.0 * y}, {300, 1.0 * y}), line({250, 1.0 * y}, {250, 60})}) {
      const Closure by_line = close_with(shape);
      EXPECT_EQ(by_line.is_cut, by_line.kinds.empty()) << y;
    }
  }
}

TEST(Closures, APointCutsARoadOnCellsThatAreNotSquare) {
  EXPECT_TRUE(close_with(point(250, 0), {10, 2}).is_cut);
}

TEST(Closures, CuttingOneRoadDoesNotHideANearMissOfAnother) {
  const Grid<float> roads = speeds_of({".......", "#######", ".......", "......."});
  EXPECT_EQ(
      kinds_of(
          Site(roads.view(), {.block = {place_over({0, 3}, {2, 3})}, .roads = true}).findings()),
      std::vector{Kind::road_not_cut});
}

TEST(Closures, PeopleOnAClosedRoadAreCutOffWhateverTheSnap) {
  const Grid<float> road(1, 30, 1);
  const Site site(road.view(), {.block = {place_over({0, 2}, {0, 25})}, .snap = 50, .roads = true});
  const Evacuation study = evacuate(
      site, {.exits = {{place_at({0, 29})}}, .people = {place_at({0, 20}), place_at({0, 24})}});
  EXPECT_EQ(column_of<std::string>(study.people, "outcome"),
            (std::vector<std::string>{"cut_off", "safe"}));
}

TEST(Closures, AnExitDoesNotMoveAroundOne) {
  const Site site(speeds_of({".....", "#####"}).view(), {.block = {place_at({0, 2})}});
  Findings findings;
  EXPECT_TRUE(site.place({place_at({1, 2})}, "exits", findings, Role::exit).places[0].runs.empty());
  EXPECT_EQ(kinds_of(findings), std::vector{Kind::closed});
}

}  // namespace
}  // namespace mulbul::test
