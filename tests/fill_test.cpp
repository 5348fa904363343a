#include "mulbul/fill.hpp"

#include "mulbul/error.hpp"
#include "tests/terrains.hpp"
#include "tests/twins/fill.hpp"

namespace mulbul::test {
namespace {

template <class T>
void check_against_heap() {
  Dice dice = draw_dice();
  const std::size_t rows = awkward_side(dice);
  const std::size_t columns = awkward_side(dice);
  const Grid<T> heights = random_terrain<T>(dice, rows, columns);
  FillOptions options = random_drainage(dice, rows, columns);
  const CellSizes sizes = random_sizes(dice, rows);
  const double slope = dice.one_of({1e-5, 0.01, 3.0});
  const Grid<T> level = twin::fill<T>(heights, options);
  const Grid<double> sloped = twin::fill<double>(heights, options, slope, sizes);
  in_every_way([&](const Execution& execution) {
    options.execution = execution;
    RC_ASSERT(same_bits(fill(heights, options), level));
    RC_ASSERT(same_bits(fill_with_slope(heights.view(), slope, sizes, options), sloped));
  });
}

RC_GTEST_PROP(Fill, FloatsMatchTheHeap, ()) { check_against_heap<float>(); }
RC_GTEST_PROP(Fill, DoublesMatchTheHeap, ()) { check_against_heap<double>(); }
RC_GTEST_PROP(Fill, IntegersMatchTheHeap, ()) {
  (*rc::gen::element(&check_against_heap<std::int8_t>, &check_against_heap<std::uint8_t>,
                     &check_against_heap<std::int16_t>, &check_against_heap<std::uint16_t>,
                     &check_against_heap<std::int32_t>, &check_against_heap<std::uint32_t>))();
}

RC_GTEST_PROP(Fill, TheSummaryMatchesAPlainCount, ()) {
  Dice dice = draw_dice();
  const std::size_t rows = awkward_side(dice);
  const Grid<float> heights = random_terrain<float>(dice, rows, awkward_side(dice));
  FillOptions options = random_drainage(dice, rows, heights.columns());
  options.execution = on_threads(2);
  const CellSizes sizes = random_sizes(dice, rows);
  const Grid<float> levels = fill(heights, options);

  FillSummary plain;
  Grid<bool> seen(rows, heights.columns(), false);
  for (const Cell cell : twin::all_cells(heights)) {
    plain.cells += twin::is_nodata(heights, options, cell) ? 0 : 1;
    if (!(levels[cell] > heights[cell])) continue;
    const double depth = double{levels[cell]} - heights[cell];
    ++plain.cells_raised;
    plain.volume += depth * sizes.area(cell.row);
    plain.deepest = std::max(plain.deepest, depth);
    if (std::exchange(seen[cell], true)) continue;
    ++plain.ponds;
    std::vector pond{cell};
    for (std::size_t i = 0; i < pond.size(); ++i) {
      for (const Cell next : twin::neighbours_of(heights, pond[i], options.neighbours)) {
        if (levels[next] > heights[next] && !std::exchange(seen[next], true)) pond.push_back(next);
      }
    }
  }
  const FillSummary summary = summarise_fill(heights.view(), levels.view(), sizes, options);
  RC_ASSERT(summary.cells == plain.cells);
  RC_ASSERT(summary.cells_raised == plain.cells_raised);
  RC_ASSERT(summary.ponds == plain.ponds);
  RC_ASSERT(summary.deepest == plain.deepest);
  RC_ASSERT(std::abs(summary.volume - plain.volume) <= 1e-10 * plain.volume);
}

TEST(Fill, ALevelRimHoldsWater) {
  EXPECT_TRUE(same_bits(fill(between(6, {6, 2, 6})), Grid<int>(3, 3, 6)));
}

TEST(Fill, ASlopeLeavesWhatNoIntegerHolds) {
  const auto heights = between<std::int16_t>(9, {9, 2, 2, 2, 5});
  EXPECT_EQ(row_of(fill(heights)), (std::vector<std::int16_t>{9, 5, 5, 5, 5}));
  EXPECT_EQ(row_of(fill_with_slope(heights.view(), 0.01)),
            (std::vector<double>{9, 5 + 0.01 + 0.01 + 0.01, 5 + 0.01 + 0.01, 5 + 0.01, 5}));
}

TEST(Fill, RefusesASlopeThatWouldRoundAway) {
  const auto heights = between<float>(3009, {3009, 2990, 3000});
  for (const double slope : {1e-14, 0.0, -1.0, double{NAN}}) {
    EXPECT_THROW(std::ignore = fill_with_slope(heights.view(), slope), InputError);
  }
}

TEST(Fill, AHoleDrainsItsNeighboursUnlessHeld) {
  const auto heights = between<float>(8, {8, 1, 3, NAN, 8});
  EXPECT_TRUE(same_bits(fill(heights), between<float>(8, {8, 3, 3, NAN, 8})));
  EXPECT_TRUE(
      same_bits(fill(heights, {.holes = Holes::hold}), between<float>(8, {8, 8, 8, NAN, 8})));

  const auto diagonal = grid_of<float>({{8, 8, 8, 8}, {8, 1, 8, 8}, {8, 8, NAN, 8}, {8, 8, 8, 8}});
  EXPECT_EQ((fill(diagonal)[{1, 1}]), 1);
  EXPECT_EQ((fill(diagonal, {.neighbours = Neighbours::four})[{1, 1}]), 8);
}

TEST(Fill, AnIslandInAHeldHoleKeepsItsHeight) {
  const auto heights = grid_of<float>({{8, 8, 8, 8, 8},
                                       {8, NAN, NAN, NAN, 8},
                                       {8, NAN, 1, NAN, 8},
                                       {8, NAN, NAN, NAN, 8},
                                       {8, 8, 8, 8, 8}});
  EXPECT_TRUE(same_bits(fill(heights, {.holes = Holes::hold}), heights));
  EXPECT_EQ(count_stranded(heights.view(), {.holes = Holes::hold}), 1U);
  EXPECT_EQ(count_stranded(heights.view(), {}), 0U);
}

TEST(Fill, ChecksItsOptionsAndTakesAnEmptyGrid) {
  EXPECT_THROW(std::ignore = fill(Grid<float>(3, 3, 0), {.nodata = BitGrid(3, 4)}), InputError);
  EXPECT_EQ(fill(Grid<float>(0, 5)).size(), 0U);
}

TEST(Fill, StopsWhenTheCallerSaysSo) {
  Execution execution = on_threads(4);
  execution.progress = [caller = std::this_thread::get_id()](double share) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_TRUE(share >= 0 && share <= 1);
    return false;
  };
  EXPECT_THROW(std::ignore = fill(Grid<float>(500, 500, 0), {.execution = execution}), Cancelled);
}

}  // namespace
}  // namespace mulbul::test
