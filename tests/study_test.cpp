// What the studies add to the fields: places, tables and findings.
#include <cmath>

#include "mulbul/evacuation.hpp"
#include "mulbul/flood_study.hpp"
#include "mulbul/spread_study.hpp"
#include "tests/studies.hpp"

namespace mulbul::test {
namespace {

TEST(Findings, EveryKindHasWordsInBothVocabularies) {
  for (int kind = 0; kind <= static_cast<int>(Kind::depth_range); ++kind) {
    const Finding finding{static_cast<Kind>(kind), "speed_table", 2, {"a", "b"}};
    for (const bool flags : {false, true}) {
      const std::string words = describe(finding, {.flags = flags});
      EXPECT_EQ(words.find_first_of("<>{}"), std::string::npos) << words;
      EXPECT_TRUE(flags || words.find("--") == std::string::npos) << words;
    }
  }
}

TEST(Findings, AUsersTextIsNeverTakenForAnOption) {
  const Finding closed{Kind::closed, "exits", 1, {"<gate {1}>"}};
  EXPECT_EQ(describe(closed, {.flags = true}), "closed by --block: <gate {1}>");
  const Finding early{.kind = Kind::negative_arrival, .input = "hazard", .size = -60};
  EXPECT_TRUE(describe(early, {.inputs = {{"hazard", {"t.tif", 60}}}}).ends_with("never=-1"));
}

TEST(Tables, OwnColumnsGiveWay) {
  const std::vector<std::string> own{"Exit", "", "exit", "name"};
  EXPECT_EQ(free_names(own, {"exit"}),
            (std::vector<std::string>{"Exit_2", "column", "exit_3", "name"}));
}

TEST(Studies, AnEvacuationCountsHeadsByOutcomeAndExit) {
  const auto corridor = grid_of<float>({{1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0}});
  Places people;
  for (const std::size_t column : {1, 4, 8, 12})
    people.emplace_back(place_at({0, column})).heads = static_cast<double>(column);
  const Evacuation study = evacuate(Site(corridor.view()), {.exits = {{place_at({0, 6}, "door")}},
                                                            .fire = {place_at({0, 0})},
                                                            .fire_speed = 0.5,
                                                            .delay = 3,
                                                            .people = people});
  EXPECT_EQ(column_of<std::string>(study.people, "outcome"),
            (std::vector<std::string>{"too_late", "escapes", "cut_off", "unplaced"}));
  EXPECT_EQ(study.people.values<double>("margin")[1], 5);
  EXPECT_EQ(study.heads_by_outcome, (ByOutcome{0, 4, 1, 8}));
  EXPECT_EQ(study.heads_unplaced, 12);
  EXPECT_EQ(column_of<double>(study.exits, "people"), std::vector{4.0});
  EXPECT_EQ(study.areas(), (ByOutcome{0, 5, 2, 1}));
  EXPECT_EQ(study.speed_needed(std::array{1.0, 0.25})[4], 0.25);
  EXPECT_EQ(kinds_of(study.findings),
            (std::vector{Kind::unplaced, Kind::exits_reached, Kind::crowded_exit}));
}

TEST(Studies, ThoseWhoRelyOnASmallRefugeAreCounted) {
  // Cells of 0.64 ha: a speck, then burning ground, then a refuge of two cells.
  const Grid<float> ones(1, 7, 1);
  const auto hazard = grid_of<double>({{INFINITY, 100, 900, 900, 900, INFINITY, INFINITY}});
  Places people;
  for (const std::size_t column : {0, 2, 4})
    people.emplace_back(place_at({0, column})).heads = static_cast<double>(column + 1);
  const Site site(ones.view(), {.speed = 2, .sizes = {80, 80}});
  const Evacuation study = evacuate(
      site, {.exits = {.unreached = true}, .hazard = hazard, .delay = 30, .people = people});
  ASSERT_EQ(kinds_of(study.findings), std::vector{Kind::small_refuges});
  EXPECT_EQ(study.findings[0].count, 1);
  EXPECT_EQ(study.findings[0].heads, 4);
  EXPECT_EQ(study.findings[0].size, 0);
  const Evacuation later = evacuate(
      site, {.exits = {.unreached = true}, .hazard = hazard, .delay = 70, .people = people});
  EXPECT_EQ(later.findings[0].heads, 1);
  EXPECT_EQ(later.findings[0].size, 1);
}

/// By relaxing every step until nothing changes: the least cost of each cell, then the least
/// length.
Grid<std::array<double, 2>> cheapest_then_shortest(const Grid<double>& costs, Cell source) {
  Grid<std::array<double, 2>> best(costs.rows(), costs.columns(), {INFINITY, INFINITY});
  best[source] = {0, 0};
  for (std::size_t round = 0; round < costs.size(); ++round) {
    for (std::size_t from = 0; from < costs.size(); ++from) {
      for (std::size_t to = 0; to < costs.size(); ++to) {
        const Cell a = costs.view().cell_at(from);
        const Cell b = costs.view().cell_at(to);
        if (std::max(a.row - b.row + 1, a.column - b.column + 1) > 2) continue;
        const double length = std::hypot(a.row == b.row ? 0 : 4, a.column == b.column ? 0 : 3);
        best[to] = std::min(best[to], {best[from][0] + length * (costs[from] + costs[to]) / 2,
                                       best[from][1] + length});
      }
    }
  }
  return best;
}

RC_GTEST_PROP(Routes, OfEqualOnesTheShortestIsTaken, (unsigned seed)) {
  std::mt19937 random(seed);
  // On cells of 3 by 4, every length and cost is exact.
  Grid<double> costs(1 + random() % 7, 1 + random() % 7);
  for (double& cost : costs) cost = std::floor(static_cast<double>(random() % 5) / 2);
  const Cell source = costs.view().cell_at(random() % costs.size());
  const Cell target = costs.view().cell_at(random() % costs.size());
  const SpreadStudy study = study_spread(Site(costs.view(), {.cost = true, .sizes = {3, 4}}),
                                         {place_at(source)}, {.to = {place_at(target)}});
  const std::vector<Cell>& cells = study.routes[0]->cells;
  std::array<double, 2> sums{};
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const double length = std::hypot(cells[i].row == cells[i - 1].row ? 0 : 4,
                                     cells[i].column == cells[i - 1].column ? 0 : 3);
    sums = {sums[0] + length * (costs[cells[i]] + costs[cells[i - 1]]) / 2, sums[1] + length};
  }
  RC_ASSERT(sums == cheapest_then_shortest(costs, source)[target]);
}

TEST(Studies, AnUnlistedPondPassesItsSpillOn) {
  const Grid<float> heights = between<float>(9, {9, 4, 8, 6.5, 7, 1, 5, 3});
  const FloodStudy study({heights.view()}, {.rains = {50}, .min_depth = 1});
  const Table ponds = study.ponds();
  EXPECT_EQ(column_of<std::int64_t>(ponds, "id"), (std::vector<std::int64_t>{1, 3}));
  EXPECT_EQ(column_of<std::int64_t>(ponds, "spills_into"), (std::vector<std::int64_t>{3, 0}));
  EXPECT_EQ(ponds.at("volume_50000mm").heading, "volume_m3_50000mm");
  EXPECT_EQ(study.balance(0).values<double>("flooded")[0], 3);
  EXPECT_EQ(kinds_of(study.findings()), std::vector{Kind::unlikely_rain});
}

}  // namespace
}  // namespace mulbul::test
