#include "mulbul/cell_sizes.hpp"
#include "mulbul/error.hpp"
#include "tests/support.hpp"

namespace mulbul::test {
namespace {

TEST(CellSizes, AThousandthOfADegreeAtSixtyNorth) {
  const auto sizes = CellSizes::between_parallels(std::vector{60.0005, 59.9995, 59.9985}, 0.001);
  EXPECT_NEAR(sizes.width(0), 55.80, 0.005);
  EXPECT_NEAR(sizes.down(0), 111.41, 0.005);
  EXPECT_GT(sizes.width(1), sizes.width(0));
}

TEST(CellSizes, RowsAddUpToTheEarth) {
  std::vector<double> edges;
  for (int latitude = 90; latitude >= -90; --latitude) edges.push_back(latitude);
  const auto sizes = CellSizes::between_parallels(edges, 1);
  double area = 0;
  for (std::size_t row = 0; row < 180; ++row) area += 360 * sizes.area(row);
  EXPECT_NEAR(area / 1e6, 510'065'621.7, 0.1);
}

TEST(CellSizes, MustBePositive) {
  for (const double width : {0.0, -1.0, double{NAN}, double{INFINITY}})
    EXPECT_THROW(CellSizes(width, 1), InputError);
}

TEST(Grid, IsEmptyOnceMovedFrom) {
  Grid<int> first(2, 3, 7);
  const Grid<int> second = std::move(first);
  EXPECT_EQ(second[5], 7);
  EXPECT_EQ(first.size(), 0U);  // NOLINT(bugprone-use-after-move)
}

TEST(Grid, ASizeThatOverflowsIsRefused) {
  EXPECT_THROW(Grid<double>(std::size_t{1} << 31U, std::size_t{1} << 31U), std::bad_alloc);
}

}  // namespace
}  // namespace mulbul::test
